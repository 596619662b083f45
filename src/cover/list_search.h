/* The exact cover search by lists, where every task starts. It passes small subproblems to the
 * search by bitsets. */
#ifndef BT_COVER_LIST_SEARCH_H
#define BT_COVER_LIST_SEARCH_H

#include "cover/worker.h"

/* Adds the task's solutions to `total`. After a failure, the worker can only be closed. */
bt_status bt_cover_worker_run(bt_cover_worker *worker, const bt_task *task, bt_count *total,
                              bt_error *error);

#endif
