/* The size of a search, guessed from random probes as in Knuth's "Estimating the efficiency of
 * backtrack programs" (1975). Each estimate is unbiased. Its standard error is itself an estimate,
 * and is too low where a few rare paths hold most of the tree. */
#ifndef BACKTRACK_ESTIMATE_H
#define BACKTRACK_ESTIMATE_H

#include <backtrack/run.h>

BT_BEGIN_API

/* value * 10^exponent, since a tree can outgrow a double. The exponent is 0 below 10^100. */
typedef struct bt_magnitude {
    double value;
    int64_t exponent;
} bt_magnitude;

typedef struct bt_guess {
    bt_magnitude mean, error;
} bt_guess;

typedef struct bt_estimate {
    bt_guess solutions; /* says nothing unless `hits` is above 0, or it was `counted` */
    bt_guess nodes;     /* the start, and every state after a legal choice */
    bt_guess seconds;   /* that a count would take under the same run; measured, so it varies */
    bool counted;       /* a count that remembers subtrees has finished, and gave the solutions */
    bool at_most;       /* the count remembers subtrees, and may take far less */
    bool extrapolated;  /* the time comes from a smaller input, and its error is a guess */
    uint64_t probes, hits;
    union {
        bt_reserved reserved[6];
        size_t devices; /* on which the time was measured */
    };
} bt_estimate;

enum { BT_PROBING_SECONDS = 2 };

/* Probing ends at the first of these limits, or at the run's time limit. With none of them it takes
 * BT_PROBING_SECONDS. The same seed and number of probes give the same solutions and nodes on any
 * number of threads, whatever the order of the choices. */
typedef struct bt_probing {
    uint64_t seed;
    uint64_t probes; /* 0 for no limit */
    uint64_t tries;  /* roughly, of all the probes together; 0 for no limit */
    bt_reserved reserved[3];
} bt_probing;

/* `probing` may be NULL. BT_OUT_OF_TIME only if no probe ended in time. */
bt_status bt_problem_estimate(const bt_problem *problem, const bt_probing *probing, bt_run *run,
                              bt_estimate *estimate, bt_error *error);

BT_END_API

#endif
