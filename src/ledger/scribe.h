/* Writes results to a ledger twice a second, on a thread of its own, so that no count ever waits
 * for the disk. Results that the ledger cannot take yet are tried again, and meanwhile go to a
 * second ledger beside it, which the next run takes in. */
#ifndef BT_LEDGER_SCRIBE_H
#define BT_LEDGER_SCRIBE_H

#include "ledger/ledger.h"

typedef struct scribe scribe;

/* The ledger is the scribe's until it finishes. `record` goes in with the first results, and the
 * inputs, which may be NULL, with the first that may rest on them. If for half a minute results can
 * be stored nowhere, `run` is cancelled. */
bt_status scribe_start(ledger *into, const ledger_run *record, bt_inputs *inputs, bt_run *run,
                       scribe **started, bt_error *error);

/* From any thread. */
bt_status scribe_put(scribe *self, uint64_t unit, const bt_count *result, double seconds,
                     bt_error *error);

/* The results that are not in the ledger. */
typedef struct scribe_backlog {
    size_t pending, lost;
} scribe_backlog;

/* Writes what is left, and frees the scribe. A failure says why there is a backlog. */
bt_status scribe_finish(scribe *self, scribe_backlog *backlog, bt_error *error);

#endif
