/* The verb `play`. */
#ifndef BT_CLI_VERBS_PLAY_H
#define BT_CLI_VERBS_PLAY_H

#include "cli/context.h"

bt_status game_play(command_context *self, bt_error *error);

#endif
