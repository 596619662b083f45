/*
 * Finds the solutions of a search space within the query's window, one by one.
 */
#ifndef BT_PROBLEM_ENUMERATION_H
#define BT_PROBLEM_ENUMERATION_H

#include "problem/query.h"

/* Passes them all to the query's sink or its pass, and sets its total if it has one. */
bt_status bt_query_enumerate(bt_query *query, const bt_search_space *space, bt_error *error);

/* Makes the first one the query's incumbent, if there is any. If the query is seeded, it is the
 * first in a random order. */
bt_status bt_query_find_first(bt_query *query, const bt_search_space *space, bt_error *error);

/* The same, for a solution that is known to exist at this cost, after `prefix` if that is given.
 * Sums of the costs may be off by rounding, and no cost is known to be larger than `largest`. */
bt_status bt_query_find_known(bt_query *query, const bt_search_space *space,
                              const bt_choices *prefix, double cost, double largest,
                              bt_error *error);

#endif
