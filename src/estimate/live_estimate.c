/* A probe that takes too long is given up, so a very deep tree gets no live estimate. */
#include "estimate/live_estimate.h"

#include "base/machine.h"

static const double FIRST_SECONDS = 0.01, LATER_SECONDS = 0.002, LONGEST_SECONDS = 0.05,
                    SHARE_OF_TIME = 0.01;

bt_status bt_live_estimate_improve(bt_live_estimate *live_estimate, bt_state *state,
                                   const atomic_bool *stop, double *due, bt_error *error)
{
    double started = bt_machine_seconds(), spent;
    bt_knuth_probe prober = {state, stop, started + LONGEST_SECONDS, .memory = SIZE_MAX};
    double allowed = live_estimate->tries.count > 0 ? LATER_SECONDS : FIRST_SECONDS;
    bt_status status;
    do {
        bt_sample sample;
        status = bt_knuth_probe_run(&prober, &live_estimate->random, &sample, error);
        if (status == BT_OK)
            bt_running_mean_add(&live_estimate->tries, sample.tries);
        spent = bt_machine_seconds() - started;
    } while (status == BT_OK && spent < allowed);
    bt_knuth_probe_close(&prober);
    *due = started + spent / SHARE_OF_TIME;
    return status == BT_END ? BT_OK : status;
}

/* A failure only leaves the bar without a figure. */
double bt_live_estimate_share(bt_live_estimate *live_estimate, uint64_t tries, double seconds)
{
    static const atomic_bool never;
    bool due = seconds > BT_LIVE_ESTIMATE_DELAY && live_estimate->due >= 0 &&
               bt_machine_seconds() >= live_estimate->due;
    if (due && ((!live_estimate->state.started &&
                 bt_state_open(&live_estimate->state, &live_estimate->problem, NULL)) ||
                bt_live_estimate_improve(live_estimate, &live_estimate->state, &never,
                                         &live_estimate->due, NULL)))
        live_estimate->due = -1;
    return bt_live_estimate_fraction((double)tries,
                                     bt_magnitude_clipped(live_estimate->tries.mean));
}

void bt_live_estimate_close(bt_live_estimate *live_estimate)
{
    bt_state_close(&live_estimate->state);
}
