/* Branch and bound on the linear relaxation, as an engine for work sharing.
 *
 * A node's bound may cut it off, and otherwise fixes the options whose reduced costs are too high.
 * The search then branches on the option to which the relaxation gives most, so its first dive is
 * close to the best. A floor on the cost has a relaxation of its own, with the costs negated.
 *
 * A bound costs as much as many nodes. So nodes fall into classes by how much they still need, and
 * a class gets bounds only while they have lately saved more than they cost. */
#include "cover/branch_and_bound.h"

#include "base/array.h"
#include "cover/costs.h"
#include "cover/memo_policy.h"
#include "cover/relaxation.h"

#include <float.h>
#include <stdlib.h>

enum {
    WORK_PER_POLL = 40000,
    ROUND = 24, /* iterations */
    MOST_ROUNDS = 12,
    FIRST_ROUND = 64, /* of a worker's first bound, which starts from nothing */
    FEWEST_FIRST_ROUNDS = 8,
    MOST_FIRST_ROUNDS = 200,
    FIRST_CREDIT = 10000000,
    LARGE_WORK = 4, /* a subtree of this many bounds' work is always worth one */
};

/* A share this near to 0 or 1 is taken for that. */
static const double WHOLE_SHARE = 0.02;

typedef struct shared_bounding {
    bt_scheduler scheduler;
    bt_cover_search *search;
    bt_cover_best *best; /* under the sink's lock */
    double floor, step;
    _Atomic double ceiling;
    _Atomic double bound; /* of the root */
} shared_bounding;

/* A node that has branched. */
typedef struct open_node {
    size_t depth;
    double bound;
    uint64_t work; /* when it was entered */
    bt_node_class *kind;
} open_node;

typedef struct bounding_worker {
    bt_sharing_worker sharing;
    shared_bounding *shared;
    bt_decisions decisions;
    bt_relaxation below, above;
    bt_node_class classes[BT_NODE_CLASSES];
    open_node *nodes;
    size_t node_count, nodes_capacity;
    bool guided;     /* the shares are those of this node, or of one above that agrees with it */
    bool infeasible; /* an option that must be taken is not live */
    uint64_t reported_work, found;
    bt_choices solution;
} bounding_worker;

static uint64_t work_of(const bounding_worker *self)
{
    return self->decisions.work + self->below.work + self->above.work;
}

static bt_status poll(bounding_worker *self, bt_error *error)
{
    bt_cover_portfolio *portfolio = self->shared->search->portfolio;
    uint64_t work = work_of(self) - self->reported_work, nodes = self->decisions.nodes;
    self->reported_work += work;
    self->decisions.nodes = 0;
    BT_TRY(bt_sharing_poll(&self->sharing, nodes, self->decisions.depth, error));
    return portfolio ? bt_cover_portfolio_poll(portfolio, work, error) : BT_OK;
}

/* --- Solutions --- */

bt_status bt_cover_best_set(bt_cover_best *best, const bt_choice *options, size_t count,
                            double cost, bt_error *error)
{
    bt_choices *kept = &best->options;
    BT_TRY(BT_RESERVE(kept->items, kept->capacity, count + 1, error));
    for (kept->length = 0; kept->length < count; kept->length++)
        kept->items[kept->length] = options[kept->length];
    best->found = true;
    best->cost = cost;
    return BT_OK;
}

/* The highest cost that would still be an improvement. */
static double just_under(double cost, double step)
{
    double lower = cost - (bt_cost_is_whole(step) ? step : 0.99 * step);
    return lower < cost ? lower : cost - bt_cost_max(fabs(cost) * 0x1p-52, DBL_MIN);
}

static void report_best(const shared_bounding *self)
{
    const bt_cover_best *best = self->best;
    bt_progress_tracker *progress = self->search->progress;
    if (best->found)
        progress->best = best->other_cost + best->cost;
    if (best->others_proved)
        progress->bound = best->other_cost + bt_cost_min(bt_cost_max(self->bound, self->floor),
                                                         best->found ? best->cost : INFINITY);
}

/* Needs the lock. BT_LIMIT_REACHED if nothing can be cheaper. */
static bt_status improve(bounding_worker *self, double cost, bt_error *error)
{
    shared_bounding *shared = self->shared;
    if (cost > shared->ceiling)
        return BT_OK;
    BT_TRY(
        bt_cover_best_set(shared->best, self->solution.items, self->solution.length, cost, error));
    shared->ceiling = just_under(cost, shared->step);
    report_best(shared);
    return shared->ceiling < bt_cost_max(shared->floor, shared->bound) ? BT_LIMIT_REACHED : BT_OK;
}

