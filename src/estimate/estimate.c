/* Estimates the size of any problem's tree and the time to count it. A short pilot run of the real
 * count gives the rate of tries, and Knuth's probes give their number. If the pilot run finishes,
 * its time is the answer. */
#include "estimate/estimate.h"

#include "base/count.h"
#include "base/fail.h"
#include "base/machine.h"
#include "estimate/parallel_probes.h"

#include <stdlib.h>

typedef struct probe_worker {
    bt_knuth_probe knuth_probe;
    bt_state state;
} probe_worker;

static bt_status open_probe_worker(const void *context, const bt_worker *worker, void **scratch,
                                   bt_error *error)
{
    probe_worker *self = *scratch = malloc(sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    self->knuth_probe =
        (bt_knuth_probe){.state = &self->state, .stop = worker->stop, .memory = worker->memory};
    return bt_state_open(&self->state, context, error);
}

static void close_probe_worker(void *scratch)
{
    probe_worker *self = scratch;
    bt_state_close(&self->state);
    bt_knuth_probe_close(&self->knuth_probe);
    free(self);
}

static bt_status probe(void *scratch, bt_random *random, bt_sample *sample, bt_error *error)
{
    return bt_knuth_probe_run(&((probe_worker *)scratch)->knuth_probe, random, sample, error);
}

static bt_magnitude magnitude_of_count(const bt_count *count)
{
    bt_magnitude made = {0};
    for (size_t i = count->length; i--;)
        made = bt_magnitude_sum(bt_magnitude_scaled(made, 0x1p64),
                                bt_magnitude_of((double)count->limbs[i]));
    return made;
}

bt_status bt_estimate_with(const bt_problem *problem, bt_pilot_count *count,
                           const bt_probing *probing, bt_run *run, bt_estimate *estimate,
                           bt_error *error)
{
    *estimate = (bt_estimate){0};
    bt_estimate_budget budget = bt_estimate_budget_of(probing, run);
    bt_settings settings = bt_estimate_budget_pilot(&budget, 1);
    bt_pilot_run taken = {.solutions = bt_count_new()};
    if (!taken.solutions)
        return bt_fail_memory(error);
    double started = bt_machine_seconds();
    bt_status pilot = count(problem, &settings, &taken, error);
    double seconds = bt_machine_seconds() - started;
    bt_magnitude solutions = magnitude_of_count(taken.solutions);
    bt_count_free(taken.solutions);
    if (pilot != BT_OUT_OF_TIME)
        BT_TRY(pilot);

    bt_probe_totals totals;
    BT_TRY(
        bt_probes_run(&(bt_probe_method){problem, 0, open_probe_worker, close_probe_worker, probe},
                      &budget, &totals, estimate, error));
    /* A count that remembers can finish a tree far too large for the probes to judge. */
    estimate->counted = pilot == BT_OK && taken.remembers;
    if (estimate->counted)
        estimate->solutions = (bt_guess){.mean = solutions};
    estimate->at_most = pilot != BT_OK && taken.remembers;
    estimate->seconds = pilot == BT_OK ? (bt_guess){.mean = bt_magnitude_of(seconds)}
                                       : bt_guess_scaled(bt_running_mean_guess(&totals.tries),
                                                         seconds / (double)(taken.tries + 1));
    return BT_OK;
}
