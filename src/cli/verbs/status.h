/* Prints how a ledger stands, as both `status` and `merge` do. */
#ifndef BT_CLI_VERBS_STATUS_H
#define BT_CLI_VERBS_STATUS_H

#include "cli/verbs.h"
#include "ledger/ledger.h"

bt_status write_summary(command_context *command, ledger *records, bt_error *error);

#endif
