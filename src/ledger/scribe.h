/* Writes results to a ledger twice a second, on a thread of its own, so that no count ever waits
 * for the disk. */
#ifndef BT_LEDGER_SCRIBE_H
#define BT_LEDGER_SCRIBE_H

#include "ledger/ledger.h"

typedef struct scribe scribe;

/* The ledger is the scribe's until it finishes. `record` goes in with the first results. If a write
 * fails, `run` is cancelled. */
bt_status scribe_start(ledger *into, const ledger_run *record, bt_run *run, scribe **started,
                       bt_error *error);

/* From any thread. */
bt_status scribe_put(scribe *self, uint64_t unit, const bt_count *result, double seconds,
                     bt_error *error);

/* Writes what is left, frees the scribe, and tells of any write that failed. */
bt_status scribe_finish(scribe *self, bt_error *error);

#endif
