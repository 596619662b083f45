/*
 * The two ways to sample a problem. Which is taken depends on the question
 * alone, never on the memory, since they rank the solutions differently.
 *
 * With keys, a count fills the memo. Each thread then takes a range of the
 * draws, and makes one search in lexicographic order that passes over every
 * subtree whose count is known and that holds none of them. A second memo has
 * the largest subtrees by their paths, in case they have no keys. What both lack is counted on the
 * way, once for all the draws of the range.
 */
#include "problem/sampling.h"

#include "problem/counting.h"
#include "problem/enumeration.h"
#include "run/parallel_for.h"
#include "run/radix_select.h"
#include "search/memoised_count.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Fewer draws than this are not worth a thread. */
enum { DRAWS_PER_RANGE = 8 };

typedef struct space_sampler {
    bt_query *query;
    const bt_search_space *space;
    bt_count *total;
    bt_cost_tally *cheapest; /* only where the memo holds the best costs with their counts */

    /* Of one batch. */
    bt_draw_batch *batch;
    size_t ranges;
    bt_memory_budget stacks, solutions;
    _Atomic size_t filled;
} space_sampler;

/* One thread's search for a range of the draws. */
typedef struct descent {
    space_sampler *shared;
    const bt_worker *worker;
    bt_draw *next, *end;
    bt_count *gap; /* the next draw's rank, less the solutions that have been passed */
    bt_dfs dfs;
    uint64_t tries_at_poll;
} descent;

/* --- Solutions of the graph --- */

/* The graph has costs only if the question is about them, and it trusts the subproblems. */
static bt_status replay(bt_state *state, bt_draw *draw, bt_choices *scratch, bt_error *error)
{
    const bt_choices *path = &draw->solution;
    for (size_t depth = 0; depth < path->length; depth++)
        BT_TRY(bt_state_replay(state, path->items[depth], depth, scratch, error));
    if (!bt_state_solved(state))
        return bt_problem_fail_subproblem(
            &state->problem, "one state of a subproblem has a solution that another of it lacks",
            error);
    BT_TRY(bt_state_own_cost(state, &draw->cost, error));
    for (size_t depth = path->length; depth--;)
        bt_state_undo(state, path->items[depth]);
    return BT_OK;
}

static bt_status confirm(const descent *self, bt_draw *first, bt_error *error)
{
    bt_state state;
    bt_choices scratch = {0};
    bt_status status = bt_state_open(&state, self->shared->query->problem, error);
    for (bt_draw *draw = first; draw < self->end && status == BT_OK; draw++)
        status =
            bt_worker_stopped(self->worker) ? BT_CANCELLED : replay(&state, draw, &scratch, error);
    bt_state_close(&state);
    free(scratch.items);
    return status;
}

/* --- One range of draws --- */

static bt_status copy_path(descent *self, bt_draw *draw, bt_error *error)
{
    const bt_choices *path = &self->dfs.path;
    bt_choices *to = &draw->solution;
    BT_TRY(BT_RESERVE(to->items, to->capacity, path->length + 1, error));
    if (self->shared->batch->count > 1 &&
        !bt_memory_budget_take(&self->shared->solutions, to->capacity * sizeof *to->items))
        return bt_fail_depth(error, path->length);
    to->length = path->length;
    memcpy(to->items, path->items, path->length * sizeof *to->items);
    self->shared->filled++;
    return BT_OK;
}

/* Several draws may have the same rank. */
static bt_status take_solution(void *context, uint64_t solutions, double cost, bt_error *error)
{
    assert(solutions == 1);
    (void)solutions;
    descent *self = context;
    const bt_count *rank = &self->next->rank;
    BT_TRY(bt_dfs_find_path(&self->dfs, error));
    BT_TRY(bt_state_own_cost(&self->dfs.state, &cost, error));
    for (; self->next < self->end && !bt_count_compare(&self->next->rank, rank); self->next++) {
        self->next->cost = cost;
        BT_TRY(copy_path(self, self->next, error));
    }
    if (self->next == self->end)
        return BT_LIMIT_REACHED;
    BT_TRY(bt_count_add(self->gap, &self->next->rank, error));
    bt_count_subtract(self->gap, rank);
    return BT_OK;
}

static bt_status poll(void *context, bt_error *error)
{
    (void)error;
    descent *self = context;
    self->shared->query->progress.done += self->dfs.tries - self->tries_at_poll;
    self->tries_at_poll = self->dfs.tries;
    return bt_worker_stopped(self->worker) ? BT_CANCELLED : BT_OK;
}

static bt_status fail_counts(const bt_problem *problem, bt_error *error)
{
    if (problem->subproblem)
        return bt_problem_fail_subproblem(
            problem, "two states of a subproblem have different numbers of solutions", error);
    return bt_fail(error, BT_BAD_INPUT,
                   "two states with the same key have different numbers of solutions; a key must "
                   "hold all that decides that number");
}

static bt_status descend(descent *self, bt_error *error)
{
    static const atomic_bool NEVER = false;
    const bt_search_space *space = self->shared->space;
    BT_TRY(bt_count_add(self->gap, &self->next->rank, error));
    bt_dfs_host host = {
        .context = self,
        .memory = &self->shared->stacks,
        .poll = poll,
        .stop = &self->worker->stop->requested,
        .wanted = &NEVER,
        .found = take_solution,
        .visitor = self->shared->cheapest
                       ? bt_count_by_cost_new(self->shared->cheapest)
                       : bt_memoised_count_new(space->memo, self->shared->query->counts_by_path),
        .least_effort = bt_memo_least_effort(space->memo),
        .nodes_per_poll = self->shared->query->progress.settings.on_caller ? 64 : 0,
        .sorts = true,
        .gap = self->gap};
    if (!host.visitor)
        return bt_fail_memory(error);
    BT_TRY(bt_dfs_open(&self->dfs, space->problem, host, error));
    bt_status status = bt_dfs_run(&self->dfs, &(bt_task){0}, self->gap, error);
    if (status == BT_OK)
        return fail_counts(self->shared->query->problem, error);
    if (status != BT_LIMIT_REACHED)
        return status;
    bt_dfs_unwind(&self->dfs);
    return BT_OK;
}

