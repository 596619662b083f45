/* One probe of Knuth's estimator of a tree's size. The choices are sorted before one is drawn, so a
 * seed gives one path in whatever order they come. */
#include "search/knuth_probe.h"

#include "base/fail.h"
#include "base/machine.h"

#include <assert.h>
#include <stdlib.h>

typedef struct draw {
    uint64_t legal, lowest;
    bt_choice chosen;
} draw;

static bt_status poll(bt_knuth_probe *self)
{
    if (bt_stop_requested(self->stop))
        return BT_CANCELLED;
    self->timed_out = self->deadline > 0 && bt_machine_seconds() > self->deadline;
    return self->timed_out ? BT_CANCELLED : BT_OK;
}

static bt_status draw_choice(bt_knuth_probe *self, bt_random *random, draw *made, bt_error *error)
{
    self->choices.length = 0;
    BT_TRY(bt_state_choices(self->state, &self->choices, error));
    bt_choices_sort(&self->choices);
    if (self->state->problem.never_rejects && self->choices.length) {
        made->legal = self->choices.length;
        made->chosen = self->choices.items[bt_random_next(random) % made->legal];
        return BT_OK;
    }
    for (size_t i = 0; i < self->choices.length; i++) {
        bt_choice choice = self->choices.items[i];
        bt_verdict verdict;
        BT_TRY(poll(self));
        BT_TRY(bt_state_apply(self->state, choice, &verdict, error));
        if (!verdict.legal)
            continue;
        bt_state_undo(self->state, choice);
        uint64_t lot = bt_random_next(random);
        if (!made->legal++ || lot < made->lowest)
            *made = (draw){made->legal, lot, choice};
    }
    return BT_OK;
}

static bt_status go_down(bt_knuth_probe *self, bt_choice choice, bt_error *error)
{
    bt_verdict verdict;
    if (self->path.capacity * sizeof choice > self->memory)
        return bt_fail_depth(error, self->path.length);
    BT_TRY(bt_state_apply(self->state, choice, &verdict, error));
    return verdict.legal ? bt_choices_add(&self->path, choice, error)
                         : bt_problem_fail_replay(&self->state->problem, self->path.length, error);
}

static bt_status descend(bt_knuth_probe *self, bt_random *random, bt_sample *sample,
                         bt_error *error)
{
    for (bt_magnitude weight = bt_magnitude_of(1);;) {
        draw made = {0};
        BT_TRY(poll(self));
        sample->nodes = bt_magnitude_sum(sample->nodes, weight);
        if (self->state->problem.solved(self->state->own))
            sample->solutions = bt_magnitude_sum(sample->solutions, weight);
        BT_TRY(draw_choice(self, random, &made, error));
        sample->tries = bt_magnitude_sum(sample->tries,
                                         bt_magnitude_scaled(weight, (double)self->choices.length));
        sample->effort += self->choices.length + 1;
        if (!made.legal)
            return BT_OK;
        weight = bt_magnitude_scaled(weight, (double)made.legal);
        BT_TRY(go_down(self, made.chosen, error));
    }
}

bt_status bt_knuth_probe_run(bt_knuth_probe *probe, bt_random *random, bt_sample *sample,
                             bt_error *error)
{
    assert(!probe->path.length && "the state is at the root");
    *sample = (bt_sample){0};
    bt_status status = descend(probe, random, sample, error);
    for (bt_choices *path = &probe->path; path->length && (status == BT_OK || probe->timed_out);
         path->length--)
        bt_state_undo(probe->state, path->items[path->length - 1]);
    BT_TRY(bt_problem_fault(&probe->state->problem, error));
    return status;
}

void bt_knuth_probe_close(bt_knuth_probe *probe)
{
    free(probe->choices.items);
    free(probe->path.items);
}
