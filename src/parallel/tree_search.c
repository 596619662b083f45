/* search/fast_dfs.c as an engine for work sharing. The threads share the memo, the incumbent and
 * the limits of a slice. */
#include "parallel/tree_search.h"

#include "base/array.h"
#include "base/hash.h"
#include "base/machine.h"
#include "estimate/live_estimate.h"
#include "search/memoised_count.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_MEMORY = 16 << 10 };

typedef struct shared_search {
    bt_scheduler scheduler;
    bt_tree_search *search;
    bt_memory_budget memory;
    uint64_t last_node;    /* of the slice */
    atomic_bool suspended; /* from then on, tasks go back into the slice */

    bt_live_estimate live_estimate;
    _Atomic double all_tries;   /* as that estimates them */
    _Atomic double next_probes; /* when; infinity for never, and while a thread is probing */
} shared_search;

typedef struct worker {
    bt_sharing_worker sharing;
    shared_search *shared;
    bt_dfs dfs;
    uint64_t tries_at_poll, nodes_at_poll;
    uint64_t *hashes; /* by depth: of the way to the last solution that a pass was told of */
    size_t hash_capacity;
} worker;

/* --- Slices --- */

void bt_search_slice_close(bt_search_slice *slice)
{
    for (size_t i = 0; i < slice->task_count; i++)
        free(slice->tasks[i].items);
    free(slice->tasks);
    *slice = (bt_search_slice){0};
}

/* Takes the task over. */
static bt_status leave_for_later(worker *self, bt_task task, bt_error *error)
{
    bt_search_slice *slice = self->shared->search->slice;
    bt_sharing_lock(&self->sharing);
    bt_status status = BT_RESERVE(slice->tasks, slice->task_capacity, slice->task_count + 1, error);
    if (status == BT_OK)
        slice->tasks[slice->task_count++] = task;
    bt_sharing_unlock(&self->sharing);
    if (status != BT_OK)
        free(task.items);
    return status;
}

static bt_status copy_for_later(worker *self, const bt_task *task, bt_error *error)
{
    bt_task copy = {.length = task->length};
    BT_TRY(bt_array_grow((void *)&copy.items, &copy.capacity, task->length, sizeof *copy.items,
                         error));
    memcpy(copy.items, task->items, task->length * sizeof *task->items);
    return leave_for_later(self, copy, error);
}

/* The lock keeps a task that is suspended again at once from being added meanwhile. */
static bt_status resume(worker *self, bt_error *error)
{
    bt_search_slice *slice = self->shared->search->slice;
    bt_status status = BT_OK;
    bt_sharing_lock(&self->sharing);
    while (status == BT_OK && slice->task_count) {
        status = bt_sharing_donate(&self->sharing, slice->tasks[slice->task_count - 1], error);
        slice->task_count -= status == BT_OK;
    }
    bt_sharing_unlock(&self->sharing);
    return status;
}

static bool has_reached_limit(worker *self)
{
    bt_tree_search *search = self->shared->search;
    bt_search_slice *slice = search->slice;
    const bt_state *state = &self->dfs.state;
    size_t bytes =
        self->dfs.bytes + (state->problem.memory ? state->problem.memory(state->own) : 0);
    for (size_t peak = slice->peak_bytes;
         bytes > peak && !atomic_compare_exchange_weak(&slice->peak_bytes, &peak, bytes);)
        continue;
    return search->nodes >= self->shared->last_node || bytes > slice->most_bytes ||
           (slice->deadline > 0 && bt_machine_seconds() > slice->deadline);
}

static bt_status suspend(worker *self, bt_error *error)
{
    bt_task rest = {0};
    self->shared->suspended = true;
    bt_status status = bt_dfs_suspend(&self->dfs, &rest, error);
    if (status != BT_END) {
        free(rest.items);
        return status;
    }
    BT_TRY(leave_for_later(self, rest, error));
    return BT_END;
}

/* --- Progress --- */

/* The probes borrow the thread's own state, since a second one might be expensive. */
static bt_status improve_estimate(worker *self, bt_error *error)
{
    shared_search *shared = self->shared;
    double due = shared->next_probes, now = isinf(due) ? 0 : bt_machine_seconds();
    if (now < due || !atomic_compare_exchange_strong(&shared->next_probes, &due, INFINITY))
        return BT_OK;
    bt_dfs_unwind(&self->dfs);
    BT_TRY(bt_live_estimate_improve(&shared->live_estimate, &self->dfs.state, self->sharing.stop,
                                    &due, error));
    BT_TRY(bt_dfs_rewind(&self->dfs, error));
    shared->all_tries = bt_magnitude_clipped(shared->live_estimate.tries.mean);
    shared->next_probes = due;
    return BT_OK;
}

