/* Checks a board's given queens, or a solution that was found, for attacks and blocked squares.
 * It takes linear time, and shares no code with the searches. */
#include "queens/board.h"

#include "base/fail.h"

#include <assert.h>
#include <stdlib.h>

enum { COLUMN = 1, RISING = 2, FALLING = 4 };

/* Some queen above this row attacks its queen. */
static bt_queens_fault name_attack(const bt_queens *board, int row)
{
    int column = board->given[row];
    for (int above = 0;; above++) {
        assert(above < row);
        int other = board->given[above];
        if (other && (other == column || abs(other - column) == row - above))
            return (bt_queens_fault){.kind = other == column ? BT_QUEENS_SAME_COLUMN
                                                             : BT_QUEENS_SAME_DIAGONAL,
                                     .row = above + 1,
                                     .column = other,
                                     .other_row = row + 1,
                                     .other_column = column};
    }
}

/* Marks the three lines of a square. False if one was taken already. */
static bool take_lines(uint8_t *taken, int size, int row, int column)
{
    int rising = row + column, falling = row - column + size;
    if (taken[column] & COLUMN || taken[rising] & RISING || taken[falling] & FALLING)
        return false;
    taken[column] |= COLUMN;
    taken[rising] |= RISING;
    taken[falling] |= FALLING;
    return true;
}

static bt_queens_fault first_fault(const bt_queens *board, uint8_t *taken)
{
    bt_queens_fault unfinished = {.kind = BT_QUEENS_NO_FAULT};
    for (int row = 0; row < board->size; row++) {
        int column = board->given[row];
        if (!column && !unfinished.kind)
            unfinished = (bt_queens_fault){.kind = BT_QUEENS_EMPTY_ROW, .row = row + 1};
        if (column && !take_lines(taken, board->size, row, column - 1))
            return name_attack(board, row);
        if (column && bt_queens_blocked(board, row + 1, column))
            return (bt_queens_fault){.kind = BT_QUEENS_BLOCKED, .row = row + 1, .column = column};
    }
    return unfinished;
}

bt_status bt_queens_check(const bt_queens *board, bt_queens_fault *fault, bt_error *error)
{
    *fault = board->shared_row;
    if (fault->kind)
        return BT_OK;
    uint8_t *taken = calloc(2 * (size_t)board->size + 1, 1);
    if (!taken)
        return bt_fail_memory(error);
    *fault = first_fault(board, taken);
    free(taken);
    return BT_OK;
}

bt_status bt_queens_is_infeasible(const bt_queens *board, bool *infeasible, bt_error *error)
{
    bt_queens_fault fault;
    BT_TRY(bt_queens_check(board, &fault, error));
    *infeasible = fault.kind != BT_QUEENS_NO_FAULT && fault.kind != BT_QUEENS_EMPTY_ROW;
    return BT_OK;
}

bt_status bt_queens_confirm(const bt_queens *board, const bt_choice *columns, const bt_run *run,
                            bt_error *error)
{
    uint8_t *taken = calloc(2 * (size_t)board->size + 1, 1);
    if (!taken)
        return bt_fail_memory(error);
    int row = 0;
    bt_status status = BT_OK;
    while (status == BT_OK && row < board->size && columns[row] >= 1 &&
           columns[row] <= board->size &&
           (!board->given[row] || board->given[row] == columns[row]) &&
           !bt_queens_blocked(board, row + 1, (int)columns[row]) &&
           take_lines(taken, board->size, row, (int)columns[row] - 1))
        if (++row % BT_ROWS_PER_POLL == 0)
            status = bt_run_poll(run, error);
    free(taken);
    if (row == board->size || status != BT_OK)
        return status;
    return bt_fail(
        error, BT_SYSTEM_ERROR,
        "the solution that was found is wrong at row %d; this is a fault in backtrack or in "
        "the hardware",
        row + 1);
}
