/* A search that can be stepped either way. It remembers its latest steps, and takes new ones from
 * the engine only when it passes the last of them. */
#ifndef BT_VIEW_MODEL_HISTORY_H
#define BT_VIEW_MODEL_HISTORY_H

#include "view/model/replay.h"

enum { HISTORY_STEPS = 250000 };

typedef struct history {
    stepper steps;
    replay stack; /* follows the step shown */
    step *ring;   /* holds the steps up to `newest` */
    uint64_t shown, newest;
} history;

/* Close it even if it fails to open. */
bt_status history_open(history *self, const view *shown, bt_error *error);
void history_close(history *self);

const step *history_now(const history *self);
/* At the start, that is the start again. */
const step *history_before(const history *self);

/* Each gives BT_END where there is no such step. */
bt_status history_forward(history *self, bt_error *error);
bt_status history_back(history *self, bt_error *error);

#endif
