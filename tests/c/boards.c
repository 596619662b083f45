#include "boards.h"

#include <stdlib.h>

enum { SIZE_LIMIT = 140 };

static bool attack(int row, int column, int other_row, int other_column)
{
    return (column == other_column) | (abs(column - other_column) == abs(row - other_row));
}

static int attackers(const int *columns, int size, int row)
{
    int count = -1; /* the queen itself is counted too */
    for (int other = 0; other < size; other++)
        count += attack(row, columns[row], other, columns[other]);
    return count;
}

/* A placement with few attacks or none, by swapping queens at random. */
static void near_solution(bt_random *random, int size, int *columns)
{
    for (int row = 0; row < size; row++)
        columns[row] = row + 1;
    for (int step = 0; step < 40 * size * size; step++) {
        int a = bt_random_below(random, size), b = bt_random_below(random, size);
        int before = attackers(columns, size, a) + attackers(columns, size, b), held = columns[a];
        columns[a] = columns[b];
        columns[b] = held;
        if (attackers(columns, size, a) + attackers(columns, size, b) > before) {
            columns[b] = columns[a];
            columns[a] = held;
        }
    }
}

bt_queens *random_board(bt_random *random, int size, int open_rows)
{
    bt_queens *board;
    if (bt_queens_new(size, &board, NULL) != BT_OK)
        abort();
    int columns[SIZE_LIMIT] = {0}, style = bt_random_below(random, 3);
    int queens = size > open_rows ? size - open_rows : bt_random_below(random, size / 4 + 1);
    near_solution(random, size, columns);
    for (int i = 0; i < queens; i++) {
        int row = style == 0 ? i : style == 1 ? size - 1 - i : bt_random_below(random, size);
        while (bt_queens_given(board, row + 1))
            row = (row + 1) % size;
        bt_queens_give(board, row + 1, columns[row], NULL);
    }
    for (int blocks = bt_random_below(random, 3) * size; blocks; blocks--) {
        int row = bt_random_below(random, size), column = bt_random_below(random, size) + 1;
        if (column != columns[row] || size < 8)
            bt_queens_block(board, row + 1, column, NULL);
    }
    return board;
}

typedef struct attempt {
    const bt_queens *board;
    bt_solution_visit *visit;
    void *context;
    int size, given[SIZE_LIMIT];
    bool taken[3][2 * SIZE_LIMIT + 1]; /* columns, and the diagonals of each direction */
    bt_choice columns[SIZE_LIMIT];
} attempt;

static bool is_free(const attempt *self, int row, int column)
{
    return !self->taken[0][column] && !self->taken[1][row + column] &&
           !self->taken[2][SIZE_LIMIT + row - column] &&
           !bt_queens_blocked(self->board, row + 1, column);
}

static void mark(attempt *self, int row, int column, bool taken)
{
    self->columns[row] = column;
    self->taken[0][column] = self->taken[1][row + column] =
        self->taken[2][SIZE_LIMIT + row - column] = taken;
}

static uint64_t extend(attempt *self, int row)
{
    int size = self->size;
    while (row < size && self->given[row])
        row++;
    if (row == size && self->visit)
        self->visit(self->context, self->columns, (size_t)size);
    uint64_t count = row == size;
    for (int column = 1; row < size && column <= size; column++)
        if (is_free(self, row, column)) {
            mark(self, row, column, true);
            count += extend(self, row + 1);
            mark(self, row, column, false);
        }
    return count;
}

uint64_t brute_force(const bt_queens *board, bt_solution_visit *visit, void *context)
{
    attempt self = {
        .board = board, .visit = visit, .context = context, .size = bt_queens_size(board)};
    for (int row = 0; row < self.size; row++) {
        if (!(self.given[row] = bt_queens_given(board, row + 1)))
            continue;
        if (!is_free(&self, row, self.given[row]))
            return 0;
        mark(&self, row, self.given[row], true);
    }
    return extend(&self, 0);
}
