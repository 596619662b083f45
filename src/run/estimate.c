/* Estimates any problem. A short run of the real count gives the rate of tries, and the probes give
 * their number. If that run finishes, its time is the answer. */
#include "run/estimate.h"

#include "base/count.h"
#include "base/fail.h"
#include "base/machine.h"
#include "run/survey.h"

#include <stdlib.h>

typedef struct started_prober {
    bt_prober prober;
    bt_state state;
} started_prober;

static bt_status open_prober(const void *context, const bt_worker *worker, void **scratch,
                             bt_error *error)
{
    started_prober *self = *scratch = malloc(sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    self->prober = (bt_prober){&self->state, worker->stop, .memory = worker->memory};
    return bt_state_open(&self->state, context, error);
}

static void close_prober(void *scratch)
{
    started_prober *self = scratch;
    bt_state_close(&self->state);
    bt_prober_close(&self->prober);
    free(self);
}

static bt_status probe(void *scratch, bt_random *random, bt_sample *sample, bt_error *error)
{
    return bt_prober_probe(&((started_prober *)scratch)->prober, random, sample, error);
}

static bt_magnitude magnitude_of_count(const bt_count *count)
{
    bt_magnitude made = {0};
    for (size_t i = count->length; i--;)
        made = bt_magnitude_sum(bt_magnitude_scaled(made, 0x1p64),
                                bt_magnitude_of((double)count->limbs[i]));
    return made;
}

bt_status bt_estimate_with(const bt_problem *problem, bt_trial_count *count,
                           const bt_probing *probing, bt_run *run, bt_estimate *estimate,
                           bt_error *error)
{
    *estimate = (bt_estimate){0};
    bt_schedule schedule = bt_schedule_of(probing, run);
    bt_settings settings = bt_schedule_trial(&schedule, 1);
    bt_trial taken = {.solutions = bt_count_new()};
    if (!taken.solutions)
        return bt_fail_memory(error);
    double started = bt_machine_seconds();
    bt_status trial = count(problem, &settings, &taken, error);
    double seconds = bt_machine_seconds() - started;
    bt_magnitude solutions = magnitude_of_count(taken.solutions);
    bt_count_free(taken.solutions);
    if (trial != BT_OUT_OF_TIME)
        BT_TRY(trial);

    bt_survey survey;
    BT_TRY(bt_survey_take(&(bt_survey_method){problem, 0, open_prober, close_prober, probe},
                          &schedule, &survey, estimate, error));
    /* A count that remembers can finish a tree far too large for the probes to judge. */
    estimate->counted = trial == BT_OK && taken.remembers;
    if (estimate->counted)
        estimate->solutions = (bt_guess){.mean = solutions};
    estimate->at_most = trial != BT_OK && taken.remembers;
    estimate->seconds = trial == BT_OK ? (bt_guess){.mean = bt_magnitude_of(seconds)}
                                       : bt_guess_scaled(bt_series_guess(&survey.tries),
                                                         seconds / (double)(taken.tries + 1));
    return BT_OK;
}
