/* The verb `status`, whose summary of a ledger `merge` prints too. */
#ifndef BT_CLI_VERBS_STATUS_H
#define BT_CLI_VERBS_STATUS_H

#include "cli/context.h"
#include "ledger/ledger.h"

bt_status ledger_status(command_context *self, bt_error *error);

/* For a ledger that is open. */
bt_status write_summary(command_context *command, ledger *records, bt_error *error);

#endif
