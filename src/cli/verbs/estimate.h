/* The verb `estimate`. */
#ifndef BT_CLI_VERBS_ESTIMATE_H
#define BT_CLI_VERBS_ESTIMATE_H

#include "cli/context.h"

bt_status problem_estimate(command_context *self, bt_error *error);

#endif
