/* A memo whose keys are paths. Every node above a large one is large too, so a search need ask only
 * for the children of those that it has found. A large node whose count is unknown, because threads
 * shared it, has an empty value. */
#include "search/path_memo.h"

#include "base/count.h"

/* A subtree is large if it has this many nodes, and this share of those that the thread has
 * entered. So the entries grow only as the logarithm of the tree. */
enum { LEAST_NODES = 1 << 12, SHARE_OF_NODES = 1 << 14 };

typedef struct recall {
    bt_count *total;
    bool *hit;
} recall;

static bt_status find_key(bt_dfs *dfs, bt_key *key, bt_error *error)
{
    BT_TRY(bt_dfs_find_path(dfs, error));
    *key = (bt_key){.bytes = dfs->path.items, .length = dfs->path.length * sizeof(bt_choice)};
    return BT_OK;
}

static bt_status add_recalled(void *context, bt_memo_value value, bt_error *error)
{
    const recall *self = context;
    if (*self->hit || !value.length)
        return BT_OK;
    *self->hit = true;
    return bt_count_add(self->total, &(bt_count){.limbs = value.words, .length = value.length},
                        error);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the reader writes there. */
bt_status bt_path_memo_recall(bt_path_memo *self, bt_dfs *dfs, bt_count *total, bool *hit,
                              bt_error *error)
{
    size_t depth = dfs->stack.depth;
    if (depth >= BT_PATH_MEMO_DEPTHS)
        return BT_OK;
    self->is_large[depth] = false;
    if (depth && !self->is_large[depth - 1])
        return BT_OK;
    bt_key key;
    BT_TRY(find_key(dfs, &key, error));
    return bt_memo_read(self->memo, key, add_recalled, &(recall){total, hit},
                        &self->is_large[depth], error);
}

bt_status bt_path_memo_leave(bt_path_memo *self, bt_dfs *dfs, const bt_count *count,
                             bt_error *error)
{
    size_t depth = dfs->stack.depth;
    if (depth >= BT_PATH_MEMO_DEPTHS ||
        dfs->nodes - self->nodes_before[depth] < LEAST_NODES + dfs->nodes / SHARE_OF_NODES)
        return BT_OK;
    bt_key key;
    BT_TRY(find_key(dfs, &key, error));
    if (count)
        bt_memo_store(self->memo, key, count);
    else
        bt_memo_write(self->memo, key, (bt_memo_value){.words = &(bt_limb){0}});
    return BT_OK;
}
