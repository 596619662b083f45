/* Gives each thread of a scheduler a worker, and gathers what they find. */
#include "cover/list_search.h"

#include "base/array.h"
#include "base/digest.h"
#include "estimate/estimate.h"
#include "estimate/live_estimate.h"
#include "run/solution_sink.h"

#include <stdlib.h>
#include <string.h>

enum { BATCH_NUMBERS = 1 << 12, MOST_MATRIX_BYTES = 64 << 20 };

typedef struct hunt {
    bt_cover_method method;
    bt_settings settings;
    const bt_frontier *frontier;
    const bt_dispatch *dispatch;

    bt_cover_index index;
    bt_memo *memo;
    bt_memory_budget memory;
    size_t matrix_memory;
    bt_live_estimate live_estimate;
    _Atomic uint64_t tries, hits;

    pthread_mutex_t lock;  /* guards the sink */
    bt_solution_sink sink; /* without a visit, it counts */
} hunt;

typedef struct hunter {
    bt_cover_worker worker;
    hunt *shared;
    bt_hand *hand;
    bt_choices batch; /* solutions, each after its length */
} hunter;

static bt_status submit(hunter *self, uint64_t unlisted, bt_error *error)
{
    hunt *shared = self->shared;
    const bt_choice *items = self->batch.items;
    pthread_mutex_lock(&shared->lock);
    bt_status status = bt_solution_sink_add(&shared->sink, unlisted, error);
    for (size_t at = 0; at < self->batch.length && status == BT_OK; at += 1 + (size_t)items[at])
        status = bt_solution_sink_list(&shared->sink, items + at + 1, (size_t)items[at], error);
    pthread_mutex_unlock(&shared->lock);
    self->batch.length = 0;
    return status;
}

static bt_status found(void *context, const bt_choice *options, size_t count, bt_error *error)
{
    hunter *self = context;
    bt_choices *batch = &self->batch;
    BT_TRY(BT_RESERVE(batch->items, batch->capacity, batch->length + count + 1, error));
    batch->items[batch->length] = (bt_choice)count;
    memcpy(batch->items + batch->length + 1, options, count * sizeof *options);
    batch->length += count + 1;
    return batch->length < BATCH_NUMBERS && !self->shared->settings.limit ? BT_OK
                                                                          : submit(self, 0, error);
}

static bt_status poll(void *context, bt_error *error)
{
    hunter *self = context;
    bt_cover_worker *worker = &self->worker;
    uint64_t unlisted = self->shared->sink.visit || !self->shared->settings.limit
                            ? 0
                            : worker->memo_policy.unreported;
    self->shared->tries += worker->tries;
    worker->tries = worker->memo_policy.unreported = 0;
    if (self->batch.length || unlisted)
        BT_TRY(submit(self, unlisted, error));
    if (*self->hand->stop)
        return BT_CANCELLED;
    if (self->shared->method.engine != BT_COVER_STRESS_TEST &&
        !bt_hand_is_asked(self->hand, bt_cover_worker_replay_levels(worker)))
        return BT_OK;
    bt_task task = {0};
    return bt_hand_give(self->hand, &task, bt_cover_worker_split(worker, &task, error), error);
}

