/* Counts, lists and solves any problem on all threads: search/fast_dfs.c as an engine for work
 * sharing. With costs it is branch and bound, in which the threads share the incumbent's cost. */
#include "base/array.h"
#include "base/machine.h"
#include "estimate/estimate.h"
#include "estimate/live_estimate.h"
#include "parallel/reference_count.h"
#include "parallel/unit_window.h"
#include "parallel/work_sharing.h"
#include "search/fast_dfs.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

enum { LEAST_MEMORY = 16 << 10 };

typedef struct shared_search {
    bt_scheduler scheduler;
    const bt_problem *problem;
    bt_memory_budget memory;
    bt_memo *memo;

    bt_solution *incumbent; /* NULL unless one solution is wanted; guarded by the sink's lock */
    size_t incumbent_capacity;
    const bt_dfs *incumbent_source; /* whose last path that is */
    _Atomic double best;

    bt_live_estimate live_estimate;
    _Atomic double all_tries;   /* as that estimates them */
    _Atomic double next_probes; /* when; infinity for never, and while a thread is probing */
} shared_search;

typedef struct worker {
    bt_sharing_worker sharing;
    shared_search *shared;
    bt_dfs dfs;
    uint64_t tries_at_poll;
} worker;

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

static bt_status poll(void *context, bt_error *error)
{
    worker *self = context;
    const bt_dfs *dfs = &self->dfs;
    assert(dfs->tries >= self->tries_at_poll);
    uint64_t tries = dfs->tries - self->tries_at_poll;
    self->tries_at_poll = dfs->tries;
    BT_TRY(bt_sharing_poll(&self->sharing, tries, dfs->stack.depth + dfs->base.length, error));
    return self->sharing.unreported_tries ? BT_OK : improve_estimate(self, error);
}

/* --- Solutions --- */

/* Only the part of the path that has changed is copied, since a deep search may improve at every
 * step. */
static bt_status update_incumbent(shared_search *self, const bt_dfs *from, double cost,
                                  bt_error *error)
{
    bt_solution *kept = self->incumbent;
    size_t same = self->incumbent_source == from ? from->path_kept : 0;
    self->incumbent_source = self->incumbent_source == from ? NULL : self->incumbent_source;
    if (kept->found && cost >= self->best)
        return BT_OK;
    assert(same <= kept->length && same <= from->path.length);
    BT_TRY(BT_RESERVE(kept->choices, self->incumbent_capacity, from->path.length + 1, error));
    for (size_t i = same; i < from->path.length; i++)
        kept->choices[i] = from->path.items[i];
    *kept = (bt_solution){
        .found = true, .choices = kept->choices, .length = from->path.length, .cost = cost};
    self->incumbent_source = from;
    self->best = cost;
    return BT_OK;
}

static bt_status accept(worker *self, bt_solution_sink *sink, uint64_t solutions, double cost,
                        bt_error *error)
{
    const bt_choices *path = &self->dfs.path;
    BT_TRY(bt_problem_fault(self->shared->problem, error));
    if (self->shared->incumbent && sink->ended == BT_OK)
        BT_TRY(update_incumbent(self->shared, &self->dfs, cost, error));
    return sink->visit ? bt_solution_sink_list(sink, path->items, path->length, error)
                       : bt_solution_sink_add(sink, solutions, error);
}

static bool needs_paths(const shared_search *self)
{
    return self->scheduler.sink.visit || self->incumbent;
}

static bt_status found(void *context, uint64_t solutions, double cost, bt_error *error)
{
    worker *self = context;
    if (needs_paths(self->shared))
        BT_TRY(bt_dfs_find_path(&self->dfs, error));
    bt_status status = accept(self, bt_sharing_lock(&self->sharing), solutions, cost, error);
    bt_sharing_unlock(&self->sharing);
    return status;
}

/* --- The engine --- */

static bt_status open_worker(void *context, bt_error *error)
{
    worker *self = context;
    shared_search *shared = self->shared = (shared_search *)self->sharing.scheduler;
    bt_dfs_host host = {
        .context = self,
        .memory = &shared->memory,
        .poll = poll,
        .stop = &self->sharing.stop->requested,
        .wanted = self->sharing.wanted,
        .found = needs_paths(shared) || shared->scheduler.settings.limit ? found : NULL,
        .memo = shared->memo,
        .best = shared->incumbent && shared->problem->cost ? &shared->best : NULL,
        .keeps_base = shared->scheduler.frontier != NULL,
    };
    return bt_dfs_open(&self->dfs, shared->problem, host, error);
}

static void close_worker(void *context)
{
    worker *self = context;
    self->sharing.unreported_tries += self->dfs.tries - self->tries_at_poll;
    bt_dfs_close(&self->dfs);
}

static bt_status run_task(void *context, const bt_task *task, bt_count *total, bt_error *error)
{
    worker *self = context;
    BT_TRY(bt_dfs_run(&self->dfs, task, total, error));
    return bt_problem_fault(self->shared->problem, error);
}

static bt_status split(void *context, bt_task *task, bt_error *error)
{
    return bt_dfs_split(&((worker *)context)->dfs, task, error);
}

static const bt_sharing_engine ENGINE = {
    .worker_bytes = sizeof(worker),
    .open = open_worker,
    .close = close_worker,
    .run = run_task,
    .split = split,
    .descend = bt_frontier_descend,
};

