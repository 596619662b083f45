/* The interface of a scheme, which is an algorithm that counts a board together with its
 * numbering of units. A ledger stores the scheme's name, so a scheme's units never change: a new
 * numbering needs a new name.
 *
 * A new scheme defines a bt_queens_scheme in a file of its own, and joins the table in
 * selection.c. */
#ifndef BT_QUEENS_SCHEMES_SCHEME_H
#define BT_QUEENS_SCHEMES_SCHEME_H

#include "estimate/parallel_probes.h"
#include "queens/analysis.h"
#include "queens/gpu/gpu.h"
#include "queens/kernels/kernel.h"
#include "run/sampling.h"
#include "run/units.h"

/* A board that is open for counting. Each scheme puts this first in a struct of its own. */
typedef struct bt_queens_counter {
    const struct bt_queens_scheme *scheme;
    const bt_queens *board;
    bt_queens_options options;
    const bt_kernel *kernel;
    bt_queens_analysis analysis;
    bt_gpus gpus; /* that have a part in it */
    double share; /* of its units, that this process is likely to count */
    char device_engines[2][32];
} bt_queens_counter;

/* How long a count would take. */
typedef struct bt_count_time {
    bt_guess seconds;
    bool extrapolated; /* from another board or another search, so that its error is unknown */
} bt_count_time;

typedef struct bt_queens_scheme {
    const char *name;
    size_t bytes;             /* of its counter */
    bool uses_kernels;        /* and devices */
    bt_gpu_method gpu_method; /* if it does */
    double pilot_share;       /* of an estimate's pilot run, for trying the whole count */

    /* Whether it suits a count that stops at `limit` solutions, or at none for 0. */
    bool (*applies)(const bt_queens_analysis *analysis, uint64_t limit);
    /* The scheme's own fields start as zeros. `close` follows even a failure. */
    bt_status (*open)(bt_queens_counter *counter, const bt_settings *settings, bt_error *error);
    void (*close)(bt_queens_counter *counter);
    /* A scheme of release 1.0.0 has `cost`: roughly the nanoseconds of a count, from the board
     * alone. With 0, no later scheme is tried. */
    bt_status (*cost)(const bt_queens_counter *counter, double *cost, bt_error *error);
    /* A later one has this instead: whether it beats the scheme that 1.0.0 takes, by the board
     * alone. */
    bt_status (*is_faster)(const bt_queens_counter *released, bool *faster, bt_error *error);

    bt_status (*count)(bt_queens_counter *counter, const bt_settings *settings, bt_count *total,
                       bt_error *error);
    /* Only the schemes of release 1.0.0 have it. The counter can then only be freed. */
    bt_status (*sample)(bt_queens_counter *counter, const bt_sample_request *request,
                        const bt_settings *settings, bt_error *error);
    /* For a count that ran out of time after `time->seconds`: replaces that with a forecast. It is
     * for the counter's devices alone, or for the threads if it has none. */
    bt_status (*forecast)(bt_queens_counter *counter, const bt_estimate_budget *budget,
                          bt_count_time *time, bt_error *error);

    /* Describes its units: all the fields of `units` but the scheme and the functions. */
    bt_status (*cut)(bt_queens_counter *counter, uint64_t wanted, bt_run *run, bt_units *units,
                     bt_error *error);
    /* As the `count` of bt_units, after `cut`. */
    bt_status (*count_units)(bt_queens_counter *counter, size_t engine, const bt_dispatch *dispatch,
                             const bt_settings *settings, bt_count *sum, bt_error *error);
} bt_queens_scheme;

/* Whether kernels have any work in its count, on CPUs or on devices. */
static inline bool bt_queens_counter_uses_kernels(const bt_queens_counter *counter)
{
    return counter->scheme->uses_kernels && !counter->analysis.infeasible;
}

/* Folds the board and its symmetries into a fingerprint, whatever form the board was written in. */
void bt_queens_counter_digest(const bt_queens_counter *counter, bt_fingerprint *print);

#endif
