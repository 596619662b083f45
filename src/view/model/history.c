/* Step k lies at k modulo the ring's size. A step is told with the one before it, so the ring holds
 * two more than can be gone back. */
#include "view/model/history.h"

#include "base/fail.h"

#include <stdlib.h>

enum { RING = HISTORY_STEPS + 2 };

bt_status history_open(history *self, const view *shown, bt_error *error)
{
    *self = (history){.ring = calloc(RING, sizeof(step))};
    if (!self->ring)
        return bt_fail_memory(error);
    BT_TRY(stepper_open(&self->steps, shown, error));
    self->steps.progress.settings.report = NULL; /* a bar would spoil the screen */
    self->ring[0] = self->steps.now;
    return replay_open(&self->stack, shown, error);
}

void history_close(history *self)
{
    replay_close(&self->stack);
    stepper_close(&self->steps);
    free(self->ring);
}

const step *history_now(const history *self)
{
    return &self->ring[self->shown % RING];
}

const step *history_before(const history *self)
{
    return &self->ring[(self->shown - (self->shown > 0)) % RING];
}

bt_status history_forward(history *self, bt_error *error)
{
    if (history_now(self)->kind == STEP_END)
        return BT_END;
    if (self->shown == self->newest) {
        BT_TRY(stepper_next(&self->steps, error));
        self->ring[++self->newest % RING] = self->steps.now;
    }
    self->shown++;
    return replay_follow(&self->stack, history_now(self), error);
}

bt_status history_back(history *self, bt_error *error)
{
    if (!self->shown || self->newest - self->shown == HISTORY_STEPS)
        return BT_END;
    BT_TRY(replay_take_back(&self->stack, history_now(self), error));
    self->shown--;
    return BT_OK;
}
