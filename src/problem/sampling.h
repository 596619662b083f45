/* Draws the query's samples from a search space. Each gives BT_OK if there is no solution. */
#ifndef BT_PROBLEM_SAMPLING_H
#define BT_PROBLEM_SAMPLING_H

#include "problem/query.h"

/* For a space that has keys, and whose rules keep to the query's window. The second draws only
 * from the solutions of the best cost, which it finds as it counts. */
bt_query_step bt_query_sample_by_counts, bt_query_sample_cheapest;

/* For one whose solutions are met one by one. */
bt_query_step bt_query_sample_by_listing;

#endif
