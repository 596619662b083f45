/* Exact cover as a bt_problem, for the views, the probes and the cutting into units. A choice is an
 * option's number. It excludes the earlier options of the same item, so no solution is found
 * twice. */
#include "cover/path.h"

#include "base/array.h"
#include "cover/rules_drawing.h"

#include <stdlib.h>

static void finish(void *state)
{
    bt_cover_path *self = state;
    bt_cover_state_close(&self->state);
    bt_cover_index_close(&self->index);
    free(self->steps);
    free(self);
}

static bt_status start(const void *rules, void **state, bt_error *error)
{
    bt_cover_path *self = calloc(1, sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    bt_status status = bt_cover_index_open(&self->index, rules, error);
    if (status == BT_OK)
        status = bt_cover_state_open(&self->state, &self->index, error);
    if (status == BT_OK)
        *state = self;
    else
        finish(self);
    return status;
}

/* An item that needs several more options cannot start with one of its last few. */
static bt_status choices(void *state, bt_choices *list, bt_error *error)
{
    bt_cover_path *self = state;
    int32_t children;
    uint32_t item = bt_cover_pick(&self->state, &children), option;
    size_t place = 0;
    while (children-- > 0 &&
           (option = bt_cover_next_option(&self->state, item, &place)) != BT_NO_OPTION)
        BT_TRY(bt_choices_add(list, (bt_choice)option + 1, error));
    return BT_OK;
}

static double cost_so_far(const bt_cover_path *self)
{
    return self->depth ? self->steps[self->depth - 1].cost : 0;
}

static bt_status apply(void *state, bt_choice choice, bt_verdict *verdict, bt_error *error)
{
    (void)verdict;
    bt_cover_path *self = state;
    int32_t unused;
    uint32_t item = bt_cover_pick(&self->state, &unused), option = (uint32_t)(choice - 1), earlier;
    BT_TRY(BT_RESERVE(self->steps, self->capacity, self->depth + 1, error));
    double cost = cost_so_far(self) + bt_cover_cost_of(self->index.cover, option);
    self->steps[self->depth++] = (struct bt_cover_step){self->state.trail_length, option, cost};
    for (size_t place = 0; (earlier = bt_cover_next_option(&self->state, item, &place)) < option;)
        bt_cover_exclude(&self->state, earlier);
    bt_cover_choose(&self->state, option, true);
    return BT_OK;
}

static void undo(void *state, bt_choice choice)
{
    bt_cover_path *self = state;
    bt_cover_restore(&self->state, self->steps[--self->depth].trail_length);
    bt_cover_unchoose(&self->state, (uint32_t)(choice - 1));
}

static bool solved(void *state)
{
    return !((const bt_cover_path *)state)->state.uncovered;
}

static bt_status cost(void *state, double *value, bt_error *error)
{
    (void)error;
    *value = cost_so_far(state);
    return BT_OK;
}

bt_problem bt_cover_problem(const bt_cover *cover)
{
    return (bt_problem){.rules = cover,
                        .start = start,
                        .finish = finish,
                        .choices = choices,
                        .apply = apply,
                        .undo = undo,
                        .solved = solved,
                        .never_rejects = true,
                        .cost = cover->costs ? cost : NULL,
                        .text = {.choice = "option", .draw = bt_cover_draw}};
}
