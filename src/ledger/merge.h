/* Puts ledgers of one problem together. */
#ifndef BT_LEDGER_MERGE_H
#define BT_LEDGER_MERGE_H

#include "ledger/ledger.h"

/* Adds the named ledgers to one that is open for writing: all of them, or after a failure none.
 * An empty file adds nothing, since a run that is killed at its very start can leave one. */
bt_status ledger_merge(ledger *into, char *const *names, size_t count, const bt_run *run,
                       bt_error *error);

/* Takes in the results that an earlier run had to leave beside the ledger, and removes their file.
 */
bt_status ledger_merge_pending(ledger *into, const bt_run *run, bt_error *error);

#endif
