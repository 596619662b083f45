/* A probe that takes too long is given up, so a very deep tree gets no forecast. */
#include "run/forecast.h"

#include "base/machine.h"

static const double FIRST_SECONDS = 0.01, LATER_SECONDS = 0.002, LONGEST_SECONDS = 0.05,
                    SHARE_OF_TIME = 0.01;

bt_status bt_forecast_improve(bt_forecast *forecast, bt_state *state, const atomic_bool *stop,
                              double *due, bt_error *error)
{
    double started = bt_machine_seconds(), spent;
    bt_prober prober = {state, stop, started + LONGEST_SECONDS, .memory = SIZE_MAX};
    double allowed = forecast->tries.count > 0 ? LATER_SECONDS : FIRST_SECONDS;
    bt_status status;
    do {
        bt_sample sample;
        status = bt_prober_probe(&prober, &forecast->random, &sample, error);
        if (status == BT_OK)
            bt_series_add(&forecast->tries, sample.tries);
        spent = bt_machine_seconds() - started;
    } while (status == BT_OK && spent < allowed);
    bt_prober_close(&prober);
    *due = started + spent / SHARE_OF_TIME;
    return status == BT_END ? BT_OK : status;
}

/* A failure only leaves the bar without a figure. */
double bt_forecast_share(bt_forecast *forecast, uint64_t tries, double seconds)
{
    static const atomic_bool never;
    bool due =
        seconds > BT_FORECAST_DELAY && forecast->due >= 0 && bt_machine_seconds() >= forecast->due;
    if (due &&
        ((!forecast->state.started && bt_state_open(&forecast->state, &forecast->problem, NULL)) ||
         bt_forecast_improve(forecast, &forecast->state, &never, &forecast->due, NULL)))
        forecast->due = -1;
    return bt_forecast_fraction((double)tries, bt_magnitude_clipped(forecast->tries.mean));
}

void bt_forecast_close(bt_forecast *forecast)
{
    bt_state_close(&forecast->state);
}
