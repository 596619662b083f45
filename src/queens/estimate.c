/* Estimates a board. Knuth's probes give the solutions and the nodes. The time is that of the count
 * itself, if that is quick, and otherwise the forecast of the board's scheme. */
#include "base/fail.h"
#include "base/machine.h"
#include "queens/estimate_probe.h"
#include "queens/schemes/on_devices.h"
#include "queens/schemes/selection.h"

#include <assert.h>

/* Adds the speed of more workers to that of the others. */
static void add_speed(bt_count_time *time, bt_count_time more)
{
    bt_guess *own = &time->seconds, other = more.seconds;
    assert(!own->mean.exponent && !other.mean.exponent);
    double share = other.mean.value / (own->mean.value + other.mean.value);
    own->mean.value *= share;
    own->error.value =
        share * share * own->error.value + (1 - share) * (1 - share) * other.error.value;
    time->extrapolated |= more.extrapolated;
}

/* The devices that are alike from this one on. Past the last, there are none. */
static bt_gpus alike_from(bt_gpus all, size_t first)
{
    size_t end = first;
    while (end < all.count && bt_gpus_are_alike(&all.each[first], &all.each[end]))
        end++;
    return end > first ? (bt_gpus){all.each + first, end - first} : (bt_gpus){0};
}

/* Each kind of device is timed by itself, and then the threads are. */
static bt_status forecast(bt_queens_counter *counter, bt_estimate_budget budget,
                          bt_count_time *time, bt_error *error)
{
    bt_gpus all = counter->gpus;
    size_t kinds = bt_queens_counter_has_threads(counter);
    for (size_t first = 0; first < all.count; first += alike_from(all, first).count)
        kinds++;
    budget.probes.time_limit /= (double)kinds;
    budget.pilot_seconds /= (double)kinds;
    for (size_t kind = 0, first = 0; kind < kinds; kind++, first += counter->gpus.count) {
        bt_count_time more = *time;
        counter->gpus = alike_from(all, first);
        BT_TRY(counter->scheme->forecast(counter, &budget, kind ? &more : time, error));
        if (kind)
            add_speed(time, more);
    }
    return BT_OK;
}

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
    return status == BT_OUT_OF_TIME ? forecast(counter, *budget, time, error) : status;
}

bt_status bt_queens_estimate(const bt_queens *board, const bt_queens_options *options,
                             const bt_probing *probing, bt_run *run, bt_estimate *estimate,
                             bt_error *error)
{
    *estimate = (bt_estimate){0};
    BT_TRY(BT_CHECK_QUEENS_OPTIONS(options, error));
    bt_queens_options timed = options ? *options : (bt_queens_options){0};
    timed.unique = false;
    bt_estimate_budget budget = bt_estimate_budget_of(probing, run);
    bt_queens_counter *counter;
    bt_count_time time = {0};
    BT_TRY(bt_queens_counter_new(board, &timed, (bt_scheme_request){.whole = true}, &budget.probes,
                                 &counter, error));
    size_t devices = counter->gpus.count;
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
    estimate->devices = devices;
    estimate->extrapolated = time.extrapolated;
    if (estimate->extrapolated)
        estimate->seconds.error = estimate->seconds.mean;
    return BT_OK;
}
