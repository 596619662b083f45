/* Checks the results that release 1.0.0 left in a ledger. A script's ledger of format 1 may hold a
 * miscount, since release 1.0.0 did not give every interpreter the same rules, nor record all that
 * they read. */
#ifndef BT_CLI_VERBS_RECHECK_H
#define BT_CLI_VERBS_RECHECK_H

#include "cli/context.h"
#include "ledger/ledger.h"

/* Counts some of the ledger's unchecked units again, on this process alone, and fails if one
 * differs. */
bt_status recheck_ledger(const command_context *command, ledger *records, bt_units *units,
                         bt_error *error);

#endif
