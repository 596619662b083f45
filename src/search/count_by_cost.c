/* Counting by cost, with memoisation. It is memoised_count.c with a histogram in place of each
 * count. One that is recalled is shifted by the difference in the costs so far. */
#include "search/count_by_cost.h"

#include "search/cost.h"
#include "search/unranking.h"

#include <assert.h>
#include <stdlib.h>

typedef struct count_by_cost {
    bt_dfs_visitor visitor;
    bt_cost_tally *tally;
    bt_histogram *histograms; /* by depth, plus one: the first stands for the task */
    size_t length, capacity;
} count_by_cost;

typedef struct recall {
    bt_histogram *into;
    double cost;
} recall;

static bt_status pass(bt_dfs_visitor *visitor, bt_dfs *dfs, bt_error *error)
{
    count_by_cost *self = (count_by_cost *)visitor;
    BT_TRY(BT_RESERVE(self->histograms, self->capacity, dfs->stack.depth + 2, error));
    for (; self->length < dfs->stack.depth + 2; visitor->bytes += sizeof(bt_histogram))
        self->histograms[self->length++] = (bt_histogram){0};
    assert(!self->histograms[dfs->stack.depth + 1].words);
    return BT_OK;
}

static bt_status add_recalled(void *context, bt_memo_value value, bt_error *error)
{
    const recall *self = context;
    return bt_histogram_add_value(self->into, self->cost, value, error);
}

/* The key comes last, since it lasts only until the next call of the rules. */
static bt_status identify(const count_by_cost *self, const bt_state *state, double *cost,
                          bt_key *key, bt_error *error)
{
    *key = (bt_key){0};
    if (!self->tally->memo)
        return BT_OK;
    BT_TRY(bt_state_cost(state, cost, error));
    return bt_state_key(state, key, error);
}

/* Only for unranking: whether a node's histogram has some of the cheapest solutions, and how many.
 */
static bool has_ranked(const count_by_cost *self, const bt_dfs *dfs, const bt_histogram *own,
                       bt_count *solutions)
{
    if (!dfs->host.gap || !own->rows || bt_histogram_cost(own, 0) != self->tally->least)
        return false;
    *solutions = bt_histogram_count(own, 0);
    return true;
}

static bt_status enter(bt_dfs_visitor *visitor, bt_dfs *dfs, bt_error *error)
{
    count_by_cost *self = (count_by_cost *)visitor;
    bt_key key;
    bt_count ranked;
    bool hit = false;
    BT_TRY(pass(visitor, dfs, error));
    recall own = {.into = &self->histograms[dfs->stack.depth + 1]};
    BT_TRY(identify(self, &dfs->state, &own.cost, &key, error));
    if (key.bytes)
        BT_TRY(bt_memo_read(self->tally->memo, key, add_recalled, &own, &hit, error));
    if (has_ranked(self, dfs, own.into, &ranked) && bt_unranking_wants(dfs, &ranked)) {
        bt_histogram_close(own.into);
        hit = false;
    }
    if (!hit && bt_state_solved(&dfs->state)) {
        BT_TRY(bt_state_cost(&dfs->state, &own.cost, error));
        BT_TRY(bt_histogram_add_one(own.into, own.cost, error));
    }
    visitor->bytes += bt_histogram_bytes(own.into);
    if (has_ranked(self, dfs, own.into, &ranked))
        BT_TRY(bt_unranking_pass(dfs, &ranked, error));
    return hit ? BT_END : BT_OK;
}

static bt_status remember(count_by_cost *self, bt_dfs *dfs, bt_histogram *own, bt_error *error)
{
    bt_key key;
    bt_memo_value value;
    double cost = 0;
    BT_TRY(identify(self, &dfs->state, &cost, &key, error));
    if (!key.bytes)
        return BT_OK;
    BT_TRY(bt_histogram_to_value(own, cost, &value, error));
    bt_memo_write(self->tally->memo, key, value);
    return BT_OK;
}

static bt_status merge(const bt_cost_tally *tally, bt_histogram *into, bt_histogram *from,
                       bt_error *error)
{
    BT_TRY(bt_histogram_move(into, from, error));
    if (tally->cheapest_only)
        bt_histogram_keep_cheapest(into);
    return BT_OK;
}

static bt_status leave(bt_dfs_visitor *visitor, bt_dfs *dfs, bool whole, bt_error *error)
{
    count_by_cost *self = (count_by_cost *)visitor;
    bt_histogram *parent = &self->histograms[dfs->stack.depth], *own = parent + 1;
    visitor->bytes -= bt_histogram_bytes(parent) + bt_histogram_bytes(own);
    if (whole)
        BT_TRY(remember(self, dfs, own, error));
    BT_TRY(merge(self->tally, parent, own, error));
    visitor->bytes += bt_histogram_bytes(parent);
    return BT_OK;
}

/* The visitor is charged for what it adds to the total. */
static bt_status collect(bt_dfs_visitor *visitor, bt_count *total, bt_error *error)
{
    (void)total;
    count_by_cost *self = (count_by_cost *)visitor;
    bt_cost_tally *tally = self->tally;
    visitor->bytes -= bt_histogram_bytes(self->histograms);
    pthread_mutex_lock(&tally->lock);
    size_t before = bt_histogram_bytes(&tally->total);
    bt_status status = merge(tally, &tally->total, self->histograms, error);
    visitor->bytes += bt_max(bt_histogram_bytes(&tally->total), before) - before;
    pthread_mutex_unlock(&tally->lock);
    return status;
}

static void free_visitor(bt_dfs_visitor *visitor)
{
    count_by_cost *self = (count_by_cost *)visitor;
    for (size_t i = 0; i < self->length; i++)
        bt_histogram_close(&self->histograms[i]);
    free(self->histograms);
    free(self);
}

bt_dfs_visitor *bt_count_by_cost_new(bt_cost_tally *tally)
{
    static const bt_dfs_visitor_methods METHODS = {
        .enter = enter, .pass = pass, .leave = leave, .collect = collect, .free = free_visitor};
    count_by_cost *self = malloc(sizeof *self);
    if (self)
        *self = (count_by_cost){.visitor.methods = &METHODS, .tally = tally};
    return (bt_dfs_visitor *)self;
}
