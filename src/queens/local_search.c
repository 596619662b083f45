/* Finds a solution by randomised local search. Each row tries a few random free columns, as in
 * Sosic and Gu's method, and that places nearly all of them. A row that is left over takes a
 * column from a random other row, which is then left over in its place, until one finds a free
 * column safe. No two queens ever attack each other. */
#include "queens/local_search.h"

#include "base/array.h"
#include "base/random.h"

#include <assert.h>
#include <stdlib.h>

enum {
    TRIES_AMONG_FREE = 48,
    /* For each open row, it gives up after as many tries as there are open rows, within these. The
     * constraint solver takes that long just to start. */
    FEWEST_TRIES = 1000,
    MOST_TRIES = 20000,
    TRIES_PER_POLL = 1 << 16,
};

typedef struct local_search {
    const bt_queens *board;
    bt_choice *columns; /* by row, from 1; 0 for none yet */
    bt_random random;
    bt_progress_tracker *progress;
    uint64_t tries, most_tries, poll_at;
    uint64_t *taken;      /* the set of diagonals: the rising ones, and then the falling */
    int32_t *free, *rows; /* the columns without a queen; the rows without a given one */
    int free_count, row_count;
} local_search;

static uint64_t has(const uint64_t *set, size_t member)
{
    return set[member / 64] >> member % 64 & 1;
}

static void flip(uint64_t *set, size_t member)
{
    set[member / 64] ^= UINT64_C(1) << member % 64;
}

static size_t rising(int row, bt_choice column)
{
    return (size_t)(row + column);
}

static size_t falling(const local_search *self, int row, bt_choice column)
{
    return (size_t)(3 * self->board->size + row + 1 - column);
}

static bool is_safe(local_search *self, int row, bt_choice column)
{
    self->tries++;
    return !(has(self->taken, rising(row, column)) |
             has(self->taken, falling(self, row, column))) &&
           !(self->board->blocked && bt_queens_blocked(self->board, row + 1, (int)column));
}

/* Puts a queen on a square, or takes it off. */
static void flip_queen(local_search *self, int row, bt_choice column)
{
    assert(!self->columns[row] || self->columns[row] == column);
    flip(self->taken, rising(row, column));
    flip(self->taken, falling(self, row, column));
    self->columns[row] ^= column;
}

/* `free` first marks the columns that are given, and the list then grows no faster than it is read.
 */
static void place_given_queens(local_search *self)
{
    const bt_queens *board = self->board;
    for (int row = 0; row < board->size; row++) {
        self->columns[row] = 0;
        if (!board->given[row]) {
            self->rows[self->row_count++] = row;
            continue;
        }
        flip_queen(self, row, board->given[row]);
        self->free[board->given[row] - 1] = 1;
    }
    for (int column = 0; column < board->size; column++)
        if (!self->free[column])
            self->free[self->free_count++] = column + 1;
    assert(self->free_count == self->row_count);
}

static bool take_free_column(local_search *self, int row)
{
    assert(self->free_count > 0 && !self->columns[row]);
    bool few = self->free_count <= TRIES_AMONG_FREE;
    int first = bt_random_below(&self->random, self->free_count);
    for (int i = 0; i < (few ? self->free_count : TRIES_AMONG_FREE); i++) {
        int at = few || !i ? (first + i) % self->free_count
                           : bt_random_below(&self->random, self->free_count);
        if (is_safe(self, row, self->free[at])) {
            flip_queen(self, row, self->free[at]);
            self->free[at] = self->free[--self->free_count];
            return true;
        }
    }
    return false;
}

/* Returns the row that is left over now. If no column is safe, some other queen makes way. */
static int take_used_column(local_search *self, int row)
{
    for (size_t i = 0; i < bt_min(4 * (size_t)self->row_count, TRIES_PER_POLL); i++) {
        int other = self->rows[bt_random_below(&self->random, self->row_count)];
        bt_choice column = self->columns[other];
        if (column && is_safe(self, row, column)) {
            flip_queen(self, other, column);
            flip_queen(self, row, column);
            return other;
        }
    }
    int other = self->rows[bt_random_below(&self->random, self->row_count)];
    if (self->columns[other]) {
        self->free[self->free_count++] = (int32_t)self->columns[other];
        flip_queen(self, other, self->columns[other]);
    }
    return row;
}

/* BT_END once it has tried enough. */
static bt_status poll(local_search *self, bt_error *error)
{
    if (self->tries >= self->most_tries)
        return BT_END;
    if (self->tries < self->poll_at)
        return BT_OK;
    self->poll_at = self->tries + TRIES_PER_POLL;
    self->progress->done = self->tries;
    self->progress->share = 1 - (double)self->free_count / self->row_count;
    return bt_progress_poll(self->progress, error);
}

/* `row` is left at the one that it was busy with. */
static bt_status place_all(local_search *self, int *row, bt_error *error)
{
    for (bool first = true; self->free_count; first = false)
        for (int i = 0; i < self->row_count && self->free_count; i++)
            for (*row = self->rows[i]; !self->columns[*row]; *row = take_used_column(self, *row)) {
                BT_TRY(poll(self, error));
                if (take_free_column(self, *row) || first)
                    break;
            }
    return BT_OK;
}

static bool has_no_open_square(local_search *self, int row)
{
    for (int i = 0; i < self->row_count; i++) {
        int other = self->rows[i];
        if (self->columns[other]) {
            self->free[self->free_count++] = (int32_t)self->columns[other];
            flip_queen(self, other, self->columns[other]);
        }
    }
    assert(self->free_count == self->row_count);
    for (int i = 0; i < self->free_count; i++)
        if (is_safe(self, row, self->free[i]))
            return false;
    return true;
}

bt_status bt_queens_search_locally(const bt_queens *board, uint64_t seed,
                                   bt_progress_tracker *progress, bt_choice *columns,
                                   bt_local_result *outcome, bt_error *error)
{
    size_t size = (size_t)board->size, open = size - (size_t)board->queens, words = size / 16 + 1;
    size_t bytes =
        words * sizeof(uint64_t) + (size + open) * sizeof(int32_t) + size * sizeof *columns;
    if (bytes > progress->settings.memory)
        return bt_fail_budget(error, bytes);
    local_search self = {.board = board,
                         .columns = columns,
                         .random = {seed},
                         .progress = progress,
                         .most_tries = open * bt_min(bt_max(open, FEWEST_TRIES), MOST_TRIES),
                         .taken = calloc(words, sizeof(uint64_t)),
                         .free = calloc(size + 1, sizeof(int32_t)),
                         .rows = calloc(open + 1, sizeof(int32_t))};
    int row = 0;
    bt_status status = self.taken && self.free && self.rows ? BT_OK : bt_fail_memory(error);
    if (status == BT_OK) {
        place_given_queens(&self);
        status = place_all(&self, &row, error);
    }
    *outcome = status != BT_END                 ? BT_LOCAL_SOLVED
               : has_no_open_square(&self, row) ? BT_LOCAL_INFEASIBLE_ROW
                                                : BT_LOCAL_STUCK;
    free(self.taken);
    free(self.free);
    free(self.rows);
    return status == BT_END ? BT_OK : status;
}
