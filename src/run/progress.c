/* One clock and one tally across all the parts of a piece of work. */
#include "run/progress.h"

#include "base/fail.h"
#include "base/machine.h"

#include <stdlib.h>

void bt_progress_start(bt_progress_tracker *progress, const bt_run *run)
{
    bt_progress_start_with(progress, bt_run_settings(run));
}

void bt_progress_start_with(bt_progress_tracker *progress, bt_settings settings)
{
    settings.threads = bt_settings_threads(&settings);
    settings.memory = bt_settings_memory(&settings);
    settings.limit = 0;
    double now = bt_machine_seconds();
    *progress = (bt_progress_tracker){.settings = settings, .started = now, .reported = now};
}

static void report(void *context, const bt_progress *of_one_job)
{
    (void)of_one_job;
    bt_progress_tracker *progress = context;
    double now = bt_machine_seconds();
    if (!progress->settings.report || now < progress->reported + 0.09)
        return;
    progress->reported = now;
    bt_progress told = {progress->done, BT_UNITS_UNKNOWN, progress->share, now - progress->started};
    progress->settings.report(progress->settings.report_context, &told);
}

bt_status bt_progress_poll(bt_progress_tracker *progress, bt_error *error)
{
    report(progress, NULL);
    if (progress->fault)
        BT_TRY(progress->fault(progress->rules, error));
    return bt_settings_poll(&progress->settings, error);
}

typedef struct spread {
    bt_parallel_body *task;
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

bt_status bt_parallel_for(bt_progress_tracker *progress, uint64_t units, bt_parallel_body *task,
                          void *context, bt_error *error)
{
    BT_TRY(bt_progress_poll(progress, error));
    spread shared = {task, context, NULL};
    bt_job job = {&shared, units, 0, open_spread, free, do_task, .share = NULL};
    bt_settings settings = progress->settings;
    settings.report = report;
    settings.report_context = progress;
    return bt_pool_count(&job, NULL, &settings, NULL, error);
}
