/* Progress reports. This is the only place where the library makes a bt_progress. */
#include "run/progress.h"

#include "base/fail.h"
#include "base/machine.h"

#include <assert.h>
#include <math.h>

static const double SECONDS_BETWEEN_REPORTS = 0.09;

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
    *progress = (bt_progress_tracker){.settings = settings,
                                      .started = now,
                                      .reported = now,
                                      .total = BT_UNITS_UNKNOWN,
                                      .best = NAN,
                                      .bound = NAN};
}

static double share_done(const bt_progress_tracker *progress, uint64_t done)
{
    if (progress->find_share)
        return progress->find_share(progress->context, done);
    if (progress->total == BT_UNITS_UNKNOWN || !progress->total)
        return progress->share;
    return (double)done / (double)progress->total;
}

void bt_progress_report_if_due(bt_progress_tracker *progress)
{
    assert(progress->settings.threads && "the tracker has been started");
    if (!progress->settings.report)
        return;
    double now = bt_machine_seconds();
    if (now < progress->reported + SECONDS_BETWEEN_REPORTS)
        return;
    progress->reported = now;
    uint64_t done = progress->done;
    double best = progress->best, bound = progress->bound;
    bt_progress report = {.units_done = done,
                          .units = progress->total,
                          .share = share_done(progress, done),
                          .seconds = now - progress->started,
                          .has_best = isfinite(best),
                          .has_bound = isfinite(bound),
                          .best = best,
                          .bound = bound};
    progress->settings.report(progress->settings.report_context, &report);
}

bt_status bt_progress_poll(bt_progress_tracker *progress, bt_error *error)
{
    bt_progress_report_if_due(progress);
    if (progress->fault)
        BT_TRY(progress->fault(progress->rules, error));
    return bt_settings_poll(&progress->settings, error);
}
