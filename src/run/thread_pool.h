/* The thread pool runs one function on several threads, and knows nothing of what that does. */
#ifndef BT_RUN_THREAD_POOL_H
#define BT_RUN_THREAD_POOL_H

#include "base/stop.h"
#include "run/progress.h"

struct bt_worker {
    bt_stop *stop;
    size_t memory;
    unsigned number; /* from 0, without gaps */
};

typedef struct bt_pool_work {
    /* Runs once on each worker. Any status but BT_OK stops the other workers. */
    bt_status (*main)(void *context, const bt_worker *worker, bt_error *error);
    void *context;
    uint64_t most_workers; /* 0 for as many as the settings allow */
    size_t least_memory;   /* what one worker needs */
    size_t held_memory;    /* the part of the budget that the caller is using */
} bt_pool_work;

/* How many workers the work gets: 0 if the memory budget cannot hold one. */
unsigned bt_pool_size(const bt_pool_work *work, const bt_settings *settings);

/* Runs the work under the tracker's settings, and returns when every worker has. There may be
 * fewer workers than bt_pool_size says, so none may wait for work that nobody has begun. */
bt_status bt_pool_run(const bt_pool_work *work, bt_progress_tracker *progress, bt_error *error);

#endif
