/* Counts, lists, samples, solves and estimates any problem, and chooses the method for each.
 *
 * Depth-first search with a memo needs the least memory, and is all that subproblems need while
 * they form no cycle and nothing is cut by cost. Otherwise their graph is built. If that does not
 * fit, depth-first search takes over again: it is then slower, but as exact. */
#include "estimate/estimate.h"
#include "problem/best_first.h"
#include "problem/depth_first.h"

#include <assert.h>
#include <stdlib.h>

/* Solutions that are taken as they come must not wait for a graph, which may have no end. Rules
 * that avoid repeats themselves show a graph only the arcs that the best solutions need. */
static bool can_use_graph(const bt_query *query)
{
    if (!query->problem->subproblem)
        return false;
    if (query->avoids_repeats)
        return bt_query_seeks_best(query) && query->window.floor == -INFINITY;
    return bt_query_asks_costs(query) || query->verb == BT_SAMPLE ||
           (query->verb == BT_COUNT && !query->sink.limit);
}

static bool needs_graph(const bt_query *query)
{
    bool solves_under_ceiling = query->verb == BT_SOLVE && query->window.floor == -INFINITY;
    return query->has_cycles || query->avoids_repeats ||
           (bt_query_selects(query) && query->problem->bound) ||
           (!bt_cost_window_is_open(query->window) && !solves_under_ceiling);
}

static bt_status answer(bt_query *query, bt_error *error)
{
    bool gave_up = false;
    if (query->problem->subproblem && !needs_graph(query)) {
        bt_status status = bt_query_search_depth_first(query, &query->has_cycles, error);
        if (!query->has_cycles)
            return status;
    }
    if (can_use_graph(query)) {
        bt_status status = bt_query_search_best_first(query, &gave_up, error);
        if (!gave_up)
            return status;
    }
    return bt_query_search_depth_first(query, NULL, error);
}

static bt_status count(const bt_problem *problem, const bt_settings *settings, bt_count *total,
                       uint64_t *tries, bt_error *error)
{
    bt_query query;
    bt_status status = bt_query_open(&query, problem, BT_COUNT, settings, error);
    bt_count_set(query.total = total, 0);
    if (status == BT_OK)
        status = answer(&query, error);
    *tries = query.progress.done;
    bt_query_close(&query);
    return bt_settings_conclude(settings, status, total);
}

bt_status bt_problem_count(const bt_problem *problem, bt_run *run, bt_count *total, bt_error *error)
{
    bt_settings settings = bt_run_settings(run);
    uint64_t tries;
    return count(problem, &settings, total, &tries, error);
}

static bt_status visit_costs(const bt_query *query, bt_cost_visit *visit, void *context,
                             bt_error *error)
{
    const bt_histogram *found = &query->by_cost;
    for (size_t i = 0; i < found->rows; i++) {
        size_t row = query->problem->goal == BT_GOAL_MAX ? found->rows - 1 - i : i;
        bt_count solutions = bt_histogram_count(found, row);
        if (!visit(context, bt_cost_orient(query->problem, bt_histogram_cost(found, row)),
                   &solutions))
            return bt_fail_stopped(error);
    }
    return BT_OK;
}

bt_status bt_problem_count_by_cost(const bt_problem *problem, bt_run *run, bt_cost_visit *visit,
                                   void *context, bt_error *error)
{
    bt_settings settings = bt_run_settings(run);
    bt_query query;
    bt_status status = bt_query_open(&query, problem, BT_COUNT_BY_COST, &settings, error);
    if (status == BT_OK)
        status = answer(&query, error);
    if (status == BT_OK)
        status = visit_costs(&query, visit, context, error);
    bt_query_close(&query);
    return status;
}

typedef struct listing {
    bt_query query;
    bt_costed_visit *visit;
    void *context;
} listing;

static bool visit_with_cost(void *context, const bt_choice *choices, size_t length)
{
    const listing *self = context;
    return self->visit(self->context, choices, length, self->query.listed_cost);
}

