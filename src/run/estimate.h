/* Estimates a problem that has a way of its own to be counted. */
#ifndef BT_RUN_ESTIMATE_H
#define BT_RUN_ESTIMATE_H

#include "run/settings.h"

#include <backtrack/estimate.h>

typedef struct bt_trial {
    bt_count *solutions;
    uint64_t tries; /* made, even if it did not finish */
    bool remembers;
} bt_trial;

typedef bt_status bt_trial_count(const bt_problem *problem, const bt_settings *settings,
                                 bt_trial *trial, bt_error *error);

bt_status bt_estimate_with(const bt_problem *problem, bt_trial_count *count,
                           const bt_probing *probing, bt_run *run, bt_estimate *estimate,
                           bt_error *error);

#endif
