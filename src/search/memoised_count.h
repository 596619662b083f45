/*
 * A visitor that counts solutions, and remembers the count of each subtree by
 * its key. The host's `found` hears of all the solutions under a node that is
 * recalled.
 */
#ifndef BT_SEARCH_MEMOISED_COUNT_H
#define BT_SEARCH_MEMOISED_COUNT_H

#include "search/fast_dfs.h"
#include "search/memo.h"

/* NULL without memory. */
bt_dfs_visitor *bt_memoised_count_new(bt_memo *memo);

/* The same count, but `found` hears only of the solution that has `gap` others before it. The
 * search lowers `gap` by each solution that it passes, and that one too. So `found` must raise it
 * from 0 by the distance to the next one that it wants, or end the search. */
bt_dfs_visitor *bt_memoised_unranking_new(bt_memo *memo, bt_count *gap);

#endif
