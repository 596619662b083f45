/* Finds one solution, and the cheapest if there are costs. Every part gets some solution before any
 * is improved, so that there is a best so far when a budget ends.
 *
 * A seed shuffles the instance, and keeps the work on one thread so that it can be repeated. */
#include "base/array.h"
#include "cover/costs.h"
#include "cover/query.h"

#include <stdlib.h>

typedef struct solving {
    bt_cover_query query;
    bt_cover_best *bests; /* by part */
    double cost;          /* of them all, and of the forced options */
} solving;

typedef bt_status solving_stage(bt_part_query *query, bt_cover_best *best, bt_error *error);

/* BT_END if some part has no solution. */
static bt_status solve_parts(solving *self, solving_stage *stage, bt_error *error)
{
    bt_cover_query *whole = &self->query;
    for (size_t i = 0; i < whole->parts.count; i++) {
        bt_cover_best *best = &self->bests[i];
        bt_part_query query;
        best->other_cost = self->cost - best->cost;
        best->others_proved = i + 1 == whole->parts.count;
        bt_status status = bt_part_query_open(&query, whole->parts.parts[i].cover, &whole->progress,
                                              whole->memory, error);
        bt_part_query_set_window(&query, bt_cover_query_part_window(whole));
        if (status == BT_OK)
            status = stage(&query, best, error);
        bt_part_query_close(&query);
        self->cost = best->other_cost + best->cost;
        BT_TRY(status == BT_OK && !best->found ? BT_END : status);
    }
    return BT_OK;
}

static bt_status solve(solving *self, bt_error *error)
{
    bt_cover_query *query = &self->query;
    bt_random random = {query->settings.seed};
    query->optimal = true;
    BT_TRY(bt_cover_query_divide(
        query, (bt_cover_division){.random = query->settings.seeded ? &random : NULL}, error));
    if (query->parts.infeasible)
        return BT_END;
    if (!(self->bests = calloc(query->parts.count + 1, sizeof *self->bests)))
        return bt_fail_memory(error);
    self->cost = query->parts.forced_cost;
    BT_TRY(solve_parts(self, bt_part_query_find, error));
    if (!query->cover->costs)
        return BT_OK;
    if (bt_cost_window_has(query->window, self->cost))
        query->progress.best = self->cost;
    return solve_parts(self, bt_part_query_optimise, error);
}

/* Leaves `solution` without one unless every part has its own, and their cost is wanted. */
static bt_status assemble(const solving *self, bt_solution *solution, bt_choices *options,
                          bt_error *error)
{
    const bt_cover_parts *parts = &self->query.parts;
    BT_TRY(BT_RESERVE(options->items, options->capacity, 1, error));
    BT_TRY(
        bt_cover_part_add_origins(NULL, parts->forced.items, parts->forced.length, options, error));
    for (size_t i = 0; i < parts->count; i++) {
        const bt_cover_best *best = &self->bests[i];
        if (!best->found)
            return BT_OK;
        BT_TRY(bt_cover_part_add_origins(&parts->parts[i], best->options.items,
                                         best->options.length, options, error));
    }
    bt_choices_sort(options);
    double cost = bt_cover_cost(self->query.cover, options->items, options->length);
    if (bt_cost_window_has(self->query.window, cost))
        *solution = (bt_solution){
            .found = true, .choices = options->items, .length = options->length, .cost = cost};
    return BT_OK;
}

bt_status bt_cover_solve(const bt_cover *cover, bt_run *run, bt_solution *solution, bt_error *error)
{
    bt_settings settings = bt_run_settings(run);
    solving self = {0};
    bt_choices options = {0};
    settings.optimal = false;
    settings.threads = settings.seeded ? 1 : settings.threads;
    *solution = (bt_solution){0};
    bt_status status = bt_cover_query_open(&self.query, cover, &settings, error);
    if (status == BT_OK)
        status = solve(&self, error);
    if (self.bests && assemble(&self, solution, &options, NULL) != BT_OK)
        status = bt_fail_memory(error);
    if (!solution->found)
        free(options.items);
    for (size_t i = 0; self.bests && i < self.query.parts.count; i++)
        free(self.bests[i].options.items);
    free(self.bests);
    return bt_cover_query_close(&self.query, status == BT_OK && !solution->found ? BT_END : status);
}
