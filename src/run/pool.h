/* The runner: spreads a job's units over threads. */
#ifndef BT_RUN_POOL_H
#define BT_RUN_POOL_H

#include "run/settings.h"

#include <pthread.h>

struct bt_worker {
    const atomic_bool *stop;
    size_t memory;
};

/* How many workers the job gets: 0 if the memory budget cannot hold one. */
unsigned bt_pool_size(const bt_job *job, const bt_settings *settings);

/* bt_job_count, under settings that the caller may have adjusted. */
bt_status bt_pool_count(const bt_job *job, const bt_dispatch *dispatch, const bt_settings *settings,
                        bt_count *total, bt_error *error);

/* Waits on a condition, but no longer than a stop may go unnoticed. */
void bt_pool_wait(pthread_cond_t *condition, pthread_mutex_t *lock);

#endif
