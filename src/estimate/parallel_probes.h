/* Many probes on all threads, summed up in an order that does not depend on the threads. */
#ifndef BT_ESTIMATE_PARALLEL_PROBES_H
#define BT_ESTIMATE_PARALLEL_PROBES_H

#include "run/thread_pool.h"
#include "search/knuth_probe.h"

/* A way to probe. `open` must leave something to close. */
typedef struct bt_probe_method {
    const void *context;
    size_t least_memory;
    bt_status (*open)(const void *context, const bt_worker *worker, void **scratch,
                      bt_error *error);
    void (*close)(void *scratch);
    bt_status (*probe)(void *scratch, bt_random *random, bt_sample *sample, bt_error *error);
} bt_probe_method;

typedef struct bt_probe_totals {
    bt_running_mean solutions, nodes, tries;
    uint64_t hits, effort;
} bt_probe_totals;

/* How an estimate spends its time: first on a pilot run of the real count, and then on probes. */
typedef struct bt_estimate_budget {
    bt_probing probing;
    bt_settings probes;
    double pilot_seconds;
} bt_estimate_budget;

bt_estimate_budget bt_estimate_budget_of(const bt_probing *probing, const bt_run *run);
/* Settings that run out after a share of the pilot run's time, from now. */
bt_settings bt_estimate_budget_pilot(const bt_estimate_budget *budget, double share);

/* Settings that run out after the time that can go to timing random units, from now. */
bt_settings bt_estimate_budget_sampling(const bt_estimate_budget *budget);

/* Fills in all of the estimate but its time. */
bt_status bt_probes_run(const bt_probe_method *method, const bt_estimate_budget *budget,
                        bt_probe_totals *totals, bt_estimate *estimate, bt_error *error);

#endif
