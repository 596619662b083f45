/* Runs Knuth's estimator during a search, in about a hundredth of the time, to say what share is
 * done. A probe that takes too long is given up, so a very deep tree gets no live estimate. */
#include "estimate/live_estimate.h"

#include "base/machine.h"

#include <math.h>

static const double FIRST_SECONDS = 0.01, LATER_SECONDS = 0.002, LONGEST_SECONDS = 0.05,
                    SHARE_OF_TIME = 0.01;

bt_status bt_live_estimate_improve(bt_live_estimate *live_estimate, bt_state *state, bt_stop *stop,
                                   double *due, bt_error *error)
{
    double started = bt_machine_seconds(), spent;
    bt_knuth_probe probe = {
        .state = state, .stop = stop, .deadline = started + LONGEST_SECONDS, .memory = SIZE_MAX};
    double allowed = live_estimate->tries.count > 0 ? LATER_SECONDS : FIRST_SECONDS;
    bt_status status;
    do {
        bt_sample sample;
        status = bt_knuth_probe_run(&probe, &live_estimate->random, &sample, error);
        if (status == BT_OK)
            bt_running_mean_add(&live_estimate->tries, sample.tries);
        spent = bt_machine_seconds() - started;
    } while (status == BT_OK && spent < allowed);
    bt_knuth_probe_close(&probe);
    *due = started + spent / SHARE_OF_TIME;
    return probe.timed_out && status == BT_CANCELLED ? BT_OK : status;
}

void bt_live_estimate_open(bt_live_estimate *live_estimate, bt_problem problem)
{
    *live_estimate = (bt_live_estimate){.problem = problem,
                                        .due = bt_machine_seconds() + BT_LIVE_ESTIMATE_DELAY};
}

/* A failure only leaves the progress without a share. */
double bt_live_estimate_share(void *live_estimate, uint64_t tries)
{
    bt_live_estimate *self = live_estimate;
    if (bt_machine_seconds() >= self->due) {
        bt_status status =
            self->state.started ? BT_OK : bt_state_open(&self->state, &self->problem, NULL);
        if (status == BT_OK)
            status = bt_live_estimate_improve(self, &self->state, NULL, &self->due, NULL);
        if (status != BT_OK)
            self->due = INFINITY;
    }
    return bt_live_estimate_fraction((double)tries, bt_magnitude_clipped(self->tries.mean));
}

void bt_live_estimate_close(bt_live_estimate *live_estimate)
{
    bt_state_close(&live_estimate->state);
}
