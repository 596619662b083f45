/*
 * The counts of the largest subtrees, by the choices that lead to them. They
 * let a later search pass over subtrees that have no key, as among cycles.
 */
#ifndef BT_SEARCH_PATH_MEMO_H
#define BT_SEARCH_PATH_MEMO_H

#include "search/fast_dfs.h"
#include "search/memo.h"

enum { BT_PATH_MEMO_DEPTHS = 256 };

/* One thread's use of such a memo. Set the first field, and leave the rest zero. */
typedef struct bt_path_memo {
    bt_memo *memo;
    /* By depth, for the nodes on the path. */
    uint64_t nodes_before[BT_PATH_MEMO_DEPTHS];
    bool is_large[BT_PATH_MEMO_DEPTHS]; /* as far as the memo says */
} bt_path_memo;

/* For each node that is entered or passed. */
static inline void bt_path_memo_begin(bt_path_memo *self, const bt_dfs *dfs)
{
    if (dfs->stack.depth < BT_PATH_MEMO_DEPTHS)
        self->nodes_before[dfs->stack.depth] = dfs->nodes;
}

/* For each node that is entered, or for none. Unless `hit` is set already, it sets it and adds the
 * node's count to `total`, if that is known. */
bt_status bt_path_memo_recall(bt_path_memo *self, bt_dfs *dfs, bt_count *total, bool *hit,
                              bt_error *error);

/* For each node that is left. `count` is NULL unless it is that of the whole subtree. */
bt_status bt_path_memo_leave(bt_path_memo *self, bt_dfs *dfs, const bt_count *count,
                             bt_error *error);

#endif