static double share_done(void *context, uint64_t tries)
{
    return bt_live_estimate_fraction((double)tries, ((shared_search *)context)->all_tries);
}

static void add_nodes(worker *self)
{
    self->shared->search->nodes += self->dfs.nodes - self->nodes_at_poll;
    self->nodes_at_poll = self->dfs.nodes;
}

static bt_status poll(void *context, bt_error *error)
{
    worker *self = context;
    const bt_dfs *dfs = &self->dfs;
    assert(dfs->tries >= self->tries_at_poll);
    uint64_t tries = dfs->tries - self->tries_at_poll;
    self->tries_at_poll = dfs->tries;
    BT_TRY(bt_sharing_poll(&self->sharing, tries, dfs->stack.depth + dfs->base.length, error));
    if (!self->shared->search->slice)
        return self->sharing.unreported_tries ? BT_OK : improve_estimate(self, error);
    add_nodes(self);
    return self->shared->suspended || has_reached_limit(self) ? suspend(self, error) : BT_OK;
}

/* --- Solutions --- */

static bt_status improve_incumbent(worker *self, bool is_prefix, double cost, bt_error *error)
{
    const bt_tree_search *search = self->shared->search;
    const bt_bounding *bounding = search->bounding;
    BT_TRY(bt_incumbent_offer(search->incumbent, &self->dfs, cost, is_prefix, error));
    if (bounding->best)
        search->progress->best = bt_cost_orient(search->problem, search->incumbent->cost);
    return cost <= bounding->proved || !bounding->best ? BT_LIMIT_REACHED : BT_OK;
}

static bt_status accept(worker *self, bt_solution_sink *sink, uint64_t solutions, double cost,
                        bt_error *error)
{
    const bt_tree_search *search = self->shared->search;
    const bt_choices *path = &self->dfs.path;
    BT_TRY(bt_problem_fault(search->problem, error));
    if (search->incumbent)
        return improve_incumbent(self, !solutions, cost, error);
    if (search->listed_cost)
        *search->listed_cost = bt_cost_orient(search->problem, cost);
    return sink->visit ? bt_solution_sink_list(sink, path->items, path->length, error)
                       : bt_solution_sink_add(sink, solutions, error);
}

/* Only the part of the path that has changed is hashed again. */
static bt_status tell_pass(worker *self, bt_radix_pass *pass, bt_error *error)
{
    const bt_choices *path = &self->dfs.path;
    BT_TRY(BT_RESERVE(self->hashes, self->hash_capacity, path->length + 1, error));
    self->hashes[0] = 0;
    for (size_t i = self->dfs.path_kept; i < path->length; i++)
        self->hashes[i + 1] = bt_hash_word(self->hashes[i] ^ (uint64_t)path->items[i]);
    uint64_t hash = self->hashes[path->length];
    if (!bt_radix_pass_tally(pass, hash, path->length))
        return BT_OK;
    double cost;
    BT_TRY(bt_state_own_cost(&self->dfs.state, &cost, error));
    return bt_radix_pass_keep(pass, hash, path->items, path->length, cost, error);
}

static bool needs_paths(const bt_tree_search *search)
{
    return search->sink.visit || search->incumbent || search->pass;
}

static bt_status found(void *context, uint64_t solutions, double cost, bt_error *error)
{
    worker *self = context;
    if (needs_paths(self->shared->search))
        BT_TRY(bt_dfs_find_path(&self->dfs, error));
    if (self->shared->search->pass)
        return tell_pass(self, self->shared->search->pass, error);
    bt_status status = accept(self, bt_sharing_lock(&self->sharing), solutions, cost, error);
    bt_sharing_unlock(&self->sharing);
    return status;
}

/* --- The engine --- */

static bool has_visitor(const bt_tree_search *search)
{
    return search->counts || search->tally || search->depths || search->bounding;
}

static bt_dfs_visitor *new_visitor(const bt_tree_search *search)
{
    return search->counts     ? bt_memoised_count_new(search->counts, search->counts_by_path)
           : search->tally    ? bt_count_by_cost_new(search->tally)
           : search->depths   ? bt_count_by_depth_new(search->depths)
           : search->bounding ? bt_branch_and_bound_new(search->bounding)
                              : NULL;
}

