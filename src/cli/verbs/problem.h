/* The verbs `count`, `list`, `sample` and `solve` on a problem. */
#ifndef BT_CLI_VERBS_PROBLEM_H
#define BT_CLI_VERBS_PROBLEM_H

#include "cli/context.h"

bt_status problem_count(command_context *self, bt_error *error);
bt_status problem_list(command_context *self, bt_error *error);
bt_status problem_sample(command_context *self, bt_error *error);
bt_status problem_solve(command_context *self, bt_error *error);

#endif
