/*
 * A problem restricted to the solutions that pass through no subproblem twice,
 * and whose costs lie in a window. It is again a plain problem, with no
 * subproblems, so that any search can run on it. Where the original has
 * subproblems, the restriction has keys, which also fix the further costs.
 */
#ifndef BT_SEARCH_RESTRICTION_H
#define BT_SEARCH_RESTRICTION_H

#include "base/intern.h"
#include "base/memory_budget.h"
#include "search/cost.h"

/* What a cycle does to a search, beside being rejected. One of a single choice is no reason to fail
 * unless it improves the cost. */
typedef enum bt_on_cycle {
    BT_CYCLE_GOES_ON,
    BT_CYCLE_FAILS,
    BT_CYCLE_FAILS_IF_IMPROVING,
} bt_on_cycle;

typedef struct bt_restriction_options {
    bt_cost_window window;
    bool asks_costs;  /* a window implies it */
    bool whole_costs; /* any other is an error */
    bt_on_cycle on_cycle;
    bool seeks_best;    /* cycles that improve the cost matter */
    bool forgets;       /* no state has a key */
    bool cuts_are_safe; /* no cycle can lie behind a subtree that the ceiling cuts off */
    size_t first_level; /* a solution may return to the subproblems before this depth */
    size_t memory;      /* for the paths of all threads */
} bt_restriction_options;

/* It points into itself, so it must stay where it was initialised. */
typedef struct bt_restriction {
    bt_problem problem; /* the original itself, if there is nothing to restrict */
    bt_problem original;
    bt_restriction_options options;
    bt_memory_budget memory;

    atomic_bool met_cycle; /* of more than one choice */
    atomic_bool failed;    /* a cycle has ended the search, with BT_CANCELLED */

    /* The cycle that did so, under BT_CYCLE_FAILS_IF_IMPROVING. Its subproblem is the one entry of
     * `returned_to`. */
    struct bt_improving_cycle {
        bt_choices way;
        size_t start;
        double gain;
        bt_intern_table returned_to;
    } cycle;
    bt_intern_table dead; /* subproblems whose cycles lead to no solution */
} bt_restriction;

/* The options that only keep a search from going round cycles. */
bt_restriction_options bt_restriction_defaults(size_t memory);

void bt_restriction_init(bt_restriction *self, const bt_problem *original,
                         bt_restriction_options options);
void bt_restriction_close(bt_restriction *self);

/* After an improving cycle that has turned out to lead to no solution: lets searches go on past
 * the cycles of its subproblem. */
bt_status bt_restriction_excuse_cycle(bt_restriction *self, bt_error *error);

/* For a state that has no solution under it, given its path. Its subproblem stays closed until one
 * before it on the path is left with a solution. This is the marking of Tarjan's enumeration of
 * cycles (1973), and it makes the time between two solutions polynomial. It needs an open window.
 */
void bt_restriction_block(void *state);

#endif
