/* The verb `verify`. */
#ifndef BT_CLI_VERBS_VERIFY_H
#define BT_CLI_VERBS_VERIFY_H

#include "cli/context.h"

bt_status problem_verify(command_context *self, bt_error *error);

#endif
