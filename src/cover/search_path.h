/* Reads the path on which a worker stands, to report a solution or to make a task for another
 * thread. */
#ifndef BT_COVER_SEARCH_PATH_H
#define BT_COVER_SEARCH_PATH_H

#include "cover/worker.h"

/* For the host's `poll`. The task stays empty if there is nothing to give. */
bt_status bt_cover_worker_split(bt_cover_worker *worker, bt_task *task, bt_error *error);

/* Passes the options on the path to the host. A failure is kept in `status`. */
void bt_cover_worker_report(bt_cover_worker *worker, size_t bit_depth);

static inline void bt_cover_worker_found(bt_cover_worker *worker, size_t bit_depth)
{
    worker->memo_policy.fresh++;
    if (worker->host.found)
        bt_cover_worker_report(worker, bit_depth);
}

#endif
