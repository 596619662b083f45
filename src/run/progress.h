/* Budgets and progress for work that runs on the caller's thread, or as a series of jobs. */
#ifndef BT_RUN_PROGRESS_H
#define BT_RUN_PROGRESS_H

#include "run/thread_pool.h"

typedef struct bt_progress_tracker {
    bt_settings settings; /* with threads and memory filled in, and no limit */
    double started, reported;
    _Atomic uint64_t done; /* the things handled so far; any thread may add to it */
    _Atomic double share;  /* 0 while unknown */
    /* Optional: each beat asks whether these rules have failed. */
    bt_status (*fault)(const void *rules, bt_error *error);
    const void *rules;
} bt_progress_tracker;

void bt_progress_start(bt_progress_tracker *progress, const bt_run *run);
void bt_progress_start_with(bt_progress_tracker *progress, bt_settings settings);

/* For the caller's thread, every millisecond or so. Anything but BT_OK means stop. */
bt_status bt_progress_poll(bt_progress_tracker *progress, bt_error *error);

/* Does units 0..units-1 on all threads, in order, and keeps the progress tracker going meanwhile.
 */
typedef bt_status bt_parallel_body(void *context, uint64_t unit, const bt_worker *worker,
                                   bt_error *error);
bt_status bt_parallel_for(bt_progress_tracker *progress, uint64_t units, bt_parallel_body *task,
                          void *context, bt_error *error);

#endif
