/*
 * Finds the cheapest solution of a tree that may have no end, by the rules'
 * bounds.
 */
#ifndef BT_PROBLEM_DEEPENING_H
#define BT_PROBLEM_DEEPENING_H

#include "problem/query.h"

/* Plain branch and bound, a slice at a time, which is held back where it seems to be going down an
 * endless branch. It improves the query's incumbent. Start it as zeros. */
typedef struct bt_dive {
    bt_search_slice slice;
    uint64_t nodes;
    double seconds;
    size_t too_many_bytes; /* a path of about this size has run out of memory; 0 if none has */
    double largest_cost;
    double least_deferred; /* since the slice began */
    bool finished;         /* so the incumbent is the best */
} bt_dive;

/* How the search beside a dive is doing. */
typedef struct bt_dive_allowance {
    uint64_t nodes; /* that the dive may have in all */
    double seconds; /* likewise */
    size_t bytes;   /* that a path of that search has needed */
    double proved;  /* no solution is cheaper */
} bt_dive_allowance;

bt_status bt_dive_advance(bt_dive *dive, bt_query *query, const bt_search_space *space,
                          bt_dive_allowance allowance, bt_error *error);
void bt_dive_close(bt_dive *dive);

/* Makes the best solution the query's incumbent. It ends if there is one, and only finitely many
 * states have a bound that is no worse. `largest` is the largest cost that it met. */
bt_status bt_query_deepen(bt_query *query, const bt_search_space *space, double *largest,
                          bt_error *error);

#endif
