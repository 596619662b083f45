/* Counts the numbered units of a job on the thread pool. */
#ifndef BT_RUN_JOB_H
#define BT_RUN_JOB_H

#include "run/thread_pool.h"

/* How many workers the job gets: 0 if the memory budget cannot hold one. */
unsigned bt_job_workers(const bt_job *job, const bt_settings *settings);

/* As bt_job_count, under settings that the caller may have adjusted. `total` may be NULL. */
bt_status bt_job_run(const bt_job *job, const bt_dispatch *dispatch, const bt_settings *settings,
                     bt_count *total, bt_error *error);

/* Takes the next unit, or gives BT_END when none is left. `taken` starts at 0. */
bt_status bt_dispatch_next(const bt_dispatch *dispatch, uint64_t units, uint64_t *taken,
                           uint64_t *unit, bt_error *error);

#endif
