/* Binary branching on the state of state.h. Options may also be excluded between two decisions,
 * where that is implied by those before. They are restored with the decision before them, and are
 * no part of a task. */
#include "cover/decisions.h"

#include "base/array.h"
#include "search/problem.h"

#include <assert.h>
#include <stdlib.h>

enum { NODE_WORK = 80, WORK_PER_REMOVAL = 20 };

size_t bt_decisions_bytes(const bt_cover_index *index)
{
    return bt_cover_state_bytes(index) + 9 * index->items + sizeof(bt_decision) * index->options;
}

bt_status bt_decisions_open(bt_decisions *self, const bt_cover_index *index, bt_error *error)
{
    size_t items = index->items;
    *self = (bt_decisions){
        .weights = {.of = calloc(items + 1, sizeof(float)), .count = items, .bump = 1},
        .failed = calloc(items + 1, sizeof(uint32_t)),
        .has_failed = calloc(items + 1, sizeof(bool))};
    if (!self->weights.of || !self->failed || !self->has_failed)
        return bt_fail_memory(error);
    for (size_t item = 0; item < items; item++)
        self->weights.of[item] = 1;
    return bt_cover_state_open(&self->state, index, error);
}

void bt_decisions_close(bt_decisions *self)
{
    bt_cover_state_close(&self->state);
    free(self->levels);
    free(self->weights.of);
    free(self->failed);
    free(self->has_failed);
}

static void decide(bt_decisions *self, uint32_t option, bool taken, bool has_other)
{
    bt_cover_state *state = &self->state;
    assert(bt_cover_is_live(state, option) && self->depth < self->capacity);
    bt_decision made = {.option = option,
                        .taken = taken,
                        .has_other = has_other,
                        .trail_length = state->trail_length,
                        .cost = bt_decisions_cost(self) +
                                (taken ? bt_cover_cost_of(state->index->cover, option) : 0)};
    self->levels[self->depth++] = made;
    if (taken)
        bt_cover_choose(state, option, true);
    else
        bt_cover_exclude(state, option);
    self->nodes++;
    self->work += NODE_WORK + WORK_PER_REMOVAL * (state->trail_length - made.trail_length);
}

bt_status bt_decisions_push(bt_decisions *self, uint32_t option, bool taken, bool has_other,
                            bt_error *error)
{
    BT_TRY(BT_RESERVE(self->levels, self->capacity, self->depth + 1, error));
    decide(self, option, taken, has_other);
    return BT_OK;
}

void bt_decisions_cut(bt_decisions *self, size_t depth)
{
    if (depth < self->depth)
        bt_cover_restore(&self->state, self->levels[depth].trail_length);
    for (; self->depth > depth; self->depth--)
        if (self->levels[self->depth - 1].taken)
            bt_cover_unchoose(&self->state, self->levels[self->depth - 1].option);
}

bool bt_decisions_backtrack(bt_decisions *self)
{
    size_t depth = self->depth;
    while (depth && !self->levels[depth - 1].has_other)
        depth--;
    if (!depth)
        return false;
    bt_decision first = self->levels[depth - 1];
    bt_decisions_cut(self, depth - 1);
    decide(self, first.option, !first.taken, false);
    return true;
}

/* --- Items --- */

static void note_failure(bt_decisions *self, uint32_t item)
{
    bt_failure_weights_bump(&self->weights, item);
    if (!self->has_failed[item])
        self->failed[self->failed_count++] = item;
    self->has_failed[item] = true;
}

bt_status bt_decisions_propagate(bt_decisions *self, uint32_t *item, bool *alive, bt_error *error)
{
    for (;;) {
        int32_t children;
        *item = bt_cover_pick(&self->state, &children);
        self->work += bt_min(self->state.index->items, 4096) / 8;
        if (!(*alive = children > 0))
            note_failure(self, *item);
        if (children != 1)
            return BT_OK;
        uint32_t option;
        for (size_t place = 0;
             (option = bt_cover_next_option(&self->state, *item, &place)) != BT_NO_OPTION;)
            BT_TRY(bt_decisions_push(self, option, true, false, error));
    }
}

/* The items that have never failed weigh the same, so the best of them has the fewest children. */
uint32_t bt_decisions_pick(bt_decisions *self, uint32_t fewest)
{
    uint32_t best = fewest;
    float least = bt_decisions_score(self, best);
    for (const uint32_t *item = self->failed; item < self->failed + self->failed_count; item++)
        if (bt_decisions_score(self, *item) < least && bt_cover_need(&self->state, *item))
            least = bt_decisions_score(self, best = *item);
    self->work += 2 * self->failed_count;
    return best;
}

/* --- Tasks --- */

bt_status bt_decisions_replay(bt_decisions *self, const bt_task *task, bt_error *error)
{
    assert(!self->depth);
    for (size_t i = 0; i < task->length; i++) {
        uint32_t option = (uint32_t)llabs(task->items[i]) - 1;
        if (task->items[i] > 0 || bt_cover_is_live(&self->state, option))
            BT_TRY(bt_decisions_push(self, option, task->items[i] > 0, false, error));
    }
    return BT_OK;
}

bt_status bt_decisions_split(bt_decisions *self, bt_task *task, bt_error *error)
{
    size_t given = 0;
    while (given < self->depth && !self->levels[given].has_other)
        given++;
    for (size_t i = 0; i <= given && given < self->depth; i++) {
        bt_choice number = (bt_choice)self->levels[i].option + 1;
        BT_TRY(
            bt_choices_add(task, self->levels[i].taken != (i == given) ? number : -number, error));
        self->levels[i].has_other = false;
    }
    return BT_OK;
}

bt_status bt_decisions_solution(const bt_decisions *self, bt_choices *options, bt_error *error)
{
    options->length = 0;
    for (size_t i = 0; i < self->depth; i++)
        if (self->levels[i].taken)
            BT_TRY(bt_choices_add(options, (bt_choice)self->levels[i].option + 1, error));
    bt_choices_sort(options);
    return BT_OK;
}
