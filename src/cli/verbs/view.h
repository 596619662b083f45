/* The verbs `trace`, `tree` and `watch`, on a problem or a game. */
#ifndef BT_CLI_VERBS_VIEW_H
#define BT_CLI_VERBS_VIEW_H

#include "cli/context.h"
#include "view/model/narrate.h"

bt_status view_trace(command_context *self, bt_error *error);
bt_status view_tree(command_context *self, bt_error *error);
bt_status view_watch(command_context *self, bt_error *error);

/* The subject as it was typed, but for the folders of a file. */
bt_phrase view_title(const command_options *options);

/* The subject's rules, which draw the plain state if they have no drawing of their own. */
bt_problem view_drawable(const bt_subject *subject);

#endif
