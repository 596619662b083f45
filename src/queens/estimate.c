/* Estimates a board. Knuth's probes give the solutions and the nodes. The time is that of the count
 * itself, if that is quick, and otherwise the forecast of the board's scheme. */
#include "base/fail.h"
#include "base/machine.h"
#include "queens/estimate_probe.h"
#include "queens/schemes/selection.h"

static bt_status time_count(bt_queens_counter *counter, const bt_estimate_budget *budget,
                            bt_count_time *time, bt_error *error)
{
    bt_settings settings = bt_estimate_budget_pilot(budget, counter->scheme->pilot_share);
    bt_count *total = bt_count_new();
    if (!total)
        return bt_fail_memory(error);
    double started = bt_machine_seconds();
    bt_status status = counter->scheme->count(counter, &settings, total, error);
    *time = (bt_count_time){.seconds.mean = bt_magnitude_of(bt_machine_seconds() - started)};
    bt_count_free(total);
    return status == BT_OUT_OF_TIME ? counter->scheme->forecast(counter, budget, time, error)
                                    : status;
}

bt_status bt_queens_estimate(const bt_queens *board, const bt_queens_options *options,
                             const bt_probing *probing, bt_run *run, bt_estimate *estimate,
                             bt_error *error)
{
    *estimate = (bt_estimate){0};
    BT_TRY(BT_CHECK_QUEENS_OPTIONS(options, error));
    bt_queens_options on_cpus = {.kernel = options ? options->kernel : NULL,
                                 .scheme = options ? options->scheme : NULL};
    bt_estimate_budget budget = bt_estimate_budget_of(probing, run);
    bt_queens_counter *counter;
    bt_count_time time = {0};
    BT_TRY(bt_queens_counter_new(board, &on_cpus, (bt_scheme_request){.whole = true},
                                 &budget.probes, &counter, error));
    bt_status status = time_count(counter, &budget, &time, error);
    bt_queens_counter_free(counter);
    BT_TRY(status);
    /* A smaller board is counted to its end, and must not leave the probes without time. */
    double least = bt_machine_seconds() + budget.probes.time_limit / 4;
    budget.probes.deadline = budget.probes.deadline > least ? budget.probes.deadline : least;
    bt_probe_totals totals;
    bt_probe_method probes = bt_queens_probe_method(board);
    BT_TRY(bt_probes_run(&probes, &budget, &totals, estimate, error));
    estimate->seconds = time.seconds;
    estimate->extrapolated = time.extrapolated;
    if (estimate->extrapolated)
        estimate->seconds.error = estimate->seconds.mean;
    return BT_OK;
}
