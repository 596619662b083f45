/* The constraint solver, which counts or finds the solutions of a residual board on all threads. */
#ifndef BT_QUEENS_CSP_RESTARTS_H
#define BT_QUEENS_CSP_RESTARTS_H

#include "parallel/frontier.h"
#include "queens/csp/residual.h"
#include "queens/symmetry.h"
#include "run/progress.h"
#include "run/radix_select.h"

/* Set the first group of fields. All but the residual board are optional. */
typedef struct bt_csp_solver {
    const bt_residual *residual;
    const bt_group *group; /* only the least solution of each class counts */
    uint64_t seed;
    bool stress_test; /* as for a CSP search */
    /* Keep the solutions, which needs a limit in the settings. Once there is one, stop as at the
     * limit after this many nodes more. */
    bool keeps;
    uint64_t extra_nodes;
    bt_radix_pass *pass; /* is told of every solution */
    /* The units to count, of bt_residual_problem. */
    const bt_frontier *frontier;
    const bt_dispatch *dispatch;
    bt_progress_tracker *progress; /* of the longer call that this search is part of */

    uint16_t *kept; /* for the caller to free(): each solution as the column of each row */
    size_t kept_count, kept_capacity;
    _Atomic uint64_t nodes; /* it only grows, so it can sum up several calls */
} bt_csp_solver;

/* As bt_problem_count, but `total` may be NULL. */
bt_status bt_csp_solve(bt_csp_solver *solver, const bt_settings *settings, bt_count *total,
                       bt_error *error);

#endif
