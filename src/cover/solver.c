/* Counts, lists and solves an exact cover on all threads: the cover search as an engine for work
 * sharing. The threads share one index and one memo, and pass on their solutions in batches. */
#include "cover/list_search.h"

#include "base/array.h"
#include "base/digest.h"
#include "cover/search_path.h"
#include "estimate/estimate.h"
#include "estimate/live_estimate.h"
#include "parallel/work_sharing.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH_NUMBERS = 1 << 12, MOST_MATRIX_BYTES = 64 << 20 };

typedef struct shared_search {
    bt_scheduler scheduler;
    bt_cover_method method;
    bt_cover_index index;
    bt_memo *memo;
    bt_memory_budget memory;
    size_t matrix_memory;
    _Atomic uint64_t memo_hits;
} shared_search;

typedef struct worker {
    bt_sharing_worker sharing;
    shared_search *shared;
    bt_cover_worker search;
    bt_choices batch; /* solutions, each after its length */
} worker;

static bt_status submit(worker *self, uint64_t unlisted, bt_error *error)
{
    const bt_choice *items = self->batch.items;
    bt_solution_sink *sink = bt_sharing_lock(&self->sharing);
    bt_status status = bt_solution_sink_add(sink, unlisted, error);
    for (size_t at = 0; at < self->batch.length && status == BT_OK; at += 1 + (size_t)items[at])
        status = bt_solution_sink_list(sink, items + at + 1, (size_t)items[at], error);
    bt_sharing_unlock(&self->sharing);
    self->batch.length = 0;
    return status;
}

static bt_status found(void *context, const bt_choice *options, size_t count, bt_error *error)
{
    worker *self = context;
    bt_choices *batch = &self->batch;
    BT_TRY(BT_RESERVE(batch->items, batch->capacity, batch->length + count + 1, error));
    batch->items[batch->length] = (bt_choice)count;
    memcpy(batch->items + batch->length + 1, options, count * sizeof *options);
    batch->length += count + 1;
    bool limited = self->shared->scheduler.settings.limit;
    return limited || batch->length >= BATCH_NUMBERS ? submit(self, 0, error) : BT_OK;
}

/* A count tells the sink of its solutions only if there is a limit to keep. */
static bt_status poll(void *context, bt_error *error)
{
    worker *self = context;
    const bt_scheduler *scheduler = self->sharing.scheduler;
    bt_cover_worker *search = &self->search;
    self->sharing.unreported_tries += search->tries;
    uint64_t unlisted =
        scheduler->settings.limit && !scheduler->sink.visit ? search->memo_policy.unreported : 0;
    search->tries = search->memo_policy.unreported = 0;
    if (self->batch.length || unlisted)
        BT_TRY(submit(self, unlisted, error));
    return bt_sharing_poll(&self->sharing, 0, bt_cover_worker_replay_levels(search), error);
}

static bt_status open_worker(void *context, bt_error *error)
{
    worker *self = context;
    shared_search *shared = self->shared = (shared_search *)self->sharing.scheduler;
    bool listing = shared->scheduler.sink.visit;
    bt_cover_worker_host host = {
        .context = self,
        .engine = shared->method.engine,
        .memory = &shared->memory,
        .matrix_memory = shared->matrix_memory,
        .poll = poll,
        .found = listing ? found : NULL,
    };
    BT_TRY(bt_memo_policy_open(&self->search.memo_policy, shared->memo, shared->method.memo,
                               listing, error));
    return bt_cover_worker_open(&self->search, &shared->index, host, error);
}

static void close_worker(void *context)
{
    worker *self = context;
    self->sharing.unreported_tries += self->search.tries;
    self->shared->memo_hits += self->search.memo_policy.hits;
    bt_cover_worker_close(&self->search);
    free(self->batch.items);
}

static bt_status run_task(void *context, const bt_task *task, bt_count *total, bt_error *error)
{
    worker *self = context;
    BT_TRY(bt_cover_worker_run(&self->search, task, total, error));
    assert(!self->batch.length && "a task ends with a poll, which submits its solutions");
    return BT_OK;
}

static bt_status split(void *context, bt_task *task, bt_error *error)
{
    return bt_cover_worker_split(&((worker *)context)->search, task, error);
}

/* As in the plain rules, a child excludes the options of the children before it. */
static bt_status descend(const bt_frontier *frontier, size_t node, bt_task *task, bt_error *error)
{
    const bt_frontier_node *nodes = frontier->nodes;
    for (size_t earlier = nodes[nodes[node].parent].children; earlier < node; earlier++)
        BT_TRY(bt_choices_add(task, -nodes[earlier].choice, error));
    return bt_choices_add(task, nodes[node].choice, error);
}

static const bt_sharing_engine ENGINE = {
    .worker_bytes = sizeof(worker),
    .open = open_worker,
    .close = close_worker,
    .run = run_task,
    .split = split,
    .descend = descend,
};

