/*
 * Plays a search step by step in the terminal, under the control of the
 * keyboard.
 */
#ifndef BT_CLI_TERMINAL_PLAYER_H
#define BT_CLI_TERMINAL_PLAYER_H

#include "view/view.h"

/* `set_clock` stops the run's time limit while the view waits for the person, and otherwise starts
 * it afresh. */
typedef void player_clock(void *context, bool running);
bt_status player_run(const bt_view *shown, player_clock *set_clock, void *context, bt_error *error);

#endif
