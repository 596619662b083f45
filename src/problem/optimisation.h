/*
 * Finds the cheapest solution of a search space within the query's window, by
 * depth-first search.
 */
#ifndef BT_PROBLEM_OPTIMISATION_H
#define BT_PROBLEM_OPTIMISATION_H

#include "problem/query.h"

/* Makes it the query's incumbent, if there is any. Where the query is for all of the best
 * solutions, only the incumbent's cost is sure to be set. */
bt_status bt_query_optimise(bt_query *query, const bt_search_space *space, bt_error *error);

#endif
