/*
 * A visitor that reports the solutions of the wanted costs one by one, and
 * skips each subtree that a bound or the memo shows to have none. Without
 * costs, that leaves it the dead ends to skip.
 */
#ifndef BT_SEARCH_BRANCH_AND_BOUND_H
#define BT_SEARCH_BRANCH_AND_BOUND_H

#include "search/bounding_visitor.h"

/* Wants every solution, and defers nothing. */
void bt_bounding_init(bt_bounding *bounding);

/* NULL without memory. */
bt_dfs_visitor *bt_branch_and_bound_new(bt_bounding *bounding);

#endif
