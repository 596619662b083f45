/*
 * A visitor that counts solutions, and remembers the count of each subtree by
 * its key. The host's `found` hears of all the solutions under a node that is
 * recalled.
 */
#ifndef BT_SEARCH_MEMOISED_COUNT_H
#define BT_SEARCH_MEMOISED_COUNT_H

#include "search/fast_dfs.h"
#include "search/memo.h"

/* NULL without memory. `by_path` is optional, and is as in search/path_memo.h. It is read only for
 * unranking. */
bt_dfs_visitor *bt_memoised_count_new(bt_memo *memo, bt_memo *by_path);

#endif