static bt_status accept(bounding_worker *self, bt_error *error)
{
    shared_bounding *shared = self->shared;
    double cost = bt_decisions_cost(&self->decisions);
    bool needs_options = shared->best || shared->search->sink.visit;
    if (cost < shared->floor || cost > shared->ceiling)
        return BT_OK;
    self->found++;
    if (!needs_options && !shared->search->sink.limit)
        return BT_OK;
    BT_TRY(needs_options ? bt_decisions_solution(&self->decisions, &self->solution, error) : BT_OK);
    bt_solution_sink *sink = bt_sharing_lock(&self->sharing);
    bt_status status = shared->best  ? improve(self, cost, error)
                       : sink->visit ? bt_solution_sink_list(sink, self->solution.items,
                                                             self->solution.length, error)
                                     : bt_solution_sink_add(sink, 1, error);
    bt_sharing_unlock(&self->sharing);
    return status;
}

/* --- Bounds --- */

static bt_status fix(void *context, uint32_t option, bool taken, bt_error *error)
{
    bounding_worker *self = context;
    bool live = bt_cover_is_live(&self->decisions.state, option);
    self->infeasible |= taken && !live;
    if (live && taken)
        return bt_decisions_push(&self->decisions, option, true, false, error);
    if (live)
        bt_cover_exclude(&self->decisions.state, option);
    return BT_OK;
}

/* It stops once the bound is over `most`, or rises too slowly to get there. */
static bt_status raise_bound(bounding_worker *self, bt_relaxation *relaxation, double most,
                             bt_error *error)
{
    bool first = !relaxation->work;
    bt_relaxation_load(relaxation);
    for (unsigned round = 0, rounds = first ? MOST_FIRST_ROUNDS : MOST_ROUNDS; round < rounds;
         round++) {
        double before = relaxation->bound;
        if (bt_relaxation_improve(relaxation, first ? FIRST_ROUND : ROUND, most, first) ||
            relaxation->bound > most)
            break;
        double gain = relaxation->bound - before, gap = most - relaxation->bound;
        if (first ? round >= FEWEST_FIRST_ROUNDS && gain > 0 &&
                        gain * 1000 < bt_cost_min(gap, relaxation->weight * 10)
                  : gain * 2 * (rounds - round) < gap)
            break;
        BT_TRY(first || relaxation->entry_count > WORK_PER_POLL ? poll(self, error) : BT_OK);
    }
    return BT_OK;
}

/* `limit` is on the whole cost, times the relaxation's sign. */
static bt_status apply_bound(bounding_worker *self, bt_relaxation *relaxation, double limit,
                             double *bound, bt_error *error)
{
    double so_far = relaxation->sign * bt_decisions_cost(&self->decisions), most = limit - so_far;
    BT_TRY(raise_bound(self, relaxation, most, error));
    *bound = so_far + relaxation->bound;
    self->infeasible = relaxation->bound > most;
    return self->infeasible ? BT_OK : bt_relaxation_fix_options(relaxation, most, fix, self, error);
}

static void note_root_bound(bounding_worker *self, double bound)
{
    shared_bounding *shared = self->shared;
    double whole = fabs(bound) < BT_COST_EXACT_MAX ? (double)(int64_t)bound : bound;
    bt_sharing_lock(&self->sharing);
    shared->bound =
        shared->step > 0 && bt_cost_is_whole(shared->step) ? whole + (whole < bound) : bound;
    report_best(shared);
    bt_sharing_unlock(&self->sharing);
}

static bt_status bound_node(bounding_worker *self, open_node *node, bt_error *error)
{
    shared_bounding *shared = self->shared;
    bool is_root = !self->decisions.depth;
    double bound;
    if (shared->ceiling < INFINITY) {
        BT_TRY(apply_bound(self, &self->below, shared->ceiling, &bound, error));
        node->bound = bt_cost_max(node->bound, bound);
        self->guided = true;
    }
    if (is_root && shared->best)
        note_root_bound(self, node->bound);
    if (shared->floor > -INFINITY && !self->infeasible) {
        BT_TRY(apply_bound(self, &self->above, -shared->floor, &bound, error));
        self->guided = true;
    }
    int64_t cost = (int64_t)(work_of(self) - node->work);
    bt_node_class *kind = node->kind;
    kind->credit += (self->infeasible ? kind->work : kind->work / LARGE_WORK) - cost;
    kind->credit = kind->credit < FIRST_CREDIT + 4 * cost ? kind->credit : FIRST_CREDIT + 4 * cost;
    return BT_OK;
}

