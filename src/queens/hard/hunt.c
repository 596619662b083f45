/* A hunt begins with sprints on the caller's thread, each from the root and longer than the last.
 * They settle an easy grid, escape an unlucky first choice, and learn which lines fail. Then a
 * scheduler that has learnt from them searches to the end. What a sprint finds is dropped unless it
 * ends the hunt, so no solution is met twice. */
#include "queens/hard/hunt.h"

#include "base/array.h"
#include "parallel/work_sharing.h"
#include "queens/hard/prover.h"
#include "run/solution_sink.h"

#include <stdlib.h>
#include <string.h>

enum { SPRINTS = 6, FIRST_SPRINT = 200 /* nodes, besides two for each row */ };

typedef struct party {
    bt_hunt *hunt;
    bt_settings settings;
    const bt_prover *teacher;
    uint64_t sprint_end;      /* in the hunt's nodes, as is the next */
    _Atomic uint64_t give_up; /* 0 for never */

    pthread_mutex_t lock; /* guards what is kept, and the rest */
    bt_solution_sink sink;
    uint64_t members;
    bool out_of_breath;
} party;

typedef struct hunter {
    bt_prover prover;
    party *shared;
    bt_hand *hand;  /* NULL in a sprint */
    uint64_t told;  /* of its nodes */
    uint64_t found; /* one at a time, so centuries short of wrapping */
    bt_choice *solution;
} hunter;

static bt_status poll(void *context, bt_error *error)
{
    hunter *self = context;
    party *shared = self->shared;
    bt_stack *stack = &self->prover.stack;
    bt_task task = {0};
    shared->hunt->nodes += self->prover.nodes - self->told;
    uint64_t nodes = shared->hunt->nodes, give_up = shared->give_up;
    self->told = self->prover.nodes;
    if (give_up && nodes >= give_up)
        return BT_LIMIT_REACHED;
    if (!self->hand) {
        shared->out_of_breath = nodes >= shared->sprint_end && !give_up;
        return shared->out_of_breath ? BT_CANCELLED : bt_settings_poll(&shared->settings, error);
    }
    if (*self->hand->stop)
        return BT_CANCELLED;
    if (!shared->hunt->eager && !bt_hand_is_asked(self->hand, 0))
        return BT_OK;
    return bt_hand_give(self->hand, &task, bt_stack_split(stack, &task, error), error);
}

/* Needs the lock. */
static bt_status accept(party *self, const uint16_t *columns, bt_error *error)
{
    bt_hunt *hunt = self->hunt;
    size_t size = hunt->grid->size;
    BT_TRY(self->sink.ended);
    if (hunt->keeps) {
        BT_TRY(
            BT_RESERVE(hunt->kept, hunt->kept_capacity, (hunt->kept_count + 1) * size + 1, error));
        memcpy(hunt->kept + hunt->kept_count++ * size, columns, size * sizeof *columns);
    }
    if (hunt->keeps && !self->give_up)
        self->give_up = hunt->nodes + hunt->patience + 1;
    return bt_solution_sink_add(&self->sink, 1, error);
}

static bt_status found(void *context, const uint16_t *columns, bt_error *error)
{
    hunter *self = context;
    party *shared = self->shared;
    const bt_hunt *hunt = shared->hunt;
    if (hunt->group) {
        bt_grid_spell(hunt->grid, columns, self->solution);
        if (!bt_group_is_least(hunt->group, self->solution, (size_t)hunt->grid->board->size))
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
    const bt_hunt *hunt = shared->hunt;
    hunter *self = *scratch = calloc(1, sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    self->shared = shared;
    self->hand = hand;
    if (hunt->group &&
        !(self->solution = calloc((size_t)hunt->grid->board->size + 1, sizeof(bt_choice))))
        return bt_fail_memory(error);
    BT_TRY(bt_prover_open(&self->prover, hunt->grid, shared->teacher,
                          (bt_prover_host){self, poll, found, hunt->eager}, error));
    pthread_mutex_lock(&shared->lock);
    self->prover.random.state = hunt->seed + shared->members++;
    pthread_mutex_unlock(&shared->lock);
    return BT_OK;
}

static void close_hunter(void *scratch)
{
    hunter *self = scratch;
    bt_prover_close(&self->prover);
    free(self->solution);
    free(self);
}

static bt_status run_task(void *scratch, const bt_task *task, bt_count *total, bt_error *error)
{
    hunter *self = scratch;
    self->found = 0;
    BT_TRY(bt_prover_run(&self->prover, task, error));
    return total ? bt_count_add_u64(total, self->found, error) : BT_OK;
}

static void report(void *context, const bt_progress *of_the_pool)
{
    const party *self = context;
    bt_progress progress = {self->hunt->nodes, BT_UNITS_UNKNOWN, 0, of_the_pool->seconds};
    self->settings.report(self->settings.report_context, &progress);
}

/* Leaves the party out of breath if no sprint got to the end. */
static bt_status sprint(party *self, hunter *runner, bt_count *total, bt_error *error)
{
    bt_hunt *hunt = self->hunt;
    uint64_t length = hunt->eager ? 3 : FIRST_SPRINT + 2 * hunt->grid->size;
    for (int left = hunt->eager ? 2 : SPRINTS; left--; length += length / 2) {
        self->sprint_end = hunt->nodes + length;
        bt_status status = run_task(runner, &(bt_task){0}, total, error);
        if (!self->out_of_breath)
            return status;
        self->sink.found = hunt->kept_count = 0;
        if (runner->found)
            break; /* then it is the number of solutions that takes long */
    }
    return BT_OK;
}

static bt_status hunt_with(party *self, void **runner, bt_count *total, bt_error *error)
{
    const bt_hunt *hunt = self->hunt;
    bt_settings settings = self->settings;
    bt_crew_work work = {self,           bt_prover_bytes(hunt->grid),
                         open_hunter,    close_hunter,
                         run_task,       hunt->frontier,
                         hunt->dispatch, bt_frontier_descend};
    size_t memory = bt_settings_memory(&settings);
    size_t held = hunt->grid->bytes + work.least_memory; /* the second by the sprinter */
    if (held + work.least_memory > memory)
        return bt_fail_budget(error, held + work.least_memory);
    settings.memory = memory - held;
    if (!hunt->frontier) {
        BT_TRY(open_hunter(self, NULL, runner, error));
        BT_TRY(sprint(self, *runner, total, error));
        if (!self->out_of_breath)
            return BT_OK;
        self->teacher = &((const hunter *)*runner)->prover;
    }
    settings.report = settings.report ? report : NULL;
    settings.report_context = self;
    return bt_crew_run(&work, &settings, total, error);
}

bt_status bt_hunt_run(bt_hunt *hunt, const bt_settings *settings, bt_count *total, bt_error *error)
{
    party self = {hunt, *settings, .lock = PTHREAD_MUTEX_INITIALIZER,
                  .sink.limit = settings->limit};
    void *runner = NULL;
    hunt->kept_count = 0;
    if (total)
        bt_count_set(total, 0);
    bt_status status =
        bt_settings_conclude(settings, hunt_with(&self, &runner, total, error), total);
    if (runner)
        close_hunter(runner);
    pthread_mutex_destroy(&self.lock);
    return status;
}
