/* How far a search has come, going by probes that are made while it runs. */
#ifndef BT_ESTIMATE_LIVE_ESTIMATE_H
#define BT_ESTIMATE_LIVE_ESTIMATE_H

#include "base/stop.h"
#include "search/knuth_probe.h"

/* All zeros is one that knows nothing. For one thread at a time. */
typedef struct bt_live_estimate {
    bt_running_mean tries;
    bt_random random;
    /* For bt_live_estimate_share. */
    bt_problem problem;
    bt_state state;
    double due;
} bt_live_estimate;

/* Probes for a moment, from a state at the root. `*due` gets the time at which to do so again, such
 * that probing takes a hundredth of it. */
bt_status bt_live_estimate_improve(bt_live_estimate *live_estimate, bt_state *state, bt_stop *stop,
                                   double *due, bt_error *error);

/* When the first probes are worth making, in seconds from the start. */
#define BT_LIVE_ESTIMATE_DELAY 0.7

/* From 0 to 1, and 0 if it is not known. */
static inline double bt_live_estimate_fraction(double tries, double all)
{
    return tries < all ? tries / all : 0;
}

/* These keep their own state for the probes. The second is a progress tracker's `find_share`. */
void bt_live_estimate_open(bt_live_estimate *live_estimate, bt_problem problem);
double bt_live_estimate_share(void *live_estimate, uint64_t tries);
void bt_live_estimate_close(bt_live_estimate *live_estimate);

#endif
