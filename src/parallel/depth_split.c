/* Parallel search by splitting the tree at a fixed depth. A cursor finds each unit, and a second
 * search or the subject's subtree engine explores it. Solutions are counted, or go through the
 * reorder buffer, so that a listing has the same order on any number of threads. */
#include "parallel/depth_split.h"

#include "base/array.h"
#include "parallel/depth_cursor.h"
#include "run/job.h"
#include "run/ordered_output.h"

#include <assert.h>
#include <stdlib.h>

enum { STEPS_PER_POLL = 1024 };

/* One worker. */
struct bt_subtree_worker {
    bt_depth_split_job *job;
    bt_depth_cursor cursor;
    bt_search *search;
    void *scratch;
    bt_reorder_writer writer;
    uint64_t found; /* one at a time, so centuries short of wrapping */
};

bt_status bt_subtree_worker_put(bt_subtree_worker *worker, const bt_choice *choices, size_t length)
{
    const bt_depth_split *tree = worker->job->tree;
    if (tree->keep && !tree->keep(tree->keep_context, choices, length))
        return BT_OK;
    worker->found++;
    return worker->writer.buffer ? bt_reorder_writer_put(&worker->writer, choices, length) : BT_OK;
}

bt_status bt_subtree_worker_poll(bt_subtree_worker *worker)
{
    if (bt_worker_stopped(worker->writer.worker))
        return BT_CANCELLED;
    return worker->writer.buffer ? bt_reorder_writer_catch_up(&worker->writer) : BT_OK;
}

static bt_status explore_plainly(bt_subtree_worker *worker, bt_error *error)
{
    for (uint32_t steps = 0;; steps++) {
        const bt_event *event;
        size_t length;
        if (steps % STEPS_PER_POLL == 0)
            BT_TRY(bt_subtree_worker_poll(worker));
        BT_TRY(bt_search_step(worker->search, &event, error));
        if (event->kind == BT_EVENT_END)
            return BT_OK;
        if (event->kind != BT_EVENT_SOLUTION)
            continue;
        const bt_choice *choices = bt_search_stack(worker->search, &length);
        BT_TRY(bt_subtree_worker_put(worker, choices, length));
    }
}

static bt_status explore(bt_subtree_worker *worker, bt_error *error)
{
    const bt_subtree_engine *engine = &worker->job->tree->engine;
    size_t length;
    const bt_choice *prefix = bt_search_stack(worker->cursor.search, &length);
    assert(length <= worker->job->cut);
    if (length < worker->job->cut)
        return bt_subtree_worker_put(worker, prefix, length);
    if (engine->explore)
        return engine->explore(engine->context, worker->scratch, prefix, length, worker);
    BT_TRY(bt_search_restart(worker->search, prefix, length, error));
    return explore_plainly(worker, error);
}

static bt_status count_unit(void *scratch, uint64_t unit, bt_count *result, bt_error *error)
{
    bt_subtree_worker *worker = scratch;
    worker->found = 0;
    BT_TRY(bt_depth_cursor_seek(&worker->cursor, unit, error));
    BT_TRY(explore(worker, error));
    bt_count_set(result, worker->found);
    return BT_OK;
}

static bt_status list_unit(void *scratch, uint64_t unit, bt_count *result, bt_error *error)
{
    bt_subtree_worker *worker = scratch;
    BT_TRY(bt_reorder_writer_begin(&worker->writer, unit));
    BT_TRY(count_unit(worker, unit, result, error));
    worker->job->share = bt_search_share(worker->cursor.search);
    return bt_reorder_writer_end(&worker->writer);
}

static double listed_share(void *context, uint64_t done)
{
    (void)done;
    return ((bt_depth_split_job *)context)->share;
}

static void close_worker(void *scratch)
{
    bt_subtree_worker *worker = scratch;
    bt_depth_cursor_close(&worker->cursor);
    bt_search_free(worker->search);
    free(worker->scratch);
    free(worker);
}

static bt_status fill_worker(bt_subtree_worker *worker, bt_error *error)
{
    const bt_depth_split *tree = worker->job->tree;
    BT_TRY(bt_depth_cursor_open(&worker->cursor, &tree->problem, worker->job->cut, error));
    worker->cursor.worker = worker->writer.worker;
    if (!tree->engine.explore)
        return bt_search_new(&tree->problem, &worker->search, error);
    worker->scratch = calloc(1, tree->engine.scratch_size);
    return worker->scratch ? BT_OK : bt_fail_memory(error);
}

static bt_status open_worker(void *context, const bt_worker *thread, void **scratch,
                             bt_error *error)
{
    bt_depth_split_job *job = context;
    bt_subtree_worker *worker = malloc(sizeof *worker);
    if (!worker)
        return bt_fail_memory(error);
    *worker = (bt_subtree_worker){.job = job, .writer = {.buffer = job->buffer, .worker = thread}};
    bt_status status = fill_worker(worker, error);
    if (status == BT_OK)
        *scratch = worker;
    else
        close_worker(worker);
    return status;
}

bt_status bt_depth_split_list(const bt_depth_split *tree, const bt_settings *settings,
                              bt_solution_visit *visit, void *context, bt_error *error)
{
    bt_depth_split_job self = {.tree = tree, .cut = tree->list_cut};
    bt_job job = {.context = &self,
                  .units = BT_UNITS_UNKNOWN,
                  .least_memory = tree->engine.scratch_size + BT_REORDER_BUFFER_WORKER_BYTES,
                  .open = open_worker,
                  .close = close_worker,
                  .count = list_unit,
                  .share = listed_share};
    uint64_t units;
    if (!self.cut)
        BT_TRY(bt_depth_cursor_choose_depth(&tree->problem, 0, settings, &self.cut, &units, error));
    /* The reorder buffer keeps the limit, to the very solution. */
    bt_settings unlimited = *settings;
    unlimited.limit = 0;
    unlimited.threads = (unsigned)bt_max(bt_job_workers(&job, settings), 1);
    self.buffer = bt_reorder_buffer_new(unlimited.threads, settings->limit, visit, context);
    if (!self.buffer)
        return bt_fail_memory(error);
    bt_status status = bt_job_run(&job, NULL, &unlimited, NULL, error);
    bt_reorder_buffer_free(self.buffer);
    return status;
}

bt_status bt_depth_split_cut(bt_depth_split_job *self, const bt_depth_split *tree, uint64_t wanted,
                             const bt_settings *settings, bt_job *job, bt_error *error)
{
    *self = (bt_depth_split_job){.tree = tree};
    *job = (bt_job){.context = self,
                    .units = 0,
                    .least_memory = tree->engine.scratch_size,
                    .open = open_worker,
                    .close = close_worker,
                    .count = count_unit,
                    .share = NULL};
    return bt_depth_cursor_choose_depth(&tree->problem, wanted, settings, &self->cut, &job->units,
                                        error);
}
