/* Keeps a search's latest steps in a ring buffer, with step k at k modulo its size. A step is
 * narrated with the one before it, so the ring holds two more steps than can be taken back. */
#include "view/model/history.h"

#include "base/fail.h"

#include <assert.h>
#include <stdlib.h>

enum { RING = BT_HISTORY_STEPS + 2 };

bt_status bt_history_open(bt_history *self, const bt_view *shown, bt_error *error)
{
    *self = (bt_history){.ring = calloc(RING, sizeof(bt_step))};
    if (!self->ring)
        return bt_fail_memory(error);
    BT_TRY(bt_stepper_open(&self->steps, shown, error));
    self->steps.progress.settings.report = NULL; /* a bar would spoil the screen */
    self->ring[0] = self->steps.now;
    return bt_replay_open(&self->stack, shown, error);
}

void bt_history_close(bt_history *self)
{
    bt_replay_close(&self->stack);
    bt_stepper_close(&self->steps);
    free(self->ring);
}

const bt_step *bt_history_now(const bt_history *self)
{
    assert(self->shown <= self->newest && self->newest - self->shown <= BT_HISTORY_STEPS);
    return &self->ring[self->shown % RING];
}

const bt_step *bt_history_before(const bt_history *self)
{
    return &self->ring[(self->shown - (self->shown > 0)) % RING];
}

bt_status bt_history_forward(bt_history *self, bt_error *error)
{
    if (bt_history_now(self)->kind == BT_STEP_END)
        return BT_END;
    if (self->shown == self->newest) {
        BT_TRY(bt_stepper_next(&self->steps, error));
        self->ring[++self->newest % RING] = self->steps.now;
    }
    self->shown++;
    return bt_replay_follow(&self->stack, bt_history_now(self), error);
}

bt_status bt_history_back(bt_history *self, bt_error *error)
{
    if (!self->shown || self->newest - self->shown == BT_HISTORY_STEPS)
        return BT_END;
    BT_TRY(bt_replay_take_back(&self->stack, bt_history_now(self), error));
    self->shown--;
    return BT_OK;
}
