/* How far a search has come, going by probes that are made while it runs. */
#ifndef BT_RUN_FORECAST_H
#define BT_RUN_FORECAST_H

#include "search/probe.h"

/* All zeros is one that knows nothing. For one thread at a time. */
typedef struct bt_forecast {
    bt_series tries;
    bt_random random;
    /* For bt_forecast_share. */
    bt_problem problem;
    bt_state state;
    double due;
} bt_forecast;

/* Probes for a moment, from a state at the root. `*due` gets the time at which to do so again, such
 * that probing takes a hundredth of it. */
bt_status bt_forecast_improve(bt_forecast *forecast, bt_state *state, const atomic_bool *stop,
                              double *due, bt_error *error);

/* When the first probes are worth making, in seconds from the start. */
#define BT_FORECAST_DELAY 0.7

/* From 0 to 1, and 0 if it is not known. */
static inline double bt_forecast_fraction(double tries, double all)
{
    return tries < all ? tries / all : 0;
}

/* Does all of that with a state of its own, for a search that is `seconds` old. */
double bt_forecast_share(bt_forecast *forecast, uint64_t tries, double seconds);
void bt_forecast_close(bt_forecast *forecast);

#endif