static bt_status fill_range(void *context, uint64_t range, const bt_worker *worker, bt_error *error)
{
    space_sampler *shared = context;
    const bt_draw_batch *batch = shared->batch;
    bt_draw *first = batch->draws + range * batch->count / shared->ranges;
    descent self = {.shared = shared,
                    .worker = worker,
                    .next = first,
                    .end = batch->draws + (range + 1) * batch->count / shared->ranges,
                    .gap = bt_count_new()};
    bt_status status = self.gap ? descend(&self, error) : bt_fail_memory(error);
    bt_settings_add_nodes(&shared->query->progress.settings, self.dfs.nodes);
    bt_memory_budget_return(&shared->stacks, self.dfs.bytes);
    bt_dfs_close(&self.dfs);
    bt_count_free(self.gap);
    return status == BT_OK && !shared->space->restriction ? confirm(&self, first, error) : status;
}

/* --- By counts --- */

static double share_done(void *context, uint64_t tries)
{
    (void)tries;
    const space_sampler *self = context;
    return (double)self->filled / (double)self->batch->count;
}

static bt_status fill(void *context, bt_draw_batch *batch, bt_error *error)
{
    space_sampler *self = context;
    bt_progress_tracker *progress = &self->query->progress;
    BT_TRY(bt_draw_batch_rank(batch, self->total, self->query->request->seed, error));
    self->batch = batch;
    self->ranges = bt_min(progress->settings.threads, 1 + batch->count / DRAWS_PER_RANGE);
    self->stacks.left = self->space->memory;
    self->solutions.left = self->query->sample_memory / 2;
    self->filled = 0;
    progress->find_share = share_done;
    progress->context = self;
    bt_status status = bt_parallel_for(progress, self->ranges, fill_range, self, error);
    progress->find_share = NULL;
    progress->context = NULL;
    BT_TRY(bt_problem_fault(self->query->problem, error));
    return status;
}

/* A cycle that ends the count is for another method to deal with. That is too late once samples
 * have been given out. */
static bt_status sample_counted(space_sampler *self, bt_error *error)
{
    bt_query *query = self->query;
    const bt_sample_request *request = query->request;
    BT_TRY((self->cheapest ? bt_query_count_cheapest : bt_query_count)(query, self->space, error));
    if (!(query->has_solutions = bt_count_clipped(self->total)))
        return BT_OK;
    if (self->cheapest)
        self->cheapest->least = bt_histogram_cost(&query->by_cost, 0);
    if (self->space->restriction)
        self->space->restriction->options.on_cycle = BT_CYCLE_GOES_ON;
    bt_sampler sampler = {.context = self,
                          .fill = fill,
                          .draw_bytes = self->total->length * sizeof *self->total->limbs,
                          .memory = query->sample_memory / 4,
                          .shrinks = true};
    return bt_sampler_run(&sampler, request->samples, &query->progress.settings, request->visit,
                          request->context, error);
}

static bt_status sample_by_counts(bt_query *query, const bt_search_space *space,
                                  bt_cost_tally *cheapest, bt_error *error)
{
    assert(space->memo && !query->total);
    space_sampler self = {.query = query,
                          .space = space,
                          .total = query->total = bt_count_new(),
                          .cheapest = cheapest};
    query->counts_by_path = bt_memo_new(query->sample_memory / 4, query->progress.settings.threads);
    bt_status status =
        self.total && query->counts_by_path ? sample_counted(&self, error) : bt_fail_memory(error);
    bt_memo_free(query->counts_by_path);
    query->counts_by_path = NULL;
    bt_count_free(self.total);
    query->total = NULL;
    return status;
}

bt_status bt_query_sample_by_counts(bt_query *query, const bt_search_space *space, bt_error *error)
{
    return sample_by_counts(query, space, NULL, error);
}

bt_status bt_query_sample_cheapest(bt_query *query, const bt_search_space *space, bt_error *error)
{
    bt_cost_tally tally = {
        .memo = space->memo, .cheapest_only = true, .lock = PTHREAD_MUTEX_INITIALIZER};
    bt_status status = sample_by_counts(query, space, &tally, error);
    bt_histogram_close(&tally.total);
    pthread_mutex_destroy(&tally.lock);
    return status;
}

/* --- By listing --- */

static bt_status search_for_pass(void *context, bt_radix_pass *pass, bt_error *error)
{
    const space_sampler *self = context;
    self->query->progress.done = 0;
    self->query->pass = pass;
    bt_status status = bt_query_enumerate(self->query, self->space, error);
    self->query->pass = NULL;
    self->query->has_solutions |= status == BT_LIMIT_REACHED;
    return status;
}

bt_status bt_query_sample_by_listing(bt_query *query, const bt_search_space *space, bt_error *error)
{
    space_sampler self = {.query = query, .space = space};
    bt_radix_source source = {
        .context = &self, .search = search_for_pass, .memory = query->sample_memory};
    bt_status status =
        bt_radix_select_sample(&source, query->request, &query->progress.settings, error);
    query->has_solutions |= status == BT_OK;
    return status == BT_END ? BT_OK : status;
}
