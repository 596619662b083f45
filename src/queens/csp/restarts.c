/* Runs the dom/wdeg search with geometric restarts, and then in parallel to the end.
 *
 * The restarts run on the caller's thread, each from the root and longer than the last. They
 * settle an easy board, escape an unlucky first choice, and learn which lines fail. If each one
 * reaches its cutoff, work sharing starts from their weights. What a restart finds is dropped
 * unless it ends the search, so no solution is met twice. */
#include "queens/csp/restarts.h"

#include "base/array.h"
#include "base/hash.h"
#include "parallel/work_sharing.h"
#include "queens/csp/domwdeg.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { RESTARTS = 6, FIRST_CUTOFF = 200 /* nodes, besides two for each row */ };

typedef struct shared_search {
    bt_scheduler scheduler;
    bt_csp_solver *solver;
    const bt_csp_search *initial_weights;
    _Atomic uint64_t workers_opened;
    _Atomic uint64_t give_up; /* in the solver's nodes; 0 for never */
} shared_search;

typedef struct worker {
    bt_sharing_worker sharing;
    shared_search *shared;
    bt_csp_search search;
    uint64_t nodes_at_poll;
    uint64_t cutoff; /* in the solver's nodes; 0 unless this is a restart */
    bool cutoff_reached;
    uint64_t found; /* one at a time, so centuries short of wrapping */
    bt_choice *solution;
} worker;

static bt_status poll(void *context, bt_error *error)
{
    worker *self = context;
    uint64_t fresh = self->search.nodes - self->nodes_at_poll;
    uint64_t nodes = atomic_fetch_add(&self->shared->solver->nodes, fresh) + fresh;
    uint64_t give_up = self->shared->give_up;
    self->nodes_at_poll = self->search.nodes;
    if (give_up && nodes >= give_up)
        return BT_LIMIT_REACHED;
    BT_TRY(bt_sharing_poll(&self->sharing, fresh, 0, error));
    self->cutoff_reached = self->cutoff && nodes >= self->cutoff && !give_up;
    return self->cutoff_reached ? BT_CANCELLED : BT_OK;
}

static bt_status accept(shared_search *self, bt_solution_sink *sink, const uint16_t *columns,
                        bt_error *error)
{
    bt_csp_solver *solver = self->solver;
    size_t size = solver->residual->size;
    BT_TRY(sink->ended);
    if (solver->keeps) {
        assert(solver->kept_count == sink->found);
        BT_TRY(BT_RESERVE(solver->kept, solver->kept_capacity, (solver->kept_count + 1) * size + 1,
                          error));
        memcpy(solver->kept + solver->kept_count++ * size, columns, size * sizeof *columns);
        if (!self->give_up)
            self->give_up = solver->nodes + solver->extra_nodes + 1;
    }
    return bt_solution_sink_add(sink, 1, error);
}

/* What a pass has been told cannot be dropped, so a restart ends at its first solution. */
static bt_status tell_pass(worker *self, const uint16_t *columns, bt_error *error)
{
    const bt_csp_solver *solver = self->shared->solver;
    if ((self->cutoff_reached = self->cutoff))
        return BT_CANCELLED;
    size_t size = (size_t)solver->residual->board->size;
    uint64_t hash = bt_hash_bytes(columns, solver->residual->size * sizeof *columns);
    if (!bt_radix_pass_tally(solver->pass, hash, size))
        return BT_OK;
    bt_residual_to_solution(solver->residual, columns, self->solution);
    BT_TRY(bt_queens_confirm(solver->residual->board, self->solution, NULL, error));
    return bt_radix_pass_keep(solver->pass, hash, self->solution, size, 0, error);
}

static bt_status found(void *context, const uint16_t *columns, bt_error *error)
{
    worker *self = context;
    const bt_csp_solver *solver = self->shared->solver;
    if (solver->group) {
        bt_residual_to_solution(solver->residual, columns, self->solution);
        if (!bt_group_is_least(solver->group, self->solution,
                               (size_t)solver->residual->board->size))
            return BT_OK;
    }
    self->found++;
    if (solver->pass)
        return tell_pass(self, columns, error);
    if (!self->shared->scheduler.settings.limit)
        return BT_OK;
    bt_status status = accept(self->shared, bt_sharing_lock(&self->sharing), columns, error);
    bt_sharing_unlock(&self->sharing);
    return status;
}

