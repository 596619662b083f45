/* Estimates the time that a job would take, by timing a sample of its units. */
#ifndef BT_ESTIMATE_UNIT_TIMING_H
#define BT_ESTIMATE_UNIT_TIMING_H

#include "run/thread_pool.h"

#include <backtrack/estimate.h>

typedef struct bt_sampling {
    uint64_t seed, samples; /* at most */
    bool warm;              /* in a real run, a unit finds its set-up left by others */
    /* Optional, for units that are too long to count: estimates a unit's seconds from a part of it.
     */
    bt_status (*time)(void *scratch, uint64_t unit, double *seconds, bt_error *error);
} bt_sampling;

/* Times random units until the settings' time runs out. BT_OUT_OF_TIME if too few of them ended. */
bt_status bt_job_time(const bt_job *job, bt_sampling sampling, const bt_settings *settings,
                      bt_guess *seconds, bt_error *error);

#endif
