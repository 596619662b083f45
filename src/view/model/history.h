/* A search that can be stepped either way. It remembers its latest steps, and takes new ones from
 * the engine only when it passes the last of them. */
#ifndef BT_VIEW_MODEL_HISTORY_H
#define BT_VIEW_MODEL_HISTORY_H

#include "view/model/replay.h"

enum { BT_HISTORY_STEPS = 250000 };

typedef struct bt_history {
    bt_stepper steps;
    bt_replay stack; /* follows the step shown */
    bt_step *ring;   /* holds the steps up to `newest` */
    uint64_t shown, newest;
} bt_history;

/* Close it even if it fails to open. */
bt_status bt_history_open(bt_history *self, const bt_view *shown, bt_error *error);
void bt_history_close(bt_history *self);

const bt_step *bt_history_now(const bt_history *self);
/* At the start, that is the start again. */
const bt_step *bt_history_before(const bt_history *self);

/* Each gives BT_END where there is no such step. */
bt_status bt_history_forward(bt_history *self, bt_error *error);
bt_status bt_history_back(bt_history *self, bt_error *error);

#endif
