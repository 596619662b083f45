/* Checks a question against the problem, and sets up the searches that answer it. */
#include "problem/query.h"

#include "search/subproblem_check.h"

#include <assert.h>

static void poll_budgets(bt_stop *stop)
{
    if (bt_progress_poll(&((bt_query *)stop)->progress, NULL) != BT_OK)
        stop->requested = true;
}

bt_status bt_query_explain(bt_query *query, bt_status status, bt_error *error)
{
    BT_TRY(bt_problem_fault(query->problem, error));
    if (status == BT_CANCELLED)
        BT_TRY(bt_settings_poll(&query->progress.settings, error));
    return status;
}

static bt_status read_cost_limits(bt_query *self, const bt_settings *settings, bt_error *error)
{
    BT_TRY(bt_cost_check_limits(settings->least_cost, settings->most_cost, error));
    bool negated = self->problem->goal == BT_GOAL_MAX;
    self->window =
        (bt_cost_window){.floor = negated ? 0 - settings->most_cost : settings->least_cost,
                         .ceiling = negated ? 0 - settings->least_cost : settings->most_cost};
    return BT_OK;
}

static bt_status check_subproblems(bt_query *self, bt_error *error)
{
    bt_subproblem_check check = {.problem = self->problem,
                                 .asks_costs = bt_query_asks_costs(self),
                                 .asks_bounds = bt_query_selects(self),
                                 .stop = &self->stop};
    bt_status status = bt_subproblem_check_run(&check, error);
    self->has_cycles = check.has_cycles;
    self->avoids_repeats = check.avoids_repeats;
    return bt_query_explain(self, status, error);
}

bt_status bt_query_open(bt_query *query, const bt_problem *problem, bt_verb verb,
                        const bt_settings *settings, bt_error *error)
{
    *query = (bt_query){.stop.poll = poll_budgets,
                        .problem = problem,
                        .verb = verb,
                        .window = BT_ANY_COST,
                        .optimal = settings->optimal && verb != BT_SOLVE,
                        .seeded = settings->seeded && verb == BT_SOLVE,
                        .sink.limit = verb == BT_COUNT || verb == BT_LIST ? settings->limit : 0,
                        .incumbent.cost = INFINITY};
    bt_progress_start_with(&query->progress, *settings);
    BT_TRY(bt_problem_validate(problem, error));
    if (settings->has_cost_limits)
        BT_TRY(read_cost_limits(query, settings, error));
    if (!problem->cost && bt_query_asks_costs(query))
        return bt_fail(error, BT_BAD_INPUT,
                       "this question is about costs, and the rules have no function 'cost'");
    query->needs_whole_costs = problem->subproblem && (query->optimal || verb == BT_COUNT_BY_COST ||
                                                       settings->has_cost_limits);
    BT_TRY(bt_settings_poll(settings, error));
    return problem->subproblem ? check_subproblems(query, error) : BT_OK;
}

void bt_query_close(bt_query *query)
{
    bt_histogram_close(&query->by_cost);
    bt_incumbent_close(&query->incumbent);
}

void bt_query_prove(bt_query *query, double bound)
{
    bound = bt_cost_max(bound, query->window.floor);
    query->progress.bound =
        bt_cost_orient(query->problem, bt_cost_min(bound, query->incumbent.cost));
}

bt_status bt_search_space_open(bt_search_space *space, const bt_query *query,
                               const bt_problem *problem, size_t memory, bt_error *error)
{
    assert(!problem->subproblem);
    size_t for_memo = problem->key ? memory / 3 * 2 : 0;
    *space = (bt_search_space){
        .problem = problem,
        .keys_fix_costs = problem->key && query->problem->subproblem && bt_query_asks_costs(query),
        .memo = problem->key ? bt_memo_new(for_memo, query->progress.settings.threads) : NULL,
        .memory = memory - for_memo};
    return problem->key && !space->memo ? bt_fail_memory(error) : BT_OK;
}

void bt_search_space_close(bt_search_space *space)
{
    bt_memo_free(space->memo);
}

bt_status bt_query_take_step(bt_query *query, const bt_search_space *space, bt_query_step *step,
                             bt_error *error)
{
    bt_status status = step(query, space, error);
    if (status != BT_OUT_OF_MEMORY || query->verb == BT_LIST || query->has_solutions ||
        query->progress.settings.threads == 1)
        return status;
    query->progress.settings.threads = 1;
    query->progress.done = 0;
    return step(query, space, error);
}

bt_tree_search bt_query_search(bt_query *query, const bt_search_space *space)
{
    return (bt_tree_search){
        .problem = space->problem, .progress = &query->progress, .memory = space->memory};
}

void bt_query_init_bounding(const bt_query *query, const bt_search_space *space,
                            bt_bounding *bounding)
{
    bt_bounding_init(bounding);
    bounding->asks_costs = bt_query_asks_costs(query) || query->lists_costs;
    bounding->asks_bounds = bt_query_selects(query) && space->problem->bound;
    bounding->window = query->window;
    bounding->memo = space->memo;
    bounding->keys_fix_costs = space->keys_fix_costs;
}
