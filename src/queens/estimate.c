/* Estimates a board. Its time comes from the count itself, if that is quick. Otherwise a join has
 * random units timed, or failing that those of a smaller board; and a complete search has its nodes
 * probed. */
#include "base/fail.h"
#include "base/machine.h"
#include "base/reserved.h"
#include "estimate/unit_timing.h"
#include "queens/count.h"
#include "queens/csp/domains.h"
#include "queens/estimate_probe.h"

#include <stdlib.h>

/* A board whose pace can be taken in a moment. */
enum { JOINED_SIZE = 20, JOINED_SAMPLES = 16, MOST_SAMPLES = 2000 };

/* How many times as long a join takes when its lists are twice as long, from n = 20 to 28. */
static const double GROWTH = 2.33;
/* The part of the time that goes to random units. */
static const double SAMPLING_SHARE = 0.7;

/* What a pilot run found. Unless it is of the board itself, its error is unknown. */
typedef struct pace {
    bool extrapolated;
    bt_guess seconds;
} pace;

static bt_status time_count(bt_queens_method *method, const bt_settings *settings, double *seconds,
                            bt_error *error)
{
    bt_count *total = bt_count_new();
    double started = bt_machine_seconds();
    bt_status status =
        total ? bt_queens_method_count(method, settings, total, error) : bt_fail_memory(error);
    *seconds = bt_machine_seconds() - started;
    bt_count_free(total);
    return status;
}

static bt_status time_units(bt_join *join, uint64_t seed, uint64_t samples,
                            const bt_settings *settings, bt_guess *seconds, bt_error *error)
{
    bt_join_cut_for_timing(join);
    bt_job job = bt_join_job(join);
    return bt_job_time(&job, (bt_sampling){seed, samples, bt_join_shares_tables(join)}, settings,
                       seconds, error);
}

static bt_status time_smaller_join(const bt_join *like, bt_settings settings, pace *found,
                                   bt_error *error)
{
    bt_squares squares = bt_squares_all(JOINED_SIZE);
    bt_join *small = bt_join_new(&squares, like->kernel);
    if (!small)
        return bt_fail_memory(error);
    double factor =
        (double)like->plan.sets / (double)small->plan.sets / bt_settings_threads(&settings);
    double length = small->length;
    while (2 * length <= like->length)
        length *= 2, factor *= GROWTH;
    settings.threads = 1;
    bt_status status = time_units(small, 0, JOINED_SAMPLES, &settings, &found->seconds, error);
    *found = (pace){true, bt_guess_scaled(found->seconds, factor * (like->length + 1) / length)};
    free(small);
    return status;
}

static bt_status time_join(bt_join *join, const bt_estimate_budget *budget, pace *found,
                           bt_error *error)
{
    bool by_the_clock = !budget->probing.probes && !budget->probing.tries;
    bt_settings settings = bt_estimate_budget_pilot(
        budget,
        by_the_clock ? SAMPLING_SHARE * budget->probes.time_limit / budget->pilot_seconds : 0.9);
    bt_status status =
        time_units(join, budget->probing.seed, MOST_SAMPLES, &settings, &found->seconds, error);
    settings.time_limit = 0;
    return status == BT_OUT_OF_TIME ? time_smaller_join(join, settings, found, error) : status;
}

/* The probes know neither the failures nor the bound, so this tends to be too high. */
static bt_status time_solver(const bt_csp_solver *solver, pace *found, bt_error *error)
{
    double nodes;
    BT_TRY(bt_residual_probe(solver->residual, &nodes, error));
    nodes /= (double)(solver->nodes + 1);
    *found = (pace){true, bt_guess_scaled(found->seconds, nodes < 1      ? 1
                                                          : nodes < 1e90 ? nodes
                                                                         : 1e90)};
    return BT_OK;
}

static bt_status take_pace(bt_queens_method *method, const bt_estimate_budget *budget, pace *found,
                           bt_error *error)
{
    double seconds;
    bt_settings settings = bt_estimate_budget_pilot(budget, method->join ? 0.1 : 1);
    bt_status status = time_count(method, &settings, &seconds, error);
    *found = (pace){false, {.mean = bt_magnitude_of(seconds)}};
    if (status != BT_OUT_OF_TIME)
        return status;
    if (method->join)
        return time_join(method->join, budget, found, error);
    return method->solver.residual ? time_solver(&method->solver, found, error) : BT_OK;
}

bt_status bt_queens_estimate(const bt_queens *board, const bt_queens_options *options,
                             const bt_probing *probing, bt_run *run, bt_estimate *estimate,
                             bt_error *error)
{
    *estimate = (bt_estimate){0};
    BT_TRY(BT_CHECK_RESERVED(bt_queens_options, options, error));
    bt_queens_options on_cpus = {.kernel = options ? options->kernel : NULL};
    bt_estimate_budget budget = bt_estimate_budget_of(probing, run);
    bt_queens_method method;
    pace found = {0};
    bt_status status = bt_queens_method_open(&method, board, &on_cpus, &budget.probes, error);
    if (status == BT_OK)
        status = take_pace(&method, &budget, &found, error);
    bt_queens_method_close(&method);
    BT_TRY(status);
    /* A smaller board is counted to its end, and must not leave the probes without time. */
    double least = bt_machine_seconds() + budget.probes.time_limit / 4;
    budget.probes.deadline = budget.probes.deadline > least ? budget.probes.deadline : least;
    bt_probe_totals totals;
    bt_probe_method probes = bt_queens_probe_method(board);
    BT_TRY(bt_probes_run(&probes, &budget, &totals, estimate, error));
    estimate->seconds = found.seconds;
    estimate->extrapolated = found.extrapolated;
    if (estimate->extrapolated)
        estimate->seconds.error = estimate->seconds.mean;
    return BT_OK;
}
