/* The verb `check`. */
#ifndef BT_CLI_VERBS_CHECK_H
#define BT_CLI_VERBS_CHECK_H

#include "cli/context.h"

/* Judges placements where the subject has a way to, and otherwise tests a user's rules. */
bt_status check(command_context *self, bt_error *error);

#endif
