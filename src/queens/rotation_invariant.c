/* The rules for solutions that a rotation leaves unchanged. A choice puts a queen in the first
 * empty row, together with its images under the rotation. */
#include "queens/rotation_invariant.h"

#include "base/bits.h"
#include "base/fail.h"

#include <assert.h>
#include <stdlib.h>

/* The lines in use. Diagonals are numbered so that a shift lines them up with a row's columns. */
typedef struct lines {
    uint64_t rows, columns, rising, falling;
} lines;

typedef struct placement {
    const bt_rotation_invariant *rotation;
    int depth;
    lines stack[BT_MASK_SIZE + 1];
} placement;

static uint64_t attacked(const lines *used, int row, int size)
{
    return used->columns | used->rising >> row | used->falling >> (size - 1 - row);
}

static bool place(lines *used, bt_square at, int size)
{
    uint64_t queen = UINT64_C(1) << at.column;
    if (used->rows >> at.row & 1 || attacked(used, at.row, size) & queen)
        return false;
    used->rows |= UINT64_C(1) << at.row;
    used->columns |= queen;
    used->rising |= queen << at.row;
    used->falling |= queen << (size - 1 - at.row);
    return true;
}

static bt_status start(const void *rules, void **state, bt_error *error)
{
    placement *self = calloc(1, sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    self->rotation = rules;
    *state = self;
    return BT_OK;
}

static bool solved(void *state)
{
    const placement *self = state;
    return self->stack[self->depth].rows == bt_bits_below(self->rotation->squares.size);
}

static bt_status free_columns(void *state, bt_choices *choices, bt_error *error)
{
    if (solved(state))
        return BT_OK;
    const placement *self = state;
    const bt_squares *squares = &self->rotation->squares;
    const lines *used = &self->stack[self->depth];
    int row = bt_bits_first(~used->rows);
    for (uint64_t rest = squares->open[row] & ~attacked(used, row, squares->size); rest;
         rest &= rest - 1)
        BT_TRY(bt_choices_add(choices, bt_bits_first(rest), error));
    return BT_OK;
}

static bt_status apply(void *state, bt_choice choice, bt_verdict *verdict, bt_error *error)
{
    (void)error;
    placement *self = state;
    int size = self->rotation->squares.size;
    assert(self->depth < size);
    lines used = self->stack[self->depth];
    bt_square first = {bt_bits_first(~used.rows), (int)choice}, at = first;
    do {
        verdict->legal = place(&used, at, size);
        at = bt_square_image(at, self->rotation->turn, size);
    } while (verdict->legal && (at.row != first.row || at.column != first.column));
    if (verdict->legal)
        self->stack[++self->depth] = used;
    return BT_OK;
}

static void undo(void *state, bt_choice choice)
{
    (void)choice;
    assert(((placement *)state)->depth > 0);
    ((placement *)state)->depth--;
}

bt_problem bt_rotation_invariant_problem(const bt_rotation_invariant *rotation)
{
    assert(rotation->turn == BT_HALF_TURN || rotation->turn == BT_QUARTER_TURN);
    return (bt_problem){.rules = rotation,
                        .start = start,
                        .finish = free,
                        .choices = free_columns,
                        .apply = apply,
                        .undo = undo,
                        .solved = solved};
}
