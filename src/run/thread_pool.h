/* The thread pool: spreads a job's units over threads. */
#ifndef BT_RUN_THREAD_POOL_H
#define BT_RUN_THREAD_POOL_H

#include "run/settings.h"

#include <pthread.h>

struct bt_worker {
    const atomic_bool *stop;
    size_t memory;
};

/* How many workers the job gets: 0 if the memory budget cannot hold one. */
unsigned bt_pool_size(const bt_job *job, const bt_settings *settings);

/* bt_job_count, under settings that the caller may have adjusted. `total` may be NULL. */
bt_status bt_pool_count(const bt_job *job, const bt_dispatch *dispatch, const bt_settings *settings,
                        bt_count *total, bt_error *error);

/* BT_END when there is no unit left. `taken` starts at 0. */
bt_status bt_dispatch_next(const bt_dispatch *dispatch, uint64_t units, uint64_t *taken,
                           uint64_t *unit, bt_error *error);

/* A thread beside the workers, for the caller to join. */
bt_status bt_pool_start_helper(pthread_t *thread, void *(*act)(void *), void *argument,
                               bt_error *error);

/* Waits on a condition, but no longer than a stop may go unnoticed. The condition must be made by
 * the first, so that setting the date does not lengthen the wait. */
void bt_pool_condition_init(pthread_cond_t *condition);
void bt_pool_wait(pthread_cond_t *condition, pthread_mutex_t *lock);

#endif
