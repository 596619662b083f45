/* The plain rules of n-queens: the reference that every fast path must match. */
#include "base/fail.h"
#include "queens/placement.h"
#include "queens/rules_drawing.h"

#include <stdlib.h>

static bt_status start(const void *rules, void **state, bt_error *error)
{
    const bt_queens *board = rules;
    if (board->size > BT_QUEENS_SEARCH_MAX)
        return bt_fail(error, BT_BAD_INPUT, "a search needs a board of at most %d, not %d",
                       BT_QUEENS_SEARCH_MAX, board->size);
    bool infeasible = false;
    BT_TRY(bt_queens_is_infeasible(board, &infeasible, error));
    size_t size = (size_t)board->size;
    bt_placement *self = calloc(1, sizeof *self + BT_LINES_PER_ROW * size * sizeof(int));
    if (!self)
        return bt_fail_memory(error);
    *self = (bt_placement){board, infeasible, 0, {board->size, self->owners}};
    for (int row = 0; row < board->size; row++)
        if (board->given[row])
            bt_lines_mark(&self->lines, row, board->given[row] - 1, row + 1);
    *state = self;
    return BT_OK;
}

static bt_status every_column(void *state, bt_choices *choices, bt_error *error)
{
    const bt_placement *self = state;
    if (self->infeasible || self->filled == self->board->size)
        return BT_OK;
    for (int column = 1; column <= self->board->size; column++)
        BT_TRY(bt_choices_add(choices, column, error));
    return BT_OK;
}

static bt_status apply(void *state, bt_choice choice, bt_verdict *verdict, bt_error *error)
{
    (void)error;
    bt_placement *self = state;
    int row = self->filled, column = (int)choice - 1;
    verdict->conflict = (size_t)bt_placement_attacker(self, row, column);
    verdict->legal = !verdict->conflict && !bt_queens_blocked(self->board, row + 1, column + 1);
    if (verdict->legal)
        bt_lines_mark(&self->lines, row, column, ++self->filled);
    return BT_OK;
}

static void undo(void *state, bt_choice choice)
{
    bt_placement *self = state;
    int row = --self->filled;
    if (!self->board->given[row])
        bt_lines_mark(&self->lines, row, (int)choice - 1, 0);
}

static bool solved(void *state)
{
    const bt_placement *self = state;
    return self->filled == self->board->size;
}

bt_problem bt_queens_problem(const bt_queens *board)
{
    return (bt_problem){.rules = board,
                        .start = start,
                        .finish = free,
                        .choices = every_column,
                        .apply = apply,
                        .undo = undo,
                        .solved = solved,
                        .text = {.level = "row",
                                 .choice = "column",
                                 .object = bt_placement_object,
                                 .draw = bt_placement_draw}};
}
