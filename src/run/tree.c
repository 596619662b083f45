/* A search tree as a job: a cursor finds each unit, a second search or the subject's shortcut
 * explores it, and solutions are counted or go to the relay. */
#include "run/tree.h"

#include "base/array.h"
#include "run/cursor.h"
#include "run/relay.h"

#include <stdlib.h>

enum { STEPS_PER_POLL = 1024 };

/* One worker. */
struct bt_outlet {
    bt_tree_job *job;
    bt_cursor cursor;
    bt_search *search;
    void *scratch;
    bt_leg leg;
    uint64_t found; /* one at a time, so centuries short of wrapping */
};

bt_status bt_outlet_put(bt_outlet *outlet, const bt_choice *choices, size_t length)
{
    const bt_tree *tree = outlet->job->tree;
    if (tree->keep && !tree->keep(tree->keep_context, choices, length))
        return BT_OK;
    outlet->found++;
    return outlet->leg.relay ? bt_leg_put(&outlet->leg, choices, length) : BT_OK;
}

bt_status bt_outlet_poll(bt_outlet *outlet)
{
    if (bt_worker_stopped(outlet->leg.worker))
        return BT_CANCELLED;
    return outlet->leg.relay ? bt_leg_catch_up(&outlet->leg) : BT_OK;
}

static bt_status explore_plainly(bt_outlet *outlet, bt_error *error)
{
    for (uint32_t steps = 0;; steps++) {
        const bt_event *event;
        size_t length;
        if (steps % STEPS_PER_POLL == 0)
            BT_TRY(bt_outlet_poll(outlet));
        BT_TRY(bt_search_step(outlet->search, &event, error));
        if (event->kind == BT_EVENT_END)
            return BT_OK;
        if (event->kind != BT_EVENT_SOLUTION)
            continue;
        const bt_choice *choices = bt_search_stack(outlet->search, &length);
        BT_TRY(bt_outlet_put(outlet, choices, length));
    }
}

static bt_status explore(bt_outlet *outlet, bt_error *error)
{
    const bt_shortcut *shortcut = &outlet->job->tree->shortcut;
    size_t length;
    const bt_choice *prefix = bt_search_stack(outlet->cursor.search, &length);
    if (length < outlet->job->cut)
        return bt_outlet_put(outlet, prefix, length);
    if (shortcut->explore)
        return shortcut->explore(shortcut->context, outlet->scratch, prefix, length, outlet);
    BT_TRY(bt_search_restart(outlet->search, prefix, length, error));
    return explore_plainly(outlet, error);
}

static bt_status count_unit(void *scratch, uint64_t unit, bt_count *result, bt_error *error)
{
    bt_outlet *outlet = scratch;
    outlet->found = 0;
    BT_TRY(bt_cursor_seek(&outlet->cursor, unit, error));
    BT_TRY(explore(outlet, error));
    bt_count_set(result, outlet->found);
    return BT_OK;
}

static bt_status list_unit(void *scratch, uint64_t unit, bt_count *result, bt_error *error)
{
    bt_outlet *outlet = scratch;
    BT_TRY(bt_leg_begin(&outlet->leg, unit));
    BT_TRY(count_unit(outlet, unit, result, error));
    outlet->job->share = bt_search_share(outlet->cursor.search);
    return bt_leg_end(&outlet->leg);
}

static double listed_share(void *context, uint64_t done)
{
    (void)done;
    return ((bt_tree_job *)context)->share;
}

static void close_outlet(void *scratch)
{
    bt_outlet *outlet = scratch;
    bt_cursor_close(&outlet->cursor);
    bt_search_free(outlet->search);
    free(outlet->scratch);
    free(outlet);
}

static bt_status fill_outlet(bt_outlet *outlet, bt_error *error)
{
    const bt_tree *tree = outlet->job->tree;
    BT_TRY(bt_cursor_open(&outlet->cursor, &tree->problem, outlet->job->cut, error));
    outlet->cursor.worker = outlet->leg.worker;
    if (!tree->shortcut.explore)
        return bt_search_new(&tree->problem, &outlet->search, error);
    outlet->scratch = calloc(1, tree->shortcut.scratch_size);
    return outlet->scratch ? BT_OK : bt_fail_memory(error);
}

static bt_status open_outlet(void *context, const bt_worker *worker, void **scratch,
                             bt_error *error)
{
    bt_tree_job *job = context;
    bt_outlet *outlet = malloc(sizeof *outlet);
    if (!outlet)
        return bt_fail_memory(error);
    *outlet = (bt_outlet){.job = job, .leg = {.relay = job->relay, .worker = worker}};
    bt_status status = fill_outlet(outlet, error);
    if (status == BT_OK)
        *scratch = outlet;
    else
        close_outlet(outlet);
    return status;
}

bt_status bt_tree_list(const bt_tree *tree, const bt_settings *settings, bt_solution_visit *visit,
                       void *context, bt_error *error)
{
    bt_tree_job self = {.tree = tree, .cut = tree->list_cut};
    bt_job job = {&self,
                  BT_UNITS_UNKNOWN,
                  tree->shortcut.scratch_size + BT_RELAY_WORKER_BYTES,
                  open_outlet,
                  close_outlet,
                  list_unit,
                  .share = listed_share};
    uint64_t units;
    if (!self.cut)
        BT_TRY(bt_cursor_survey(&tree->problem, 0, settings, &self.cut, &units, error));
    bt_settings unlimited = *settings; /* the relay keeps the limit, to the very solution */
    unlimited.limit = 0;
    unlimited.threads = (unsigned)bt_max(bt_pool_size(&job, settings), 1);
    self.relay = bt_relay_new(unlimited.threads, settings->limit, visit, context);
    if (!self.relay)
        return bt_fail_memory(error);
    bt_status status = bt_pool_count(&job, NULL, &unlimited, NULL, error);
    bt_relay_free(self.relay);
    return status;
}

bt_status bt_tree_cut(bt_tree_job *self, const bt_tree *tree, uint64_t wanted,
                      const bt_settings *settings, bt_job *job, bt_error *error)
{
    *self = (bt_tree_job){.tree = tree};
    *job = (bt_job){
        self, 0, tree->shortcut.scratch_size, open_outlet, close_outlet, count_unit, .share = NULL};
    return bt_cursor_survey(&tree->problem, wanted, settings, &self->cut, &job->units, error);
}
