/*
 * Answers a query by depth-first search of the problem's own rules, in any
 * amount of memory.
 */
#ifndef BT_PROBLEM_DEPTH_FIRST_H
#define BT_PROBLEM_DEPTH_FIRST_H

#include "problem/query.h"

/* If `met_cycle` is not NULL, a cycle that would slow the search sets it and gives BT_CANCELLED,
 * before any solution has been listed. */
bt_status bt_query_search_depth_first(bt_query *query, bool *met_cycle, bt_error *error);

/* What a restriction of the query's problem needs, to keep to this window. */
bt_restriction_options bt_query_restriction(const bt_query *query, bt_cost_window window);

#endif
