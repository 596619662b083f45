/* Many probes on all threads, summed up in an order that does not depend on the threads. */
#ifndef BT_RUN_SURVEY_H
#define BT_RUN_SURVEY_H

#include "run/pool.h"
#include "search/probe.h"

/* A way to probe. `open` must leave something to close. */
typedef struct bt_survey_method {
    const void *context;
    size_t least_memory;
    bt_status (*open)(const void *context, const bt_worker *worker, void **scratch,
                      bt_error *error);
    void (*close)(void *scratch);
    bt_status (*probe)(void *scratch, bt_random *random, bt_sample *sample, bt_error *error);
} bt_survey_method;

typedef struct bt_survey {
    bt_series solutions, nodes, tries;
    uint64_t hits, effort;
} bt_survey;

/* How an estimate spends its time: first on a trial of the real count, and then on probes. */
typedef struct bt_schedule {
    bt_probing probing;
    bt_settings probes;
    double trial_seconds;
} bt_schedule;

bt_schedule bt_schedule_of(const bt_probing *probing, const bt_run *run);
/* Settings that run out after a share of the trial's time, from now. */
bt_settings bt_schedule_trial(const bt_schedule *schedule, double share);

/* Fills in all of the estimate but its time. */
bt_status bt_survey_take(const bt_survey_method *method, const bt_schedule *schedule,
                         bt_survey *survey, bt_estimate *estimate, bt_error *error);

#endif
