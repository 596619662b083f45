/* Finds whether a board is infeasible, which symmetries keep it, and its open squares as masks. */
#include "queens/analysis.h"

#include "base/fail.h"

bt_status bt_queens_analyse(bt_queens_analysis *self, const bt_queens *board, bool unique,
                            bt_error *error)
{
    *self = (bt_queens_analysis){.group = {1}};
    if (board->size > BT_QUEENS_SEARCH_MAX)
        return bt_fail(error, BT_BAD_INPUT, "a search needs a board of at most %d, not %d",
                       BT_QUEENS_SEARCH_MAX, board->size);
    BT_TRY(bt_queens_is_infeasible(board, &self->infeasible, error));
    if (unique)
        self->group = bt_queens_group(board);
    self->masked = !self->infeasible && board->size <= BT_MASK_SIZE;
    if (self->masked)
        self->squares = bt_queens_squares(board);
    return BT_OK;
}
