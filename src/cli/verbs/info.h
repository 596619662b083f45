/* The verb `info`. */
#ifndef BT_CLI_VERBS_INFO_H
#define BT_CLI_VERBS_INFO_H

#include "cli/context.h"

bt_status info(command_context *self, bt_error *error);

#endif
