/* Gives each thread of a scheduler a fast search, and gathers what they find. */
#include "base/array.h"
#include "base/machine.h"
#include "estimate/estimate.h"
#include "estimate/live_estimate.h"
#include "parallel/reference_count.h"
#include "parallel/unit_window.h"
#include "parallel/work_sharing.h"
#include "run/solution_sink.h"
#include "search/fast_dfs.h"

#include <math.h>
#include <stdlib.h>

enum { LEAST_MEMORY = 16 << 10 };

typedef struct expedition {
    const bt_problem *problem;
    bt_settings settings;
    bt_memory_budget memory;
    bt_memo *memo;
    const bt_frontier *frontier;
    const bt_dispatch *dispatch;
    bt_solution *solution;
    size_t solution_capacity;
    const bt_dfs *solution_source; /* whose last path that is */
    _Atomic double best;

    _Atomic uint64_t tries;
    _Atomic double all_tries,
        next_probes; /* estimated; and when, or infinity while a thread is at it */
    bt_live_estimate live_estimate;

    pthread_mutex_t lock; /* guards the solution and the sink */
    bt_solution_sink sink;
} expedition;

typedef struct scout {
    expedition *shared;
    bt_hand *hand;
    bt_dfs dfs;
    uint64_t tries_told;
} scout;

/* --- Progress --- */

/* The probes borrow the thread's own state, since a second one might be dear. */
static bt_status improve_estimate(scout *self, bt_error *error)
{
    expedition *shared = self->shared;
    double due = shared->next_probes, now = isinf(due) ? 0 : bt_machine_seconds();
    if (now < due || !atomic_compare_exchange_strong(&shared->next_probes, &due, INFINITY))
        return BT_OK;
    bt_dfs_unwind(&self->dfs);
    BT_TRY(bt_live_estimate_improve(&shared->live_estimate, &self->dfs.state, self->hand->stop,
                                    &due, error));
    BT_TRY(bt_dfs_rewind(&self->dfs, error));
    shared->all_tries = bt_magnitude_clipped(shared->live_estimate.tries.mean);
    shared->next_probes = due;
    return BT_OK;
}

static void tell_tries(scout *self)
{
    self->shared->tries += self->dfs.tries - self->tries_told;
    self->tries_told = self->dfs.tries;
}

static void report(void *context, const bt_progress *of_the_pool)
{
    expedition *self = context;
    double share = bt_live_estimate_fraction((double)self->tries, self->all_tries);
    bt_progress progress = {self->tries, BT_UNITS_UNKNOWN, share, of_the_pool->seconds};
    self->settings.report(self->settings.report_context, &progress);
}

static bt_status poll(void *context, bt_error *error)
{
    scout *self = context;
    bt_dfs *dfs = &self->dfs;
    bt_task task = {0};
    if (*self->hand->stop)
        return BT_CANCELLED;
    if (bt_hand_is_asked(self->hand, dfs->stack.depth + dfs->base.length))
        BT_TRY(bt_hand_give(self->hand, &task, bt_dfs_split(dfs, &task, error), error));
    if (self->dfs.tries < self->tries_told + 64)
        return BT_OK;
    tell_tries(self);
    return improve_estimate(self, error);
}

/* --- Solutions --- */

/* Only the part of the path that has changed is copied, since a deep search may improve at every
 * step. */
static bt_status keep_solution(expedition *self, const bt_dfs *from, double cost, bt_error *error)
{
    bt_solution *kept = self->solution;
    size_t same = self->solution_source == from ? from->path_kept : 0;
    self->solution_source = self->solution_source == from ? NULL : self->solution_source;
    if (kept->found && cost >= self->best)
        return BT_OK;
    BT_TRY(BT_RESERVE(kept->choices, self->solution_capacity, from->path.length + 1, error));
    for (size_t i = same; i < from->path.length; i++)
        kept->choices[i] = from->path.items[i];
    *kept = (bt_solution){
        .found = true, .choices = kept->choices, .length = from->path.length, .cost = cost};
    self->solution_source = from;
    self->best = cost;
    return BT_OK;
}

