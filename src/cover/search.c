/*
 * The fast search of an exact cover as an engine for work sharing. The threads
 * share one index and one memo, and pass on their solutions in batches.
 */
#include "cover/search.h"

#include "base/array.h"
#include "cover/list_search.h"
#include "cover/search_path.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH_NUMBERS = 1 << 12, MOST_MATRIX_BYTES = 64 << 20 };

typedef struct shared_search {
    bt_scheduler scheduler;
    bt_cover_search *search;
    bt_memo *memo;
    size_t matrix_memory;
    _Atomic uint64_t memo_hits;
} shared_search;

typedef struct worker {
    bt_sharing_worker sharing;
    shared_search *shared;
    bt_cover_worker search;
    uint64_t reported_work;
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
    bt_cover_portfolio *portfolio = self->shared->search->portfolio;
    uint64_t work = search->memo_policy.work - self->reported_work;
    self->reported_work += work;
    BT_TRY(portfolio ? bt_cover_portfolio_poll(portfolio, work, error) : BT_OK);
    return bt_sharing_poll(&self->sharing, 0, bt_cover_worker_replay_levels(search), error);
}

static bt_status open_worker(void *context, bt_error *error)
{
    worker *self = context;
    shared_search *shared = self->shared = (shared_search *)self->sharing.scheduler;
    bool listing = shared->scheduler.sink.visit;
    bt_cover_worker_host host = {
        .context = self,
        .engine = shared->search->method.engine,
        .memory = shared->search->memory,
        .matrix_memory = shared->matrix_memory,
        .poll = poll,
        .found = listing ? found : NULL,
    };
    BT_TRY(bt_memo_policy_open(&self->search.memo_policy, shared->memo, shared->search->method.memo,
                               listing, error));
    return bt_cover_worker_open(&self->search, shared->search->index, host, error);
}

static void close_worker(void *context)
{
    worker *self = context;
    self->sharing.unreported_tries += self->search.tries;
    self->shared->memo_hits += self->search.memo_policy.hits;
    bt_memory_budget_return(self->shared->search->memory, self->search.bytes);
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

bt_status bt_cover_search_descend(const bt_frontier *frontier, size_t node, bt_task *task,
                                  bt_error *error)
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
    .descend = bt_cover_search_descend,
};

void bt_cover_search_init_scheduler(const bt_cover_search *search, const bt_sharing_engine *engine,
                                    bt_scheduler *scheduler)
{
    bt_settings settings = search->progress->settings;
    settings.limit = search->sink.limit;
    bt_scheduler_init(scheduler, engine, &settings);
    scheduler->progress = search->progress;
    scheduler->sink = search->sink;
    scheduler->frontier = search->frontier;
    scheduler->dispatch = search->dispatch;
    scheduler->splits_always = search->method.engine == BT_COVER_STRESS_TEST;
}

bt_status bt_cover_search_reserve(const bt_cover_search *search, bt_scheduler *scheduler,
                                  size_t each, size_t *taken, bt_error *error)
{
    const bt_settings *settings = &search->progress->settings;
    size_t half = search->memory->left / 2;
    scheduler->most_workers = (unsigned)bt_min(settings->threads, half / each);
    *taken = scheduler->most_workers * each;
    if (!*taken)
        return bt_fail_budget(error, settings->memory + 4 * (each - half));
    search->memory->left -= *taken;
    return BT_OK;
}

/* The threads' states and matrices get at most half of the memory, and leave the rest for their
 * stacks. */
bt_status bt_cover_search_run(bt_cover_search *search, bt_count *total, bt_error *error)
{
    const bt_cover_index *index = search->index;
    shared_search self = {.search = search};
    size_t half = search->memory->left / 2, taken;
    size_t each = sizeof(worker) + bt_cover_state_bytes(index) +
                  8 * (index->items + index->cover->item_colour_count);
    bt_cover_search_init_scheduler(search, &ENGINE, &self.scheduler);
    BT_TRY(bt_cover_search_reserve(search, &self.scheduler, each, &taken, error));
    unsigned workers = self.scheduler.most_workers;
    self.matrix_memory = bt_min(half / workers - each, MOST_MATRIX_BYTES);
    search->memory->left -= workers * self.matrix_memory;

    bool remembers = search->method.memo != BT_COVER_NO_MEMO;
    self.memo = remembers ? bt_memo_new(search->memo_memory, workers) : NULL;
    bt_status status = remembers && !self.memo ? bt_fail_memory(error)
                                               : bt_scheduler_run(&self.scheduler, total, error);
    search->remembers |= self.memo_hits > 0;
    bt_memo_free(self.memo);
    bt_memory_budget_return(search->memory, taken + workers * self.matrix_memory);
    return status;
}