static void init_search(shared_search *self, const bt_problem *problem, const bt_settings *settings)
{
    *self = (shared_search){.problem = problem, .best = INFINITY, .next_probes = INFINITY};
    bt_scheduler_init(&self->scheduler, &ENGINE, settings);
    self->scheduler.least_memory = LEAST_MEMORY;
    self->scheduler.progress->find_share = share_done;
    self->scheduler.progress->context = self;
    self->memory.left = self->scheduler.progress->settings.memory;
}

/* The estimate is of the whole tree, so it says nothing of a search that skips parts or stops. */
static bt_status search(shared_search *self, bt_count *total, bt_error *error)
{
    assert(!(self->memo && needs_paths(self)) && "a memo skips the paths of solutions");
    const bt_settings *settings = &self->scheduler.settings;
    bool whole = !self->memo && !self->incumbent && !settings->limit && !self->scheduler.frontier;
    if (settings->report && whole)
        self->next_probes = bt_machine_seconds() + BT_LIVE_ESTIMATE_DELAY;
    bt_status status = bt_problem_check(self->problem, error);
    if (status == BT_OK)
        status = bt_scheduler_run(&self->scheduler, total, error);
    bt_status fault = bt_problem_fault(self->problem, error);
    return bt_settings_conclude(settings, fault == BT_OK ? status : fault, total);
}

/* --- The verbs --- */

/* Takes the memo's part out of `memory`. */
static bt_status open_memo(const bt_problem *problem, const bt_settings *settings, size_t *memory,
                           bt_memo **memo, bt_error *error)
{
    size_t all = bt_settings_memory(settings), for_memo = problem->key ? all / 3 * 2 : 0;
    *memory = all - for_memo;
    *memo = problem->key ? bt_memo_new(for_memo, bt_settings_threads(settings)) : NULL;
    return problem->key && !*memo ? bt_fail_memory(error) : BT_OK;
}

/* Each thread needs a stack as deep as the tree. If that is what the memory ran out on, one thread
 * starts again, with all that has been remembered. */
static bt_status count(const bt_problem *problem, const bt_settings *settings, bt_count *total,
                       uint64_t *tries, bt_error *error)
{
    size_t memory;
    bt_memo *memo;
    unsigned threads = bt_settings_threads(settings);
    bt_count_set(total, 0);
    BT_TRY(open_memo(problem, settings, &memory, &memo, error));
    bt_status status = BT_OUT_OF_MEMORY;
    for (; threads && status == BT_OUT_OF_MEMORY; threads = threads > 1) {
        shared_search self;
        init_search(&self, problem, settings);
        self.scheduler.most_workers = threads;
        self.memory.left = memory;
        self.memo = memo;
        status = search(&self, total, error);
        *tries = self.scheduler.progress->done;
    }
    bt_memo_free(memo);
    return status;
}

bt_status bt_problem_count(const bt_problem *problem, bt_run *run, bt_count *total, bt_error *error)
{
    bt_settings settings = bt_run_settings(run);
    uint64_t tries;
    return count(problem, &settings, total, &tries, error);
}

static bt_status count_units(bt_units *units, size_t engine, const bt_dispatch *dispatch,
                             const bt_settings *settings, bt_count *sum, bt_error *error)
{
    const bt_frontier *frontier = (const bt_frontier *)units;
    bt_unit_window window;
    bt_dispatch ordered = bt_unit_window_open(&window, frontier, dispatch);
    bt_settings beside_memo = *settings;
    bt_memo *memo;
    BT_TRY(open_memo(&frontier->problem, settings, &beside_memo.memory, &memo, error));
    shared_search self;
    init_search(&self, &frontier->problem, &beside_memo);
    self.scheduler.frontier = frontier;
    self.scheduler.dispatch = &ordered;
    self.memo = memo;
    bt_status status = engine
                           ? bt_reference_count(frontier, memo, &ordered, &beside_memo, sum, error)
                           : search(&self, sum, error);
    bt_memo_free(memo);
    return status;
}

bt_status bt_problem_units(const bt_problem *problem, uint64_t wanted, bt_run *run,
                           bt_units **units, bt_error *error)
{
    BT_TRY(bt_frontier_new(problem, wanted, true, run, units, error));
    (*units)->engines[0] = "explorer";
    (*units)->engines[1] = "plain";
    (*units)->count = count_units;
    return BT_OK;
}

bt_status bt_problem_list(const bt_problem *problem, bt_run *run, bt_solution_visit *visit,
                          void *context, bt_error *error)
{
    bt_settings settings = bt_run_settings(run);
    shared_search self;
    init_search(&self, problem, &settings);
    self.scheduler.sink.visit = visit;
    self.scheduler.sink.context = context;
    return search(&self, NULL, error);
}

bt_status bt_problem_solve(const bt_problem *problem, bt_run *run, bt_solution *solution,
                           bt_error *error)
{
    bt_settings settings = bt_run_settings(run);
    settings.limit = !problem->cost;
    shared_search self;
    init_search(&self, problem, &settings);
    self.incumbent = solution;
    *solution = (bt_solution){0};
    bt_status status = search(&self, NULL, error);
    if (status == BT_OK || status == BT_LIMIT_REACHED)
        return solution->found ? BT_OK : BT_END;
    return status;
}

static bt_status try_counting(const bt_problem *problem, const bt_settings *settings,
                              bt_pilot_run *pilot, bt_error *error)
{
    pilot->remembers = problem->key;
    return count(problem, settings, pilot->solutions, &pilot->tries, error);
}

bt_status bt_problem_estimate(const bt_problem *problem, const bt_probing *probing, bt_run *run,
                              bt_estimate *estimate, bt_error *error)
{
    return bt_estimate_with(problem, try_counting, probing, run, estimate, error);
}
