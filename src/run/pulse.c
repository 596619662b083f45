/* One clock and one tally across all the parts of a piece of work. */
#include "run/pulse.h"

#include "base/fail.h"
#include "base/machine.h"

#include <stdlib.h>

void bt_pulse_start(bt_pulse *pulse, const bt_run *run)
{
    bt_pulse_start_with(pulse, bt_run_settings(run));
}

void bt_pulse_start_with(bt_pulse *pulse, bt_settings settings)
{
    settings.threads = bt_settings_threads(&settings);
    settings.memory = bt_settings_memory(&settings);
    settings.limit = 0;
    double now = bt_machine_seconds();
    *pulse = (bt_pulse){.settings = settings, .started = now, .reported = now};
}

static void report(void *context, const bt_progress *of_one_job)
{
    (void)of_one_job;
    bt_pulse *pulse = context;
    double now = bt_machine_seconds();
    if (!pulse->settings.report || now < pulse->reported + 0.09)
        return;
    pulse->reported = now;
    bt_progress progress = {pulse->done, BT_UNITS_UNKNOWN, pulse->share, now - pulse->started};
    pulse->settings.report(pulse->settings.report_context, &progress);
}

bt_status bt_pulse_beat(bt_pulse *pulse, bt_error *error)
{
    report(pulse, NULL);
    if (pulse->fault)
        BT_TRY(pulse->fault(pulse->rules, error));
    return bt_settings_poll(&pulse->settings, error);
}

typedef struct spread {
    bt_pulse_task *task;
    void *context;
    const bt_worker *worker;
} spread;

static bt_status open_spread(void *context, const bt_worker *worker, void **scratch,
                             bt_error *error)
{
    spread *own = malloc(sizeof *own);
    if (!own)
        return bt_fail_memory(error);
    *own = *(const spread *)context;
    own->worker = worker;
    *scratch = own;
    return BT_OK;
}

static bt_status do_task(void *scratch, uint64_t unit, bt_count *result, bt_error *error)
{
    (void)result;
    const spread *own = scratch;
    return own->task(own->context, unit, own->worker, error);
}

bt_status bt_pulse_spread(bt_pulse *pulse, uint64_t units, bt_pulse_task *task, void *context,
                          bt_error *error)
{
    BT_TRY(bt_pulse_beat(pulse, error));
    spread shared = {task, context, NULL};
    bt_job job = {&shared, units, 0, open_spread, free, do_task, .share = NULL};
    bt_settings settings = pulse->settings;
    settings.report = report;
    settings.report_context = pulse;
    return bt_pool_count(&job, NULL, &settings, NULL, error);
}
