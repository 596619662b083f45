/* One step, as a whole screen. */
#ifndef BT_VIEW_TERMINAL_SCREEN_STEP_H
#define BT_VIEW_TERMINAL_SCREEN_STEP_H

#include "view/model/history.h"
#include "view/terminal/screen.h"

/* `state` says what the player is doing, and `notice` may be empty. */
bt_status screen_step(screen *surface, history *steps, const char *state, const char *notice,
                      bt_error *error);

#endif