/* --- Branching --- */

/* Towards a floor that is out of reach so far, the dearest options go first. */
static const double *guiding_shares(const bounding_worker *self)
{
    const shared_bounding *shared = self->shared;
    bool is_under = self->node_count && self->nodes[self->node_count - 1].bound < shared->floor;
    return is_under ? self->above.shares : self->below.shares;
}

static bool is_fraction(double share)
{
    return share > WHOLE_SHARE && share < 1 - WHOLE_SHARE;
}

/* Of the uncovered items that the relaxation splits between options, the one with the best score.
 */
static uint32_t pick_split_item(bounding_worker *self, const double *shares, uint32_t otherwise)
{
    const bt_cover_state *state = &self->decisions.state;
    const bt_cover_index *index = state->index;
    uint32_t best = otherwise, option;
    float least = INFINITY;
    for (size_t place = 0;
         (option = bt_cover_next_option(state, BT_NO_ITEM, &place)) != BT_NO_OPTION;)
        for (size_t at = index->primary_starts[option];
             at < index->primary_starts[option + 1] && is_fraction(shares[option]); at++) {
            uint32_t item = index->primaries[at];
            if (bt_cover_need(state, item) && bt_decisions_score(&self->decisions, item) < least)
                least = bt_decisions_score(&self->decisions, best = item);
        }
    self->decisions.work += 4 * (state->usable - state->trail_length);
    return best;
}

/* Where every item is covered, any option will do, and looking at them all would be quadratic. */
static uint32_t pick_option(const bounding_worker *self, const double *shares, uint32_t item,
                            bool fractions_first)
{
    uint32_t best = BT_NO_OPTION, option;
    double most = -INFINITY;
    for (size_t place = 0;
         (option = bt_cover_next_option(&self->decisions.state, item, &place)) != BT_NO_OPTION;) {
        double merit = shares[option] + (fractions_first && is_fraction(shares[option]));
        best = merit > most || best == BT_NO_OPTION ? option : best;
        most = bt_cost_max(most, merit);
        if (item == BT_NO_ITEM && !fractions_first)
            break;
    }
    return best;
}

static bt_status branch(bounding_worker *self, open_node node, uint32_t item, bool bounded,
                        bt_error *error)
{
    bt_decisions *decisions = &self->decisions;
    node.depth = decisions->depth;
    BT_TRY(BT_RESERVE(self->nodes, self->nodes_capacity, self->node_count + 1, error));
    self->nodes[self->node_count++] = node;
    const double *shares = guiding_shares(self);
    if (item != BT_NO_ITEM)
        item = bounded ? pick_split_item(self, shares, item) : item;
    uint32_t option = pick_option(self, shares, item, bounded);
    self->guided &= !is_fraction(shares[option]) && (item == BT_NO_ITEM || shares[option] > 0.5);
    return bt_decisions_push(decisions, option, item != BT_NO_ITEM || shares[option] > 0.5, true,
                             error);
}

/* --- The search --- */

static bool wants_bound(bounding_worker *self, bt_node_class *kind)
{
    if (self->shared->search->method.engine == BT_COVER_LISTS || self->guided)
        return false;
    if (kind->credit <= 0)
        kind->credit += 1 + kind->work / LARGE_WORK / 8;
    return kind->credit > 0;
}

static bool is_leaf(const bounding_worker *self)
{
    return self->decisions.state.trail_length == self->decisions.state.usable;
}

/* Branches, or clears `alive` if there is nothing below the node. */
static bt_status enter(bounding_worker *self, bool *alive, bt_error *error)
{
    bt_decisions *decisions = &self->decisions;
    open_node node = {.bound =
                          self->node_count ? self->nodes[self->node_count - 1].bound : -INFINITY,
                      .work = work_of(self)};
    uint32_t item;
    if (!(*alive = node.bound <= self->shared->ceiling))
        return BT_OK;
    BT_TRY(bt_decisions_propagate(decisions, &item, alive, error));
    node.kind = &self->classes[decisions->state.needs % BT_NODE_CLASSES];
    bool bounded = *alive && !is_leaf(self) && wants_bound(self, node.kind);
    if (bounded) {
        BT_TRY(bound_node(self, &node, error));
        if (!(*alive = !self->infeasible))
            return BT_OK;
        BT_TRY(bt_decisions_propagate(decisions, &item, alive, error));
    }
    if (*alive && is_leaf(self)) {
        *alive = false;
        return accept(self, error);
    }
    return *alive ? branch(self, node, item, bounded, error) : BT_OK;
}

