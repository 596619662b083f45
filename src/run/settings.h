/* The settings of a run, as a value that the library can copy and adjust for one job. */
#ifndef BT_RUN_SETTINGS_H
#define BT_RUN_SETTINGS_H

#include <backtrack/run.h>

#include <stdatomic.h>

/* Zero means the default, in every field. */
typedef struct bt_settings {
    unsigned threads;
    bool on_caller; /* no thread is started */
    size_t memory;
    double time_limit, deadline;
    uint64_t limit;
    bool has_cost_limits, optimal, seeded;
    double least_cost, most_cost;
    uint64_t seed;
    bt_progress_report *report;
    void *report_context;
    const atomic_bool *cancelled;
    _Atomic uint64_t *nodes;
} bt_settings;

/* Keeps all work on the thread that asks for it: for rules that no other may call, and for work
 * that is too short to be worth starting one. */
void bt_run_stay_on_caller(bt_run *run);

/* A copy that a caller may adjust for one job. `run` may be NULL. */
bt_settings bt_run_settings(const bt_run *run);

unsigned bt_settings_threads(const bt_settings *settings);
size_t bt_settings_memory(const bt_settings *settings);

/* For bt_run_nodes. */
static inline void bt_settings_add_nodes(const bt_settings *settings, uint64_t nodes)
{
    if (settings->nodes)
        *settings->nodes += nodes;
}

/* BT_CANCELLED or BT_OUT_OF_TIME once work must end, and otherwise BT_OK. */
bt_status bt_settings_poll(const bt_settings *settings, bt_error *error);

/* Returns `status`. Unless that is BT_OK, it makes `total`, which may be NULL, the limit or zero.
 */
bt_status bt_settings_conclude(const bt_settings *settings, bt_status status, bt_count *total);

#endif
