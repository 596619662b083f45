/* Estimates a problem, given the function that counts it. That function is timed in a short pilot
 * run. */
#ifndef BT_ESTIMATE_ESTIMATE_H
#define BT_ESTIMATE_ESTIMATE_H

#include "run/settings.h"

#include <backtrack/estimate.h>

typedef struct bt_pilot_run {
    bt_count *solutions;
    uint64_t tries; /* made, even if it did not finish */
    bool remembers;
} bt_pilot_run;

typedef bt_status bt_pilot_count(const bt_problem *problem, const bt_settings *settings,
                                 bt_pilot_run *pilot, bt_error *error);

bt_status bt_estimate_with(const bt_problem *problem, bt_pilot_count *count,
                           const bt_probing *probing, bt_run *run, bt_estimate *estimate,
                           bt_error *error);

#endif