static bt_status list(listing *self, const bt_problem *problem, bt_run *run,
                      bt_solution_visit *visit, void *context, bt_error *error)
{
    bt_settings settings = bt_run_settings(run);
    bt_status status = bt_query_open(&self->query, problem, BT_LIST, &settings, error);
    self->query.sink.visit = visit;
    self->query.sink.context = context;
    self->query.lists_costs = self->visit;
    if (status == BT_OK)
        status = answer(&self->query, error);
    bt_query_close(&self->query);
    return status;
}

bt_status bt_problem_list(const bt_problem *problem, bt_run *run, bt_solution_visit *visit,
                          void *context, bt_error *error)
{
    listing self = {0};
    return list(&self, problem, run, visit, context, error);
}

bt_status bt_problem_list_with_costs(const bt_problem *problem, bt_run *run, bt_costed_visit *visit,
                                     void *context, bt_error *error)
{
    listing self = {.visit = visit, .context = context};
    if (!problem->cost)
        return bt_fail(error, BT_BAD_INPUT, "the rules have no function 'cost'");
    return list(&self, problem, run, visit_with_cost, &self, error);
}

/* A quarter of the memory is for the samples. */
bt_status bt_problem_sample(const bt_problem *problem, uint64_t samples, uint64_t seed, bt_run *run,
                            bt_costed_visit *visit, void *context, bt_error *error)
{
    bt_settings settings = bt_run_settings(run);
    bt_sample_request request = {
        .samples = samples, .seed = seed, .visit = visit, .context = context};
    size_t memory = bt_settings_memory(&settings);
    settings.memory = memory - memory / 4;
    bt_query query;
    bt_status status = bt_query_open(&query, problem, BT_SAMPLE, &settings, error);
    query.request = &request;
    query.sample_memory = memory / 4;
    if (status == BT_OK)
        status = answer(&query, error);
    bt_query_close(&query);
    return status == BT_OK && !query.has_solutions ? BT_END : status;
}

bt_status bt_problem_solve(const bt_problem *problem, bt_run *run, bt_solution *solution,
                           bt_error *error)
{
    bt_settings settings = bt_run_settings(run);
    bt_query query;
    bt_status status = bt_query_open(&query, problem, BT_SOLVE, &settings, error);
    if (status == BT_OK)
        status = answer(&query, error);
    bt_incumbent_path *best = &query.incumbent.solution;
    assert(status != BT_OK || best->found == (query.incumbent.cost < INFINITY));
    *solution = (bt_solution){.found = best->found,
                              .choices = best->choices.items,
                              .length = best->choices.length,
                              .cost = bt_cost_orient(problem, best->cost)};
    best->choices.items = NULL;
    bt_query_close(&query);
    return status == BT_OK && !solution->found ? BT_END : status;
}

/* --- Estimates --- */

static bt_status try_counting(const bt_problem *probed, const bt_settings *settings,
                              bt_pilot_run *pilot, bt_error *error)
{
    const bt_problem *problem = &((const bt_restriction *)probed)->original;
    bt_settings whole = *settings;
    whole.has_cost_limits = whole.optimal = false;
    pilot->remembers = probed->key;
    return count(problem, &whole, pilot->solutions, &pilot->tries, error);
}

bt_status bt_problem_estimate(const bt_problem *problem, const bt_probing *probing, bt_run *run,
                              bt_estimate *estimate, bt_error *error)
{
    _Static_assert(offsetof(bt_restriction, problem) == 0, "try_counting casts one to the other");
    bt_restriction simple_paths;
    bt_restriction_init(&simple_paths, problem, bt_restriction_defaults(bt_run_memory(run) / 2));
    bt_status status =
        bt_estimate_with(&simple_paths.problem, try_counting, probing, run, estimate, error);
    bt_restriction_close(&simple_paths);
    return status;
}
