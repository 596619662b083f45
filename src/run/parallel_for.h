/* A parallel for loop on the thread pool. */
#ifndef BT_RUN_PARALLEL_FOR_H
#define BT_RUN_PARALLEL_FOR_H

#include "run/thread_pool.h"

typedef bt_status bt_parallel_body(void *context, uint64_t index, const bt_worker *worker,
                                   bt_error *error);

/* Calls `body` for each index below `count`. The calls begin in ascending order, so one may wait
 * for an earlier one. */
bt_status bt_parallel_for(bt_progress_tracker *progress, uint64_t count, bt_parallel_body *body,
                          void *context, bt_error *error);

#endif