static bool backtrack(bounding_worker *self)
{
    bool goes_on = bt_decisions_backtrack(&self->decisions);
    size_t depth = goes_on ? self->decisions.depth : 0;
    for (; self->node_count && self->nodes[self->node_count - 1].depth >= depth;
         self->node_count--) {
        const open_node *left = &self->nodes[self->node_count - 1];
        bt_node_class_note(left->kind, work_of(self) - left->work);
    }
    self->guided = self->infeasible = false;
    return goes_on;
}

static bt_status run_task(void *context, const bt_task *task, bt_count *total, bt_error *error)
{
    bounding_worker *self = context;
    size_t trail_length = self->decisions.state.trail_length;
    bool polls_always = self->shared->scheduler.splits_always, alive = true;
    self->found = 0;
    BT_TRY(bt_decisions_replay(&self->decisions, task, error));
    while (alive || backtrack(self)) {
        BT_TRY(enter(self, &alive, error));
        if (polls_always || work_of(self) > self->reported_work + WORK_PER_POLL)
            BT_TRY(poll(self, error));
    }
    bt_decisions_cut(&self->decisions, 0);
    bt_cover_restore(&self->decisions.state, trail_length);
    return bt_count_add_u64(total, self->found, error);
}

static bt_status open_worker(void *context, bt_error *error)
{
    bounding_worker *self = context;
    self->shared = (shared_bounding *)self->sharing.scheduler;
    for (size_t i = 0; i < BT_NODE_CLASSES; i++)
        self->classes[i] = (bt_node_class){.credit = FIRST_CREDIT, .work = FIRST_CREDIT};
    BT_TRY(bt_decisions_open(&self->decisions, self->shared->search->index, error));
    BT_TRY(bt_relaxation_open(&self->below, &self->decisions.state, 1, error));
    return self->shared->floor > -INFINITY
               ? bt_relaxation_open(&self->above, &self->decisions.state, -1, error)
               : BT_OK;
}

static void close_worker(void *context)
{
    bounding_worker *self = context;
    self->sharing.unreported_tries += self->decisions.nodes;
    bt_decisions_close(&self->decisions);
    bt_relaxation_close(&self->below);
    bt_relaxation_close(&self->above);
    free(self->nodes);
    free(self->solution.items);
}

static bt_status split(void *context, bt_task *task, bt_error *error)
{
    return bt_decisions_split(&((bounding_worker *)context)->decisions, task, error);
}

static const bt_sharing_engine ENGINE = {
    .worker_bytes = sizeof(bounding_worker),
    .open = open_worker,
    .close = close_worker,
    .run = run_task,
    .split = split,
    .descend = bt_cover_search_descend,
};

bt_status bt_cover_branch_and_bound(bt_cover_search *search, bt_cost_window window,
                                    bt_cover_best *best, bt_count *total, bt_error *error)
{
    const bt_cover_index *index = search->index;
    shared_bounding self = {.search = search,
                            .best = best,
                            .floor = window.floor,
                            .step = bt_cover_cost_step(index->cover),
                            .ceiling = window.ceiling,
                            .bound = -INFINITY};
    if (best)
        self.ceiling =
            bt_cost_min(window.ceiling, best->found ? just_under(best->cost, self.step)
                                                    : bt_cover_cost_range(index->cover).ceiling);
    size_t each = sizeof(bounding_worker) + bt_decisions_bytes(index) +
                  sizeof(open_node) * index->options +
                  (window.floor > -INFINITY ? 2 : 1) * bt_relaxation_bytes(index),
           taken;
    bt_cover_search_init_scheduler(search, &ENGINE, &self.scheduler);
    BT_TRY(bt_cover_search_reserve(search, &self.scheduler, each, &taken, error));
    bt_status status = bt_scheduler_run(&self.scheduler, total, error);
    bt_memory_budget_return(search->memory, taken);
    return best && status == BT_LIMIT_REACHED ? BT_OK : status;
}