static bt_status open_worker(void *context, bt_error *error)
{
    worker *self = context;
    shared_search *shared = self->shared = (shared_search *)self->sharing.scheduler;
    const bt_csp_solver *solver = shared->solver;
    bt_csp_search_host host = {
        .context = self, .poll = poll, .found = found, .stress_test = solver->stress_test};
    if ((solver->group || solver->pass) &&
        !(self->solution = calloc((size_t)solver->residual->board->size + 1, sizeof(bt_choice))))
        return bt_fail_memory(error);
    BT_TRY(
        bt_csp_search_open(&self->search, solver->residual, shared->initial_weights, host, error));
    self->search.random.state = solver->seed + shared->workers_opened++;
    return BT_OK;
}

static void close_worker(void *context)
{
    worker *self = context;
    bt_csp_search_close(&self->search);
    free(self->solution);
}

static bt_status run_task(void *context, const bt_task *task, bt_count *total, bt_error *error)
{
    worker *self = context;
    self->found = 0;
    BT_TRY(bt_csp_search_run(&self->search, task, error));
    return total ? bt_count_add_u64(total, self->found, error) : BT_OK;
}

static bt_status split(void *context, bt_task *task, bt_error *error)
{
    return bt_stack_split(&((worker *)context)->search.stack, task, error);
}

static const bt_sharing_engine ENGINE = {
    .worker_bytes = sizeof(worker),
    .open = open_worker,
    .close = close_worker,
    .run = run_task,
    .split = split,
    .descend = bt_frontier_descend,
};

/* Leaves `cutoff_reached` set if no restart got to the end. */
static bt_status run_restarts(worker *self, bt_count *total, bt_error *error)
{
    bt_csp_solver *solver = self->shared->solver;
    uint64_t length = solver->stress_test ? 3 : FIRST_CUTOFF + 2 * solver->residual->size;
    for (int left = solver->stress_test ? 2 : RESTARTS; left--; length += length / 2) {
        self->cutoff = solver->nodes + length;
        self->cutoff_reached = false;
        bt_status status = run_task(self, &(bt_task){0}, total, error);
        if (!self->cutoff_reached)
            return status;
        self->shared->scheduler.sink.found = solver->kept_count = 0;
        if (self->found)
            break; /* then it is the number of solutions that takes long */
    }
    return BT_OK;
}

static bt_status search(shared_search *self, worker *restarts, bt_count *total, bt_error *error)
{
    bt_scheduler *scheduler = &self->scheduler;
    size_t needed = scheduler->held_memory + scheduler->least_memory;
    if (needed > scheduler->progress->settings.memory)
        return bt_fail_budget(error, needed);
    if (!scheduler->frontier) {
        BT_TRY(open_worker(restarts, error));
        BT_TRY(run_restarts(restarts, total, error));
        if (!restarts->cutoff_reached)
            return BT_OK;
        self->initial_weights = &restarts->search;
    }
    return bt_scheduler_run(scheduler, total, error);
}

bt_status bt_csp_solve(bt_csp_solver *solver, const bt_settings *settings, bt_count *total,
                       bt_error *error)
{
    assert(!solver->keeps || settings->limit);
    shared_search self = {.solver = solver};
    bt_scheduler *scheduler = &self.scheduler;
    worker restarts = {.sharing.scheduler = scheduler};
    bt_scheduler_init(scheduler, &ENGINE, settings);
    scheduler->progress = solver->progress ? solver->progress : scheduler->progress;
    scheduler->least_memory = bt_csp_search_bytes(solver->residual);
    scheduler->held_memory =
        solver->residual->bytes + scheduler->least_memory; /* by the restarts */
    scheduler->frontier = solver->frontier;
    scheduler->dispatch = solver->dispatch;
    scheduler->splits_always = solver->stress_test;
    solver->kept_count = 0;
    if (total)
        bt_count_set(total, 0);

    bt_status status = search(&self, &restarts, total, error);
    close_worker(&restarts);
    return bt_settings_conclude(settings, status, total);
}
