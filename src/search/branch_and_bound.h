/*
 * A visitor that reports the solutions of the wanted costs one by one, and
 * skips each subtree that a bound or the memo shows to have none. Without
 * costs, that leaves it the dead ends to skip.
 */
#ifndef BT_SEARCH_BRANCH_AND_BOUND_H
#define BT_SEARCH_BRANCH_AND_BOUND_H

#include "search/cost.h"
#include "search/fast_dfs.h"
#include "search/memo.h"

/* What the visitors of all threads share. */
typedef struct bt_bounding {
    bool asks_costs, asks_bounds;
    bt_cost_window window;
    /* Optional: only solutions that cost less than this are wanted. Without bounds, the host's
     * `found` may then hear of 0 solutions: the memo has one of that cost under the stack. */
    const _Atomic double *best;

    bt_memo *memo;       /* optional */
    bool keys_fix_costs; /* equal keys have equal further costs; if not, only dead ends are kept */
    /* Optional: hears that the state is a dead end which has no key to be remembered by. */
    void (*on_dead_end)(void *state);

    /* For deepening. A subtree whose bound is over the threshold is deferred. A node is speculative
     * if its bound is over what has been proved of the best cost. */
    double threshold, proved;

    /* Each visitor adds to these when it is freed. */
    _Atomic double least_deferred, largest_cost;
    _Atomic uint64_t speculative;
} bt_bounding;

/* Wants every solution, and defers nothing. */
void bt_bounding_init(bt_bounding *bounding);

/* NULL without memory. */
bt_dfs_visitor *bt_branch_and_bound_new(bt_bounding *bounding);

#endif
