/* Depth-first branch and bound, with a memo of bounds.
 *
 * A node's `lower` is the least of the costs of the solutions under it, wanted or not, and of the
 * bounds at which its subtree was cut. So it is a true lower bound whatever the limits were, and it
 * is infinite only at a dead end. The memo keeps it less the cost so far. Where the rules' bounds
 * are not asked for, nothing but the memo cuts, and so every value is exact. */
#include "search/branch_and_bound.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

typedef bt_bounding_visitor branch_and_bound;
typedef bt_bounding_node node;

/* A value in the memo. The second word is left out where no use could find the first too coarse. */
typedef struct remembered {
    double further, measured_at;
} remembered;

void bt_bounding_init(bt_bounding *bounding)
{
    *bounding = (bt_bounding){.window = BT_ANY_COST,
                              .threshold = INFINITY,
                              .proved = -INFINITY,
                              .least_deferred = INFINITY};
}

static bt_status make_room(branch_and_bound *self, size_t depth, bt_error *error)
{
    BT_TRY(BT_RESERVE(self->nodes, self->capacity, depth + 2, error));
    self->visitor.bytes = self->capacity * sizeof(node);
    self->nodes[0] = (node){.bound = -INFINITY, .lower = INFINITY};
    return BT_OK;
}

static bt_status ask_cost(branch_and_bound *self, const bt_dfs *dfs, node *own, bt_error *error)
{
    BT_TRY(bt_state_cost(&dfs->state, &own->cost, error));
    self->largest_cost = bt_cost_max(self->largest_cost, fabs(own->cost));
    return BT_OK;
}

static bt_status offer(branch_and_bound *self, const bt_dfs *dfs, uint64_t solutions, double cost,
                       bt_error *error)
{
    if (!bt_cost_window_has(self->shared->window, cost) ||
        !bt_bounding_improves(self->shared, cost))
        return BT_OK;
    self->solutions += solutions;
    return dfs->host.found ? dfs->host.found(dfs->host.context, solutions, cost, error) : BT_OK;
}

static bt_status read_bound(void *known, bt_memo_value value, bt_error *error)
{
    (void)error;
    assert(value.length == 1 || value.length == 2);
    memcpy(known, value.words, value.length * sizeof(double));
    return BT_OK;
}

static bt_status recall(branch_and_bound *self, bt_dfs *dfs, node *own, bt_error *error)
{
    const bt_bounding *shared = self->shared;
    bt_key key = {0};
    bool hit = false;
    remembered known = {0};
    if (shared->keys_fix_costs)
        BT_TRY(ask_cost(self, dfs, own, error));
    BT_TRY(bt_state_key(&dfs->state, &key, error));
    if (key.bytes)
        BT_TRY(bt_memo_read(shared->memo, key, read_bound, &known, &hit, error));
    double lower = own->cost + known.further;
    if (!hit || bt_cost_is_too_coarse(known.measured_at, bt_cost_max(fabs(own->cost), fabs(lower))))
        return BT_OK;
    if (!bt_bounding_rules_out(self, lower)) {
        if (!shared->best || shared->asks_bounds || lower < shared->window.floor)
            return BT_OK;
        BT_TRY(offer(self, dfs, 0, lower, error));
    }
    own->lower = lower;
    return BT_END;
}

static bt_status take_solution(branch_and_bound *self, bt_dfs *dfs, node *own, bt_error *error)
{
    const bt_bounding *shared = self->shared;
    if (shared->asks_costs && !shared->keys_fix_costs)
        BT_TRY(ask_cost(self, dfs, own, error));
    if (shared->asks_costs)
        BT_TRY(bt_cost_check_bound(&dfs->state.problem, own->cost, own->bound, dfs->stack.depth,
                                   error));
    own->lower = own->cost;
    return offer(self, dfs, 1, own->cost, error);
}

static bt_status pass(bt_dfs_visitor *visitor, bt_dfs *dfs, bt_error *error)
{
    branch_and_bound *self = (branch_and_bound *)visitor;
    node *own;
    double bound = -INFINITY;
    BT_TRY(bt_bounding_begin(self, dfs, &own, error));
    if (self->shared->asks_bounds)
        BT_TRY(bt_state_bound(&dfs->state, &bound, error));
    own->bound = bt_cost_max(own->bound, bound);
    return BT_OK;
}

/* A difference past 2^53 may have been rounded up, which a whole bound could not afford. */
static bt_status remember(const bt_bounding *shared, bt_dfs *dfs, const node *own, bt_error *error)
{
    bt_key key = {0};
    double further = own->lower - own->cost;
    bool dead = own->lower == INFINITY;
    if (!dead && (!shared->keys_fix_costs || further == -INFINITY))
        return BT_OK;
    if (fabs(further) >= BT_COST_EXACT_MAX && bt_cost_is_whole(own->lower) &&
        bt_cost_is_whole(own->cost))
        return BT_OK;
    BT_TRY(bt_state_key(&dfs->state, &key, error));
    bt_limb words[2];
    remembered known = {.further = further, .measured_at = own->cost};
    memcpy(words, &known, sizeof words);
    size_t length = bt_cost_is_too_coarse(own->cost, further) ? 2 : 1;
    if (key.bytes)
        bt_memo_write(shared->memo, key, (bt_memo_value){.words = words, .length = length});
    else if (dead && shared->on_dead_end)
        shared->on_dead_end(dfs->state.own);
    return BT_OK;
}

static bt_status leave(bt_dfs_visitor *visitor, bt_dfs *dfs, bool whole, bt_error *error)
{
    branch_and_bound *self = (branch_and_bound *)visitor;
    node *parent = &self->nodes[dfs->stack.depth], *own = parent + 1;
    parent->lower = bt_cost_min(parent->lower, own->lower);
    assert(self->shared->memo);
    return whole ? remember(self->shared, dfs, own, error) : BT_OK;
}

static bt_status collect(bt_dfs_visitor *visitor, bt_count *total, bt_error *error)
{
    branch_and_bound *self = (branch_and_bound *)visitor;
    uint64_t solutions = self->solutions;
    self->solutions = 0;
    return bt_count_add_u64(total, solutions, error);
}

static void combine(_Atomic double *shared, double own, double (*pick)(double, double))
{
    double seen = *shared;
    while (!atomic_compare_exchange_weak(shared, &seen, pick(seen, own)))
        continue;
}

static void free_visitor(bt_dfs_visitor *visitor)
{
    branch_and_bound *self = (branch_and_bound *)visitor;
    combine(&self->shared->least_deferred, self->least_deferred, bt_cost_min);
    combine(&self->shared->largest_cost, self->largest_cost, bt_cost_max);
    self->shared->speculative += self->speculative;
    free(self->nodes);
    free(self);
}

bt_dfs_visitor *bt_branch_and_bound_new(bt_bounding *bounding)
{
    static const bt_dfs_visitor_methods METHODS = {
        .pass = pass, .leave = leave, .collect = collect, .free = free_visitor};
    assert(!bounding->keys_fix_costs || (bounding->memo && bounding->asks_costs));
    branch_and_bound *self = malloc(sizeof *self);
    if (self)
        *self = (branch_and_bound){.visitor.methods = &METHODS,
                                   .shared = bounding,
                                   .least_deferred = INFINITY,
                                   .open_below = -INFINITY,
                                   .make_room = make_room,
                                   .recall = recall,
                                   .take_solution = take_solution};
    return (bt_dfs_visitor *)self;
}
