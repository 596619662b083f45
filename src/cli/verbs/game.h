/* The verbs `count`, `list` and `solve` on a game. */
#ifndef BT_CLI_VERBS_GAME_H
#define BT_CLI_VERBS_GAME_H

#include "cli/context.h"

bt_status game_count(command_context *self, bt_error *error);
bt_status game_list(command_context *self, bt_error *error);
bt_status game_solve(command_context *self, bt_error *error);

#endif
