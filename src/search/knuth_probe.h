/* One probe of Knuth's estimator: a random path from the root. Each node on it is weighted by the
 * product of the numbers of legal choices above it, which makes the sums unbiased. */
#ifndef BT_SEARCH_KNUTH_PROBE_H
#define BT_SEARCH_KNUTH_PROBE_H

#include "base/random.h"
#include "base/stop.h"
#include "search/state.h"
#include "search/statistics.h"

/* What one probe takes the whole tree to hold. */
typedef struct bt_sample {
    bt_magnitude solutions, nodes, tries;
    uint64_t effort; /* its own tries */
} bt_sample;

typedef struct bt_knuth_probe {
    bt_state *state; /* at the root, between probes */
    bt_stop *stop;   /* gives BT_CANCELLED */
    double deadline; /* 0 for none */
    bool timed_out;  /* the deadline was why it gave BT_CANCELLED, and the state is at the root */
    size_t memory;
    bt_choices choices, path;
} bt_knuth_probe;

bt_status bt_knuth_probe_run(bt_knuth_probe *probe, bt_random *random, bt_sample *sample,
                             bt_error *error);
/* Leaves the state alone. */
void bt_knuth_probe_close(bt_knuth_probe *probe);

#endif
