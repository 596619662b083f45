/* Writes results to a ledger twice a second, on a thread of its own, so that no count ever waits
 * for the disk. Results that the ledger cannot take yet are tried again, and meanwhile go to a
 * second ledger beside it, which the next run takes in. */
#ifndef BT_LEDGER_ASYNC_WRITER_H
#define BT_LEDGER_ASYNC_WRITER_H

#include "ledger/ledger.h"

typedef struct async_writer async_writer;

/* The ledger is the writer's until it finishes. `record` goes in with the first results, and the
 * inputs, which may be NULL, with the first that may rest on them. If for half a minute results can
 * be stored nowhere, `run` is cancelled. */
bt_status async_writer_start(ledger *into, const ledger_run *record, bt_inputs *inputs, bt_run *run,
                             async_writer **started, bt_error *error);

/* From any thread. */
bt_status async_writer_put(async_writer *self, uint64_t unit, const bt_count *result,
                           double seconds, bt_error *error);

/* The results that are not in the ledger. */
typedef struct async_writer_backlog {
    size_t pending, lost;
} async_writer_backlog;

/* Writes what is left, and frees the writer. A failure says why there is a backlog. */
bt_status async_writer_finish(async_writer *self, async_writer_backlog *backlog, bt_error *error);

#endif
