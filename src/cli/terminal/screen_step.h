/* Paints one step of a search as a whole screen. */
#ifndef BT_CLI_TERMINAL_SCREEN_STEP_H
#define BT_CLI_TERMINAL_SCREEN_STEP_H

#include "cli/terminal/screen.h"
#include "view/model/history.h"

/* `state` says what the player is doing, and `notice` may be empty. */
bt_status screen_step(screen *surface, bt_history *steps, const char *state, const char *notice,
                      bt_error *error);

#endif
