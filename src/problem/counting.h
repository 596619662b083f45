/*
 * Counts the solutions of a search space, in all or by cost. Its rules must
 * themselves keep to the query's window.
 */
#ifndef BT_PROBLEM_COUNTING_H
#define BT_PROBLEM_COUNTING_H

#include "problem/query.h"

/* Each sets the query's total or its histogram. The second counts only the solutions of the best
 * cost, in one search. */
bt_query_step bt_query_count, bt_query_count_cheapest;

#endif