static bt_status open_hunter(void *context, bt_hand *hand, void **scratch, bt_error *error)
{
    hunt *shared = context;
    hunter *self = *scratch = calloc(1, sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    self->shared = shared;
    self->hand = hand;
    BT_TRY(bt_memo_policy_open(&self->worker.memo_policy, shared->memo, shared->method.memo,
                               shared->sink.visit, error));
    bt_cover_worker_host host = {self,
                                 shared->method.engine,
                                 &shared->memory,
                                 shared->matrix_memory,
                                 poll,
                                 shared->sink.visit ? found : NULL};
    return bt_cover_worker_open(&self->worker, &shared->index, host, error);
}

static void close_hunter(void *scratch)
{
    hunter *self = scratch;
    self->shared->hits += self->worker.memo_policy.hits;
    bt_cover_worker_close(&self->worker);
    free(self->batch.items);
    free(self);
}

static bt_status run_task(void *scratch, const bt_task *task, bt_count *total, bt_error *error)
{
    return bt_cover_worker_run(&((hunter *)scratch)->worker, task, total, error);
}

/* As in the plain rules, a child excludes the options of the children before it. */
static bt_status descend(const bt_frontier *frontier, size_t node, bt_task *task, bt_error *error)
{
    const bt_frontier_node *nodes = frontier->nodes;
    for (size_t earlier = nodes[nodes[node].parent].children; earlier < node; earlier++)
        BT_TRY(bt_choices_add(task, -nodes[earlier].choice, error));
    return bt_choices_add(task, nodes[node].choice, error);
}

static void report(void *context, const bt_progress *of_the_pool)
{
    hunt *self = context;
    bt_progress progress = {self->tries, BT_UNITS_UNKNOWN, 0, of_the_pool->seconds};
    if (!self->settings.limit && !self->frontier)
        progress.share =
            bt_live_estimate_share(&self->live_estimate, progress.units_done, progress.seconds);
    self->settings.report(self->settings.report_context, &progress);
}

/* After the index, a quarter of the memory is for the threads' states and matrices, a quarter for
 * their stacks, and half for the memo. */
static bt_status share_memory(hunt *self, bt_settings *settings, size_t *each, bt_error *error)
{
    size_t memory = bt_settings_memory(settings), fixed = bt_cover_index_bytes(self->index.cover);
    *each = sizeof(hunter) + bt_cover_state_bytes(&self->index) +
            8 * (self->index.items + self->index.cover->item_colours.count);
    if (memory < fixed + 4 * *each)
        return bt_fail_budget(error, fixed + 4 * *each);
    size_t quarter = (memory - fixed) / 4;
    self->memory.left = quarter;
    settings->threads = (unsigned)bt_min(bt_settings_threads(settings), quarter / *each);
    self->matrix_memory = bt_min(quarter / settings->threads - *each, MOST_MATRIX_BYTES);
    if (self->method.memo != BT_COVER_NO_MEMO &&
        !(self->memo = bt_memo_new(2 * quarter, settings->threads)))
        return bt_fail_memory(error);
    return BT_OK;
}

static bt_status set_out(hunt *self, const bt_cover *cover, bt_count *total, bt_error *error)
{
    bt_settings settings = self->settings;
    bt_crew_work work = {
        self, 0, open_hunter, close_hunter, run_task, self->frontier, self->dispatch, descend};
    settings.report = settings.report ? report : NULL;
    settings.report_context = self;
    BT_TRY(bt_cover_index_open(&self->index, cover, error));
    BT_TRY(share_memory(self, &settings, &work.least_memory, error));
    return bt_crew_run(&work, &settings, total, error);
}

static bt_status search(hunt *self, const bt_cover *cover, bt_count *total, bt_error *error)
{
    self->live_estimate.problem = bt_cover_problem(cover);
    self->sink.limit = self->settings.limit;
    pthread_mutex_init(&self->lock, NULL);
    bt_status status = set_out(self, cover, total, error);
    pthread_mutex_destroy(&self->lock);
    if (self->method.tries)
        *self->method.tries = self->tries;
    bt_live_estimate_close(&self->live_estimate);
    bt_memo_free(self->memo);
    bt_cover_index_close(&self->index);
    return bt_settings_conclude(&self->settings, status, total);
}

bt_status bt_cover_count_by(const bt_cover *cover, bt_cover_method method, bt_run *run,
                            bt_count *total, bt_error *error)
{
    hunt self = {method, .settings = bt_run_settings(run)};
    return search(&self, cover, total, error);
}

bt_status bt_cover_count(const bt_cover *cover, bt_run *run, bt_count *total, bt_error *error)
{
    return bt_cover_count_by(cover, (bt_cover_method){0}, run, total, error);
}

static bt_status count_units(bt_units *units, size_t engine, const bt_dispatch *dispatch,
                             const bt_settings *settings, bt_count *sum, bt_error *error)
{
    hunt self = {.method.engine = engine ? BT_COVER_LISTS : BT_COVER_ANY_ENGINE,
                 .settings = *settings,
                 .frontier = (const bt_frontier *)units,
                 dispatch};
    return search(&self, self.frontier->problem.rules, sum, error);
}

/* Names play no part in a count. */
static void digest(bt_fingerprint *print, const bt_cover *cover)
{
    bt_digest_word(print, cover->item_names.count);
    for (size_t i = 0; i < cover->item_names.count; i++) {
        const bt_item *item = &cover->items[i];
        bt_digest_word(print,
                       (uint64_t)item->least << 33 | (uint64_t)item->most << 1 | item->primary);
    }
    for (size_t option = 0; option < cover->option_count; option++) {
        bt_digest_word(print, cover->starts[option + 1]);
        for (size_t at = cover->starts[option]; at < cover->starts[option + 1]; at++)
            bt_digest_word(print,
                           (uint64_t)cover->uses[at].item << 32 | cover->uses[at].item_colour);
    }
}

bt_status bt_cover_units(const bt_cover *cover, uint64_t wanted, bt_run *run, bt_units **units,
                         bt_error *error)
{
    bt_problem problem = bt_cover_problem(cover);
    BT_TRY(bt_frontier_new(&problem, wanted, false, run, units, error));
    digest(&(*units)->fingerprint, cover);
    (*units)->engines[0] = "bitsets";
    (*units)->engines[1] = "lists";
    (*units)->count = count_units;
    return BT_OK;
}

bt_status bt_cover_list_by(const bt_cover *cover, bt_cover_method method, bt_run *run,
                           bt_solution_visit *visit, void *context, bt_error *error)
{
    hunt self = {method, bt_run_settings(run), .sink = {.visit = visit, .context = context}};
    return search(&self, cover, NULL, error);
}

bt_status bt_cover_list(const bt_cover *cover, bt_run *run, bt_solution_visit *visit, void *context,
                        bt_error *error)
{
    return bt_cover_list_by(cover, (bt_cover_method){0}, run, visit, context, error);
}

static bool keep(void *context, const bt_choice *options, size_t count)
{
    bt_solution *solution = context;
    *solution = (bt_solution){.choices = malloc((count + 1) * sizeof *options), .length = count};
    if ((solution->found = solution->choices))
        memcpy(solution->choices, options, count * sizeof *options);
    return true;
}

bt_status bt_cover_solve(const bt_cover *cover, bt_run *run, bt_solution *solution, bt_error *error)
{
    hunt self = {.settings = bt_run_settings(run), .sink = {.visit = keep, .context = solution}};
    self.settings.limit = 1;
    *solution = (bt_solution){0};
    bt_status status = search(&self, cover, NULL, error);
    if (solution->found || status == BT_OK)
        return solution->found ? BT_OK : BT_END;
    return status == BT_LIMIT_REACHED ? bt_fail_memory(error) : status;
}

static bt_status try_counting(const bt_problem *problem, const bt_settings *settings,
                              bt_pilot_run *pilot, bt_error *error)
{
    hunt self = {.settings = *settings};
    bt_status status = search(&self, problem->rules, pilot->solutions, error);
    pilot->tries = self.tries;
    pilot->remembers = self.hits > 0;
    return status;
}

bt_status bt_cover_estimate(const bt_cover *cover, const bt_probing *probing, bt_run *run,
                            bt_estimate *estimate, bt_error *error)
{
    bt_problem problem = bt_cover_problem(cover);
    return bt_estimate_with(&problem, try_counting, probing, run, estimate, error);
}
