/* The verbs `trace`, `tree` and `watch`, on a problem or a game. */
#ifndef BT_CLI_VERBS_VIEW_H
#define BT_CLI_VERBS_VIEW_H

#include "cli/context.h"

bt_status view_trace(command_context *self, bt_error *error);
bt_status view_tree(command_context *self, bt_error *error);
bt_status view_watch(command_context *self, bt_error *error);

#endif