/* On the caller's thread, nothing but these polls looks at the clock. */
static unsigned nodes_per_poll(const bt_tree_search *search)
{
    if (search->progress->settings.on_caller)
        return 64;
    return !search->slice ? 0 : search->slice->most_nodes >> 16 ? 1024 : 64;
}

static bt_status open_worker(void *context, bt_error *error)
{
    static const atomic_bool NEVER = false;
    worker *self = context;
    shared_search *shared = self->shared = (shared_search *)self->sharing.scheduler;
    const bt_tree_search *search = shared->search;
    const bt_memo *memo = search->tally      ? search->tally->memo
                          : search->bounding ? search->bounding->memo
                                             : search->counts;
    bt_dfs_host host = {
        .context = self,
        .memory = &shared->memory,
        .poll = poll,
        .stop = &self->sharing.stop->requested,
        .wanted = has_visitor(search) && search->indivisible ? &NEVER : self->sharing.wanted,
        .found = needs_paths(search) || search->sink.limit ? found : NULL,
        .visitor = new_visitor(search),
        .least_effort = memo ? bt_memo_least_effort(memo) : NULL,
        .random = search->random,
        .nodes_per_poll = nodes_per_poll(search),
        .prefix = search->prefix,
        .keeps_base = search->frontier != NULL,
    };
    if (has_visitor(search) && !host.visitor)
        return bt_fail_memory(error);
    return bt_dfs_open(&self->dfs, search->problem, host, error);
}

static void close_worker(void *context)
{
    worker *self = context;
    self->sharing.unreported_tries += self->dfs.tries - self->tries_at_poll;
    add_nodes(self);
    bt_dfs_close(&self->dfs);
    free(self->hashes);
}

static bt_status run_task(void *context, const bt_task *task, bt_count *total, bt_error *error)
{
    worker *self = context;
    bt_search_slice *slice = self->shared->search->slice;
    if (slice && !task->length && slice->begun)
        return resume(self, error);
    if (slice && self->shared->suspended)
        return copy_for_later(self, task, error);
    BT_TRY(bt_dfs_run(&self->dfs, task, total, error));
    return bt_problem_fault(self->shared->search->problem, error);
}

static bt_status split(void *context, bt_task *task, bt_error *error)
{
    worker *self = context;
    const atomic_bool *indivisible = self->shared->search->indivisible;
    return indivisible && *indivisible ? BT_OK : bt_dfs_split(&self->dfs, task, error);
}

static const bt_sharing_engine ENGINE = {
    .worker_bytes = sizeof(worker),
    .open = open_worker,
    .close = close_worker,
    .run = run_task,
    .split = split,
    .descend = bt_frontier_descend,
};

/* The estimate is of the whole tree, so it says nothing of a search that skips parts or stops. */
static void init_search(shared_search *self, bt_tree_search *search)
{
    bt_settings settings = search->progress->settings;
    settings.limit = search->sink.limit;
    *self = (shared_search){.search = search, .memory = {search->memory}, .next_probes = INFINITY};
    bt_scheduler_init(&self->scheduler, &ENGINE, &settings);
    self->scheduler.progress = search->progress;
    self->scheduler.most_workers = search->random ? 1 : search->most_workers;
    self->scheduler.least_memory = LEAST_MEMORY;
    self->scheduler.frontier = search->frontier;
    self->scheduler.dispatch = search->dispatch;
    self->scheduler.sink = search->sink;
    if (search->slice)
        self->last_node = search->nodes + search->slice->most_nodes;
    if (settings.report && !has_visitor(search) && !settings.limit && !search->frontier)
        self->next_probes = bt_machine_seconds() + BT_LIVE_ESTIMATE_DELAY;
}

bt_status bt_tree_search_run(bt_tree_search *search, bt_count *total, bt_error *error)
{
    assert(!search->problem->subproblem);
    assert(!(search->counts && needs_paths(search)) && "a memo skips the paths of solutions");
    assert(search->bounding || !(search->slice || search->incumbent));
    shared_search self;
    uint64_t nodes = search->nodes;
    init_search(&self, search);
    search->progress->find_share = share_done;
    search->progress->context = &self;
    bt_status status = bt_scheduler_run(&self.scheduler, total, error);
    search->progress->find_share = NULL;
    search->progress->context = NULL;
    if (search->slice)
        search->slice->begun = true;
    bt_settings_add_nodes(&self.scheduler.settings, search->nodes - nodes);
    bt_status fault = bt_problem_fault(search->problem, error);
    return bt_settings_conclude(&self.scheduler.settings, fault == BT_OK ? status : fault, total);
}
