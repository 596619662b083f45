/*
 * Answers a query from the graph of the problem's subproblems, of which it
 * builds what the bounds leave.
 */
#ifndef BT_PROBLEM_BEST_FIRST_H
#define BT_PROBLEM_BEST_FIRST_H

#include "problem/query.h"

/* `gave_up` says that it has failed only because the graph does not fit, before any solution has
 * been listed. The query's incumbent may have improved even so. */
bt_status bt_query_search_best_first(bt_query *query, bool *gave_up, bt_error *error);

/* Whether the graph fits, and has no cycle of several choices within the query's ceiling. */
bt_status bt_query_prove_acyclic(bt_query *query, bool *acyclic, bt_error *error);

#endif