/* Needs the lock. */
static bt_status accept(expedition *self, const bt_dfs *from, uint64_t solutions, double cost,
                        bt_error *error)
{
    const bt_choices *path = &from->path;
    BT_TRY(bt_problem_fault(self->problem, error));
    if (self->solution && self->sink.ended == BT_OK)
        BT_TRY(keep_solution(self, from, cost, error));
    return self->sink.visit ? bt_solution_sink_list(&self->sink, path->items, path->length, error)
                            : bt_solution_sink_add(&self->sink, solutions, error);
}

static bt_status found(void *context, uint64_t solutions, double cost, bt_error *error)
{
    scout *self = context;
    expedition *shared = self->shared;
    if (shared->sink.visit || shared->solution)
        BT_TRY(bt_dfs_find_path(&self->dfs, error));
    pthread_mutex_lock(&shared->lock);
    bt_status status = accept(shared, &self->dfs, solutions, cost, error);
    pthread_mutex_unlock(&shared->lock);
    return status;
}

/* --- The scheduler's work --- */

static bt_status open_scout(void *context, bt_hand *hand, void **scratch, bt_error *error)
{
    expedition *shared = context;
    scout *self = *scratch = calloc(1, sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    self->shared = shared;
    self->hand = hand;
    bool listens = shared->sink.visit || shared->solution || shared->settings.limit;
    bt_dfs_host host = {.context = self,
                        .memory = &shared->memory,
                        .poll = poll,
                        .stop = hand->stop,
                        .wanted = hand->wanted,
                        .found = listens ? found : NULL,
                        .memo = shared->memo,
                        .best = shared->solution && shared->problem->cost ? &shared->best : NULL,
                        .keeps_base = shared->frontier != NULL};
    return bt_dfs_open(&self->dfs, shared->problem, host, error);
}

static void close_scout(void *scratch)
{
    scout *self = scratch;
    tell_tries(self);
    bt_dfs_close(&self->dfs);
    free(self);
}

static bt_status run_task(void *scratch, const bt_task *task, bt_count *total, bt_error *error)
{
    scout *self = scratch;
    BT_TRY(bt_dfs_run(&self->dfs, task, total, error));
    return bt_problem_fault(self->shared->problem, error);
}

/* The estimate is of the whole tree, so it says nothing of a search that skips parts or stops. */
static bt_status set_out(expedition *self, bt_count *total, bt_error *error)
{
    bt_settings settings = self->settings;
    bool whole = !self->memo && !self->solution && !settings.limit && !self->frontier;
    self->best = INFINITY;
    self->sink.limit = settings.limit;
    self->next_probes =
        settings.report && whole ? bt_machine_seconds() + BT_LIVE_ESTIMATE_DELAY : INFINITY;
    settings.report = settings.report ? report : NULL;
    settings.report_context = self;
    pthread_mutex_init(&self->lock, NULL);
    bt_crew_work work = {self,     LEAST_MEMORY,   open_scout,     close_scout,
                         run_task, self->frontier, self->dispatch, bt_frontier_descend};
    bt_status status = bt_problem_check(self->problem, error);
    if (status == BT_OK)
        status = bt_crew_run(&work, &settings, total, error);
    pthread_mutex_destroy(&self->lock);
    bt_status fault = bt_problem_fault(self->problem, error);
    return bt_settings_conclude(&settings, fault == BT_OK ? status : fault, total);
}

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
        expedition self = {problem, *settings, {memory}, .memo = memo};
        self.settings.threads = threads;
        status = set_out(&self, total, error);
        *tries = self.tries;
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
    expedition self = {&frontier->problem, *settings, .frontier = frontier, .dispatch = &ordered};
    BT_TRY(open_memo(self.problem, settings, &self.settings.memory, &self.memo, error));
    self.memory.left = self.settings.memory;
    bt_status status =
        engine ? bt_reference_count(frontier, self.memo, &ordered, &self.settings, sum, error)
               : set_out(&self, sum, error);
    bt_memo_free(self.memo);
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
    expedition self = {problem,
                       bt_run_settings(run),
                       {bt_run_memory(run)},
                       .sink = {.visit = visit, .context = context}};
    return set_out(&self, NULL, error);
}

bt_status bt_problem_solve(const bt_problem *problem, bt_run *run, bt_solution *solution,
                           bt_error *error)
{
    expedition self = {problem, bt_run_settings(run), {bt_run_memory(run)}, .solution = solution};
    self.settings.limit = !problem->cost;
    *solution = (bt_solution){0};
    bt_status status = set_out(&self, NULL, error);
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
