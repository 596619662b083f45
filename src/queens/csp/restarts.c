/* A complete search begins with restarts on the caller's thread, each from the root and longer than
 * the last. They settle an easy residual board, escape an unlucky first choice, and learn which
 * lines fail. Then a scheduler that has learnt from them searches to the end. What a restart finds
 * is dropped unless it ends the complete search, so no solution is met twice. */
#include "queens/csp/restarts.h"

#include "base/array.h"
#include "parallel/work_sharing.h"
#include "queens/csp/domwdeg.h"
#include "run/solution_sink.h"

#include <stdlib.h>
#include <string.h>

enum { RESTARTS = 6, FIRST_RESTART = 200 /* nodes, besides two for each row */ };

typedef struct party {
    bt_csp_solver *solver;
    bt_settings settings;
    const bt_csp_search *initial_weights;
    uint64_t restart_end;     /* in the complete search's nodes, as is the next */
    _Atomic uint64_t give_up; /* 0 for never */

    pthread_mutex_t lock; /* guards what is kept, and the rest */
    bt_solution_sink sink;
    uint64_t members;
    bool cutoff_reached;
} party;

typedef struct hunter {
    bt_csp_search search;
    party *shared;
    bt_hand *hand;  /* NULL in a restart */
    uint64_t told;  /* of its nodes */
    uint64_t found; /* one at a time, so centuries short of wrapping */
    bt_choice *solution;
} hunter;

static bt_status poll(void *context, bt_error *error)
{
    hunter *self = context;
    party *shared = self->shared;
    bt_stack *stack = &self->search.stack;
    bt_task task = {0};
    shared->solver->nodes += self->search.nodes - self->told;
    uint64_t nodes = shared->solver->nodes, give_up = shared->give_up;
    self->told = self->search.nodes;
    if (give_up && nodes >= give_up)
        return BT_LIMIT_REACHED;
    if (!self->hand) {
        shared->cutoff_reached = nodes >= shared->restart_end && !give_up;
        return shared->cutoff_reached ? BT_CANCELLED : bt_settings_poll(&shared->settings, error);
    }
    if (*self->hand->stop)
        return BT_CANCELLED;
    if (!shared->solver->stress_test && !bt_hand_is_asked(self->hand, 0))
        return BT_OK;
    return bt_hand_give(self->hand, &task, bt_stack_split(stack, &task, error), error);
}

/* Needs the lock. */
static bt_status accept(party *self, const uint16_t *columns, bt_error *error)
{
    bt_csp_solver *solver = self->solver;
    size_t size = solver->residual->size;
    BT_TRY(self->sink.ended);
    if (solver->keeps) {
        BT_TRY(BT_RESERVE(solver->kept, solver->kept_capacity, (solver->kept_count + 1) * size + 1,
                          error));
        memcpy(solver->kept + solver->kept_count++ * size, columns, size * sizeof *columns);
    }
    if (solver->keeps && !self->give_up)
        self->give_up = solver->nodes + solver->extra_nodes + 1;
    return bt_solution_sink_add(&self->sink, 1, error);
}

static bt_status found(void *context, const uint16_t *columns, bt_error *error)
{
    hunter *self = context;
    party *shared = self->shared;
    const bt_csp_solver *solver = shared->solver;
    if (solver->group) {
        bt_residual_to_solution(solver->residual, columns, self->solution);
        if (!bt_group_is_least(solver->group, self->solution,
                               (size_t)solver->residual->board->size))
            return BT_OK;
    }
    self->found++;
    if (!shared->settings.limit)
        return BT_OK;
    pthread_mutex_lock(&shared->lock);
    bt_status status = accept(shared, columns, error);
    pthread_mutex_unlock(&shared->lock);
    return status;
}

static bt_status open_hunter(void *context, bt_hand *hand, void **scratch, bt_error *error)
{
    party *shared = context;
    const bt_csp_solver *solver = shared->solver;
    hunter *self = *scratch = calloc(1, sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    self->shared = shared;
    self->hand = hand;
    if (solver->group &&
        !(self->solution = calloc((size_t)solver->residual->board->size + 1, sizeof(bt_choice))))
        return bt_fail_memory(error);
    BT_TRY(bt_csp_search_open(&self->search, solver->residual, shared->initial_weights,
                              (bt_csp_search_host){self, poll, found, solver->stress_test}, error));
    pthread_mutex_lock(&shared->lock);
    self->search.random.state = solver->seed + shared->members++;
    pthread_mutex_unlock(&shared->lock);
    return BT_OK;
}

static void close_hunter(void *scratch)
{
    hunter *self = scratch;
    bt_csp_search_close(&self->search);
    free(self->solution);
    free(self);
}

static bt_status run_task(void *scratch, const bt_task *task, bt_count *total, bt_error *error)
{
    hunter *self = scratch;
    self->found = 0;
    BT_TRY(bt_csp_search_run(&self->search, task, error));
    return total ? bt_count_add_u64(total, self->found, error) : BT_OK;
}

static void report(void *context, const bt_progress *of_the_pool)
{
    const party *self = context;
    bt_progress progress = {self->solver->nodes, BT_UNITS_UNKNOWN, 0, of_the_pool->seconds};
    self->settings.report(self->settings.report_context, &progress);
}

/* Leaves the party out of breath if no restart got to the end. */
static bt_status restart(party *self, hunter *runner, bt_count *total, bt_error *error)
{
    bt_csp_solver *solver = self->solver;
    uint64_t length = solver->stress_test ? 3 : FIRST_RESTART + 2 * solver->residual->size;
    for (int left = solver->stress_test ? 2 : RESTARTS; left--; length += length / 2) {
        self->restart_end = solver->nodes + length;
        bt_status status = run_task(runner, &(bt_task){0}, total, error);
        if (!self->cutoff_reached)
            return status;
        self->sink.found = solver->kept_count = 0;
        if (runner->found)
            break; /* then it is the number of solutions that takes long */
    }
    return BT_OK;
}

static bt_status solver_with(party *self, void **runner, bt_count *total, bt_error *error)
{
    const bt_csp_solver *solver = self->solver;
    bt_settings settings = self->settings;
    bt_crew_work work = {self,
                         bt_csp_search_bytes(solver->residual),
                         open_hunter,
                         close_hunter,
                         run_task,
                         solver->frontier,
                         solver->dispatch,
                         bt_frontier_descend};
    size_t memory = bt_settings_memory(&settings);
    size_t held = solver->residual->bytes + work.least_memory; /* the second by the sprinter */
    if (held + work.least_memory > memory)
        return bt_fail_budget(error, held + work.least_memory);
    settings.memory = memory - held;
    if (!solver->frontier) {
        BT_TRY(open_hunter(self, NULL, runner, error));
        BT_TRY(restart(self, *runner, total, error));
        if (!self->cutoff_reached)
            return BT_OK;
        self->initial_weights = &((const hunter *)*runner)->search;
    }
    settings.report = settings.report ? report : NULL;
    settings.report_context = self;
    return bt_crew_run(&work, &settings, total, error);
}

bt_status bt_csp_solve(bt_csp_solver *solver, const bt_settings *settings, bt_count *total,
                       bt_error *error)
{
    party self = {solver, *settings, .lock = PTHREAD_MUTEX_INITIALIZER,
                  .sink.limit = settings->limit};
    void *runner = NULL;
    solver->kept_count = 0;
    if (total)
        bt_count_set(total, 0);
    bt_status status =
        bt_settings_conclude(settings, solver_with(&self, &runner, total, error), total);
    if (runner)
        close_hunter(runner);
    pthread_mutex_destroy(&self.lock);
    return status;
}
