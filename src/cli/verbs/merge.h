/* The verb `merge`. */
#ifndef BT_CLI_VERBS_MERGE_H
#define BT_CLI_VERBS_MERGE_H

#include "cli/context.h"

bt_status ledgers_merge(command_context *self, bt_error *error);

#endif
