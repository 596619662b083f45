/* Memoised counting. Each node on the path has the count of what has been searched under it, which
 * moves into its parent's when it is left. The key is asked for again at that point, since rules
 * may by then know that the count is not to be remembered. */
#include "search/memoised_count.h"

#include "search/path_memo.h"
#include "search/unranking.h"

#include <assert.h>
#include <stdlib.h>

typedef struct memoised_count {
    bt_dfs_visitor visitor;
    bt_memo *memo;
    bt_count **counts; /* by depth, plus one: the first stands for the task */
    size_t length, capacity;
    bt_path_memo by_path;
} memoised_count;

static bt_status pass(bt_dfs_visitor *visitor, bt_dfs *dfs, bt_error *error)
{
    memoised_count *self = (memoised_count *)visitor;
    for (; self->length < dfs->stack.depth + 2; self->length++) {
        if (self->length == self->capacity)
            BT_TRY(bt_array_grow((void *)&self->counts, &self->capacity, self->length + 1,
                                 sizeof(bt_count *), error));
        if (!(self->counts[self->length] = bt_count_new_metered(&visitor->bytes)))
            return bt_fail_memory(error);
    }
    assert(bt_count_clipped(self->counts[dfs->stack.depth + 1]) == 0);
    bt_path_memo_begin(&self->by_path, dfs);
    return BT_OK;
}

static bt_status enter(bt_dfs_visitor *visitor, bt_dfs *dfs, bt_error *error)
{
    memoised_count *self = (memoised_count *)visitor;
    bt_key key = {0};
    bool hit = false;
    BT_TRY(pass(visitor, dfs, error));
    BT_TRY(bt_state_key(&dfs->state, &key, error));
    bt_count *own = self->counts[dfs->stack.depth + 1];
    if (key.bytes)
        BT_TRY(bt_memo_lookup(self->memo, key, own, &hit, error));
    if (self->by_path.memo && dfs->host.gap)
        BT_TRY(bt_path_memo_recall(&self->by_path, dfs, own, &hit, error));
    hit = hit && !bt_unranking_wants(dfs, own);
    if (!hit)
        bt_count_set(own, bt_state_solved(&dfs->state));
    uint64_t solutions = bt_count_clipped(own);
    if (solutions && dfs->host.gap)
        BT_TRY(bt_unranking_pass(dfs, own, error));
    else if (solutions && dfs->host.found)
        BT_TRY(dfs->host.found(dfs->host.context, solutions, 0, error));
    return hit ? BT_END : BT_OK;
}

static bt_status leave(bt_dfs_visitor *visitor, bt_dfs *dfs, bool whole, bt_error *error)
{
    memoised_count *self = (memoised_count *)visitor;
    size_t depth = dfs->stack.depth;
    bt_key key = {0};
    assert(depth + 1 < self->length);
    if (whole)
        BT_TRY(bt_state_key(&dfs->state, &key, error));
    if (key.bytes)
        bt_memo_store(self->memo, key, self->counts[depth + 1]);
    if (self->by_path.memo)
        BT_TRY(
            bt_path_memo_leave(&self->by_path, dfs, whole ? self->counts[depth + 1] : NULL, error));
    return bt_count_move(self->counts[depth], self->counts[depth + 1], error);
}

static bt_status collect(bt_dfs_visitor *visitor, bt_count *total, bt_error *error)
{
    return bt_count_move(total, ((memoised_count *)visitor)->counts[0], error);
}

static void free_visitor(bt_dfs_visitor *visitor)
{
    memoised_count *self = (memoised_count *)visitor;
    for (size_t i = 0; i < self->length; i++)
        bt_count_free(self->counts[i]);
    free((void *)self->counts);
    free(self);
}

bt_dfs_visitor *bt_memoised_count_new(bt_memo *memo, bt_memo *by_path)
{
    static const bt_dfs_visitor_methods METHODS = {
        .enter = enter, .pass = pass, .leave = leave, .collect = collect, .free = free_visitor};
    memoised_count *self = malloc(sizeof *self);
    if (self)
        *self =
            (memoised_count){.visitor.methods = &METHODS, .memo = memo, .by_path.memo = by_path};
    return (bt_dfs_visitor *)self;
}
