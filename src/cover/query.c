/* Checks a question about an instance, and takes it through the parts. */
#include "cover/query.h"

#include "base/array.h"
#include "cover/costs.h"

#include <stdlib.h>

bt_status bt_cover_query_open(bt_cover_query *self, const bt_cover *cover,
                              const bt_settings *settings, bt_error *error)
{
    *self = (bt_cover_query){
        .cover = cover, .settings = *settings, .window = BT_ANY_COST, .optimal = settings->optimal};
    bt_progress_start_with(&self->progress, *settings);
    self->memory = self->progress.settings.memory;
    BT_TRY(bt_cover_read_window(cover, settings, &self->window, error));
    return bt_settings_poll(settings, error);
}

bt_status bt_cover_query_close(bt_cover_query *self, bt_status status)
{
    bt_settings_add_nodes(&self->settings, 1 + self->parts.forced.length + self->progress.done);
    bt_cover_parts_close(&self->parts);
    return status;
}

bt_status bt_cover_query_divide(bt_cover_query *self, bt_cover_division how, bt_error *error)
{
    how.whole |=
        self->window.floor > -INFINITY || (self->window.ceiling < INFINITY && !self->optimal);
    return bt_cover_parts_open(&self->parts, self->cover, how, error);
}

/* Adds the cost of the cheapest solution to `cost`. */
static bt_status keep_cheapest(bt_part_query *query, double *cost, bt_error *error)
{
    bt_cover_best best = {.other_cost = NAN};
    bt_status status = bt_part_query_find(query, &best, error);
    if (status == BT_OK && best.found)
        status = bt_part_query_optimise(query, &best, error);
    free(best.options.items);
    *cost += best.cost;
    return status == BT_OK && !best.found ? BT_END : status;
}

bt_cost_window bt_cover_query_part_window(const bt_cover_query *self)
{
    return self->parts.count > 1 ? BT_ANY_COST
                                 : bt_cost_window_after(self->window, self->parts.forced_cost);
}

static bt_status visit_part(bt_cover_query *self, const bt_cover_part *part, double *cost,
                            bt_part_visit *visit, void *context, bt_error *error)
{
    bt_part_query query;
    bt_status status =
        bt_part_query_open(&query, part->cover, &self->progress, self->memory, error);
    bt_part_query_set_window(&query, bt_cover_query_part_window(self));
    if (status == BT_OK && self->optimal)
        status = keep_cheapest(&query, cost, error);
    if (status == BT_OK)
        status = visit(context, part, &query, error);
    self->remembers |= query.remembers;
    bt_part_query_close(&query);
    return status;
}

bt_status bt_cover_query_each_part(bt_cover_query *self, bt_part_visit *visit, void *context,
                                   bt_error *error)
{
    double cost = self->parts.forced_cost;
    if (self->parts.infeasible)
        return BT_END;
    for (size_t i = 0; i < self->parts.count; i++)
        BT_TRY(visit_part(self, &self->parts.parts[i], &cost, visit, context, error));
    bool cost_is_known = self->optimal || !self->parts.count;
    return cost_is_known && !bt_cost_window_has(self->window, cost) ? BT_END : BT_OK;
}

/* --- Counting --- */

typedef struct product {
    uint64_t limit;
    bt_count *total, *factor;
} product;

static bt_status multiply(void *context, const bt_cover_part *part, bt_part_query *query,
                          bt_error *error)
{
    (void)part;
    product *self = context;
    bt_status status = bt_part_query_count(query, self->limit, self->factor, error);
    BT_TRY(status == BT_LIMIT_REACHED ? BT_OK : status);
    return bt_count_clipped(self->factor) ? bt_count_multiply(self->total, self->factor, error)
                                          : BT_END;
}

bt_status bt_cover_query_count(bt_cover_query *self, uint64_t limit, bt_count *total,
                               bt_error *error)
{
    product made = {.limit = limit, .total = total, .factor = bt_count_new()};
    bt_count_set(total, 1);
    bt_status status = made.factor ? bt_cover_query_each_part(self, multiply, &made, error)
                                   : bt_fail_memory(error);
    bt_count_free(made.factor);
    if (status == BT_OK && limit && bt_count_clipped(total) >= limit)
        status = BT_LIMIT_REACHED;
    if (status != BT_OK)
        bt_count_set(total, status == BT_LIMIT_REACHED ? limit : 0);
    return status == BT_END ? BT_OK : status;
}

bt_status bt_cover_query_open_rest(bt_cover_query *self, const bt_part_query *above,
                                   bt_cover_state *state, double cost, bool whole, bt_error *error)
{
    *self = (bt_cover_query){.cover = above->cover,
                             .settings = above->progress->settings,
                             .window = bt_cost_window_after(above->window, cost),
                             .memory = above->memory.left};
    bt_progress_start_with(&self->progress, self->settings);
    self->progress.started = above->progress->started;
    BT_TRY(bt_progress_poll(above->progress, error));
    self->progress.reported = above->progress->reported;
    return bt_cover_parts_open_rest(
        &self->parts, state,
        (bt_cover_division){.whole = whole || !bt_cost_window_is_open(self->window)}, error);
}

bt_status bt_cover_count_rest(const bt_part_query *above, bt_cover_state *state, double cost,
                              bt_count *total, bt_error *error)
{
    bt_cover_query query;
    bt_status status = bt_cover_query_open_rest(&query, above, state, cost, false, error);
    return bt_cover_query_close(
        &query, status == BT_OK ? bt_cover_query_count(&query, 0, total, error) : status);
}

/* --- Listing --- */

typedef struct translation {
    const bt_cover_parts *parts;
    bt_solution_sink sink;
    bt_choices solution;
    bt_status status;
} translation;

static bool translate(void *context, const bt_choice *options, size_t count)
{
    translation *self = context;
    const bt_cover_parts *parts = self->parts;
    self->solution.length = 0;
    if ((self->status = bt_cover_part_add_origins(parts->parts, options, count, &self->solution,
                                                  NULL)) != BT_OK ||
        (self->status = bt_cover_part_add_origins(NULL, parts->forced.items, parts->forced.length,
                                                  &self->solution, NULL)) != BT_OK)
        return false;
    if (parts->forced.length)
        bt_choices_sort(&self->solution);
    return self->sink.visit(self->sink.context, self->solution.items, self->solution.length);
}

static bt_status list_part(void *context, const bt_cover_part *part, bt_part_query *query,
                           bt_error *error)
{
    (void)part;
    translation *self = context;
    return bt_part_query_list(
        query, (bt_solution_sink){.limit = self->sink.limit, .visit = translate, .context = self},
        error);
}

bt_status bt_cover_query_list(bt_cover_query *self, bt_solution_sink sink, bt_error *error)
{
    assert(self->parts.count <= 1);
    translation made = {.parts = &self->parts, .sink = sink};
    bt_status status = bt_cover_query_each_part(self, list_part, &made, error);
    if (status == BT_OK && !self->parts.count) {
        sink.visit = translate;
        sink.context = &made;
        status = bt_solution_sink_list(&sink, NULL, 0, error);
    }
    free(made.solution.items);
    return made.status != BT_OK ? bt_fail_memory(error) : status == BT_END ? BT_OK : status;
}
