/* Each thread counts into rows of its own, and adds them to the shared ones after each task. A node
 * that only leads to a task is counted by the task that entered it. */
#include "search/count_by_depth.h"

#include <gmp.h>
#include <stdlib.h>

typedef struct count_by_depth {
    bt_dfs_visitor visitor;
    bt_depth_tally *tally;
    bt_depth_row *rows;
    size_t length, capacity;
} count_by_depth;

static bt_status pass(bt_dfs_visitor *visitor, bt_dfs *dfs, bt_error *error)
{
    count_by_depth *self = (count_by_depth *)visitor;
    if (dfs->stack.depth < self->length)
        return BT_OK;
    assert(dfs->stack.depth == self->length);
    BT_TRY(BT_RESERVE(self->rows, self->capacity, self->length + 1, error));
    self->rows[self->length++] = (bt_depth_row){0};
    visitor->bytes = 2 * self->capacity * sizeof *self->rows; /* with the shared rows */
    return BT_OK;
}

static bt_status enter(bt_dfs_visitor *visitor, bt_dfs *dfs, bt_error *error)
{
    count_by_depth *self = (count_by_depth *)visitor;
    BT_TRY(pass(visitor, dfs, error));
    bt_depth_row *row = &self->rows[dfs->stack.depth];
    row->nodes[1] += !++row->nodes[0];
    if (bt_state_solved(&dfs->state))
        row->solutions[1] += !++row->solutions[0];
    return dfs->stack.depth < self->tally->last_depth ? BT_OK : BT_END;
}

static bt_status leave(bt_dfs_visitor *visitor, bt_dfs *dfs, bool whole, bt_error *error)
{
    (void)visitor, (void)dfs, (void)whole, (void)error;
    return BT_OK;
}

static bt_status add_rows(bt_depth_tally *tally, const count_by_depth *own, bt_error *error)
{
    BT_TRY(BT_RESERVE(tally->rows, tally->capacity, own->length, error));
    for (size_t depth = 0; depth < own->length; depth++) {
        bt_depth_row *sum = &tally->rows[depth];
        if (depth == tally->length)
            tally->rows[tally->length++] = (bt_depth_row){0};
        mpn_add_n(sum->nodes, sum->nodes, own->rows[depth].nodes, BT_DEPTH_LIMBS);
        mpn_add_n(sum->solutions, sum->solutions, own->rows[depth].solutions, BT_DEPTH_LIMBS);
    }
    return BT_OK;
}

static bt_status collect(bt_dfs_visitor *visitor, bt_count *total, bt_error *error)
{
    (void)total;
    count_by_depth *self = (count_by_depth *)visitor;
    pthread_mutex_lock(&self->tally->lock);
    bt_status status = add_rows(self->tally, self, error);
    pthread_mutex_unlock(&self->tally->lock);
    self->length = 0;
    return status;
}

static void free_visitor(bt_dfs_visitor *visitor)
{
    free(((count_by_depth *)visitor)->rows);
    free(visitor);
}

bt_dfs_visitor *bt_count_by_depth_new(bt_depth_tally *tally)
{
    static const bt_dfs_visitor_methods METHODS = {
        .enter = enter, .pass = pass, .leave = leave, .collect = collect, .free = free_visitor};
    count_by_depth *self = malloc(sizeof *self);
    if (self)
        *self = (count_by_depth){.visitor.methods = &METHODS, .tally = tally};
    return (bt_dfs_visitor *)self;
}