/* After the index, a quarter of the memory is for the threads' states and matrices, a quarter for
 * their stacks, and half for the memo. */
static bt_status share_memory(shared_search *self, bt_error *error)
{
    bt_scheduler *scheduler = &self->scheduler;
    const bt_settings *settings = &scheduler->progress->settings;
    size_t fixed = bt_cover_index_bytes(self->index.cover);
    size_t each = sizeof(worker) + bt_cover_state_bytes(&self->index) +
                  8 * (self->index.items + self->index.cover->item_colours.count);
    if (settings->memory < fixed + 4 * each)
        return bt_fail_budget(error, fixed + 4 * each);
    size_t quarter = (settings->memory - fixed) / 4;
    self->memory.left = quarter;
    scheduler->most_workers = (unsigned)bt_min(settings->threads, quarter / each);
    self->matrix_memory = bt_min(quarter / scheduler->most_workers - each, MOST_MATRIX_BYTES);
    if (self->method.memo != BT_COVER_NO_MEMO &&
        !(self->memo = bt_memo_new(2 * quarter, scheduler->most_workers)))
        return bt_fail_memory(error);
    return BT_OK;
}

static void init_search(shared_search *self, bt_cover_method method, bt_settings settings)
{
    *self = (shared_search){.method = method};
    bt_scheduler_init(&self->scheduler, &ENGINE, &settings);
    self->scheduler.splits_always = method.engine == BT_COVER_STRESS_TEST;
}

static bt_status search(shared_search *self, const bt_cover *cover, bt_count *total,
                        bt_error *error)
{
    bt_scheduler *scheduler = &self->scheduler;
    bt_live_estimate live_estimate;
    bt_live_estimate_open(&live_estimate, bt_cover_problem(cover));
    if (!scheduler->settings.limit && !scheduler->frontier) {
        scheduler->progress->find_share = bt_live_estimate_share;
        scheduler->progress->context = &live_estimate;
    }

    bt_status status = bt_cover_index_open(&self->index, cover, error);
    if (status == BT_OK)
        status = share_memory(self, error);
    if (status == BT_OK)
        status = bt_scheduler_run(scheduler, total, error);
    bt_settings_add_nodes(&scheduler->settings, 1 + scheduler->progress->done);
    if (self->method.tries)
        *self->method.tries = scheduler->progress->done;

    scheduler->progress->context = NULL;
    bt_live_estimate_close(&live_estimate);
    bt_memo_free(self->memo);
    bt_cover_index_close(&self->index);
    return bt_settings_conclude(&scheduler->settings, status, total);
}

bt_status bt_cover_count_by(const bt_cover *cover, bt_cover_method method, bt_run *run,
                            bt_count *total, bt_error *error)
{
    shared_search self;
    init_search(&self, method, bt_run_settings(run));
    return search(&self, cover, total, error);
}

bt_status bt_cover_count(const bt_cover *cover, bt_run *run, bt_count *total, bt_error *error)
{
    return bt_cover_count_by(cover, (bt_cover_method){0}, run, total, error);
}

static bt_status count_units(bt_units *units, size_t engine, const bt_dispatch *dispatch,
                             const bt_settings *settings, bt_count *sum, bt_error *error)
{
    const bt_frontier *frontier = (const bt_frontier *)units;
    shared_search self;
    init_search(&self, (bt_cover_method){.engine = engine ? BT_COVER_LISTS : BT_COVER_ANY_ENGINE},
                *settings);
    self.scheduler.frontier = frontier;
    self.scheduler.dispatch = dispatch;
    return search(&self, frontier->problem.rules, sum, error);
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
    shared_search self;
    init_search(&self, method, bt_run_settings(run));
    self.scheduler.sink.visit = visit;
    self.scheduler.sink.context = context;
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
    bt_settings settings = bt_run_settings(run);
    settings.limit = 1;
    shared_search self;
    init_search(&self, (bt_cover_method){0}, settings);
    self.scheduler.sink.visit = keep;
    self.scheduler.sink.context = solution;
    *solution = (bt_solution){0};
    bt_status status = search(&self, cover, NULL, error);
    if (solution->found || status == BT_OK)
        return solution->found ? BT_OK : BT_END;
    return status == BT_LIMIT_REACHED ? bt_fail_memory(error) : status;
}

static bt_status try_counting(const bt_problem *problem, const bt_settings *settings,
                              bt_pilot_run *pilot, bt_error *error)
{
    shared_search self;
    init_search(&self, (bt_cover_method){0}, *settings);
    bt_status status = search(&self, problem->rules, pilot->solutions, error);
    pilot->tries = self.scheduler.progress->done;
    pilot->remembers = self.memo_hits > 0;
    return status;
}

bt_status bt_cover_estimate(const bt_cover *cover, const bt_probing *probing, bt_run *run,
                            bt_estimate *estimate, bt_error *error)
{
    bt_problem problem = bt_cover_problem(cover);
    return bt_estimate_with(&problem, try_counting, probing, run, estimate, error);
}
