/* One thread's backtracking search of a residual board. It branches on the row or column with
 * the fewest free squares for the failures that it has caused (Boussemart and others' dom/wdeg),
 * and now and then tries the dual bound on the shallowest node that has not had it.
 *
 * A task is as in search/stack.h, but the signatures play no part: whoever takes one tries the
 * very squares that it names, and branches as they like below them. */
#ifndef BT_QUEENS_CSP_DOMWDEG_H
#define BT_QUEENS_CSP_DOMWDEG_H

#include "base/random.h"
#include "queens/csp/domains.h"
#include "queens/csp/dual_bound.h"
#include "search/failure_weights.h"
#include "search/stack.h"

/* Anything but BT_OK from a callback ends the task. */
typedef struct bt_csp_search_host {
    void *context;
    /* Called many times a millisecond. It may split the stack. */
    bt_status (*poll)(void *context, bt_error *error);
    /* Gets the column of each row. */
    bt_status (*found)(void *context, const uint16_t *columns, bt_error *error);
    bool stress_test; /* for tests: poll and try the bound at every node */
} bt_csp_search_host;

typedef struct bt_csp_search {
    bt_csp_search_host host;
    bt_domains domains;
    bt_stack stack;
    uint16_t *columns;
    uint64_t nodes; /* in all its tasks; the bound's work counts as so many */
    bt_random random;

    /* By line: its failures, and their term of its score. */
    bt_failure_weights weights;
    uint64_t *weight_scores;
    uint64_t *size_scores; /* the other term, by the number of free squares */
    uint32_t *forced;

    bt_dual_bound bound;
    bt_choice *path;
    size_t bounded; /* the nodes above this depth have had the bound */
    uint64_t bound_at, poll_at;
    double bound_interval; /* the search between two bounds, over the work of one */
} bt_csp_search;

/* Close it even if it fails to open. It starts with the failures of `initial_weights`, unless that
 * is NULL.
 */
bt_status bt_csp_search_open(bt_csp_search *search, const bt_residual *residual,
                             const bt_csp_search *initial_weights, bt_csp_search_host host,
                             bt_error *error);
void bt_csp_search_close(bt_csp_search *search);
/* The most that one can take. */
size_t bt_csp_search_bytes(const bt_residual *residual);

/* However it ends, the CSP search is ready for another. */
bt_status bt_csp_search_run(bt_csp_search *search, const bt_task *task, bt_error *error);

#endif
