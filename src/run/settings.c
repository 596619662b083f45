/* Keeps a run's settings, fills in their defaults, and checks for cancellation and the time
 * limit. */
#include "run/settings.h"

#include "base/array.h"
#include "base/machine.h"

#include <math.h>
#include <stdlib.h>

struct bt_run {
    bt_settings settings;
    atomic_bool cancelled;
    _Atomic uint64_t nodes;
};

bt_run *bt_run_new(void)
{
    bt_run *run = malloc(sizeof *run);
    if (!run)
        return NULL;
    atomic_init(&run->cancelled, false);
    atomic_init(&run->nodes, 0);
    run->settings = (bt_settings){.cancelled = &run->cancelled, .nodes = &run->nodes};
    return run;
}

void bt_run_free(bt_run *run)
{
    free(run);
}

void bt_run_set_threads(bt_run *run, unsigned threads)
{
    run->settings.threads = threads;
}

void bt_run_stay_on_caller(bt_run *run)
{
    run->settings.threads = 1;
    run->settings.on_caller = true;
}

void bt_run_set_memory(bt_run *run, size_t bytes)
{
    run->settings.memory = bytes;
}

void bt_run_set_time_limit(bt_run *run, double seconds)
{
    run->settings.time_limit = seconds;
    run->settings.deadline = bt_machine_seconds() + seconds;
}

void bt_run_set_limit(bt_run *run, uint64_t solutions)
{
    run->settings.limit = solutions;
}

void bt_run_set_cost_limits(bt_run *run, double least, double most)
{
    run->settings.has_cost_limits = least != -INFINITY || most != INFINITY;
    run->settings.least_cost = least;
    run->settings.most_cost = most;
}

void bt_run_set_optimal(bt_run *run, bool optimal)
{
    run->settings.optimal = optimal;
}

void bt_run_set_seed(bt_run *run, const uint64_t *seed)
{
    run->settings.seeded = seed;
    run->settings.seed = seed ? *seed : 0;
}

void bt_run_on_progress(bt_run *run, bt_progress_report *report, void *context)
{
    run->settings.report = report;
    run->settings.report_context = context;
}

void bt_run_cancel(bt_run *run)
{
    if (run)
        atomic_store(&run->cancelled, true);
}

bt_settings bt_run_settings(const bt_run *run)
{
    return run ? run->settings : (bt_settings){0};
}

unsigned bt_settings_threads(const bt_settings *settings)
{
    unsigned threads = settings->threads ? settings->threads : bt_machine_cpus();
    return (unsigned)bt_min(threads, BT_THREADS_MAX);
}

size_t bt_settings_memory(const bt_settings *settings)
{
    return settings->memory ? settings->memory : bt_machine_memory() / 2;
}

unsigned bt_run_threads(const bt_run *run)
{
    bt_settings settings = bt_run_settings(run);
    return bt_settings_threads(&settings);
}

size_t bt_run_memory(const bt_run *run)
{
    bt_settings settings = bt_run_settings(run);
    return bt_settings_memory(&settings);
}

uint64_t bt_run_nodes(const bt_run *run)
{
    return run ? run->nodes : 0;
}

bt_status bt_settings_poll(const bt_settings *settings, bt_error *error)
{
    if (settings->cancelled && atomic_load(settings->cancelled))
        return bt_fail(error, BT_CANCELLED, "the run was cancelled");
    if (settings->time_limit > 0 && bt_machine_seconds() >= settings->deadline)
        return bt_fail(error, BT_OUT_OF_TIME, "the time limit of %g s ran out",
                       settings->time_limit);
    return BT_OK;
}

bt_status bt_run_poll(const bt_run *run, bt_error *error)
{
    return run ? bt_settings_poll(&run->settings, error) : BT_OK;
}

bt_status bt_settings_conclude(const bt_settings *settings, bt_status status, bt_count *total)
{
    if (total && status != BT_OK)
        bt_count_set(total, status == BT_LIMIT_REACHED ? settings->limit : 0);
    return status;
}
