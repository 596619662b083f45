/* Answers a query on a restriction of the problem. A question about all of the best solutions takes
 * two searches as a rule: one finds the best cost, and the other what has that cost. */
#include "problem/depth_first.h"

#include "problem/counting.h"
#include "problem/enumeration.h"
#include "problem/optimisation.h"
#include "problem/sampling.h"

#include <assert.h>

/* An eighth of the memory is for the subproblems of the paths. */
bt_restriction_options bt_query_restriction(const bt_query *query, bt_cost_window window)
{
    bool restricts = query->problem->subproblem || !bt_cost_window_is_open(window);
    return (bt_restriction_options){.window = window,
                                    .asks_costs =
                                        query->problem->subproblem && bt_query_asks_costs(query),
                                    .whole_costs = query->needs_whole_costs,
                                    .forgets = query->avoids_repeats,
                                    .memory = restricts ? query->progress.settings.memory / 8 : 0};
}

static bt_status search_restriction(bt_query *query, const bt_problem *problem,
                                    bt_restriction_options options, bt_query_step *step,
                                    bool *met_cycle, bt_error *error)
{
    bt_restriction restriction;
    bt_search_space space;
    bt_restriction_init(&restriction, problem, options);
    restriction.met_cycle = query->has_cycles || query->avoids_repeats;
    bt_status status =
        bt_search_space_open(&space, query, &restriction.problem,
                             query->progress.settings.memory - options.memory, error);
    space.restriction = &restriction;
    if (status == BT_OK)
        status = bt_query_take_step(query, &space, step, error);
    if (met_cycle)
        *met_cycle = restriction.failed && status == BT_CANCELLED;
    bt_search_space_close(&space);
    bt_restriction_close(&restriction);
    return status;
}

/* --- Cycles that improve the cost --- */

/* Gives BT_LIMIT_REACHED if there is any solution after the way, even one that goes back over it.
 */
static bt_status search_past(bt_query *query, const bt_search_space *space, const bt_choices *way,
                             bt_error *error)
{
    bt_restriction restriction;
    bt_restriction_options options = bt_restriction_defaults(space->restriction->options.memory);
    options.first_level = way->length;
    options.forgets = true;
    bt_restriction_init(&restriction, query->problem, options);
    bt_memo *unused = bt_memo_new(0, 1);
    bt_bounding bounding;
    bt_bounding_init(&bounding);
    bounding.asks_bounds = query->problem->bound;
    bounding.memo = unused;
    bounding.on_dead_end = bt_restriction_block;
    bt_tree_search search = bt_query_search(query, space);
    search.problem = &restriction.problem;
    search.bounding = &bounding;
    search.prefix = way;
    search.most_workers = 1;
    search.sink.limit = 1;
    bt_status status = unused ? bt_tree_search_run(&search, NULL, error) : bt_fail_memory(error);
    bt_memo_free(unused);
    bt_restriction_close(&restriction);
    return status;
}

static bt_status judge_cycle(bt_query *query, const bt_search_space *space, bt_error *error)
{
    const struct bt_improving_cycle *cycle = &space->restriction->cycle;
    bt_choices way = {.items = cycle->way.items, .length = cycle->start};
    bt_status status = search_past(query, space, &way, error);
    if (status == BT_LIMIT_REACHED)
        return bt_cost_fail_cycle(query->problem, &cycle->way, cycle->start, cycle->gain, error);
    BT_TRY(status);
    return bt_restriction_excuse_cycle(space->restriction, error);
}

static bt_status find_best(bt_query *query, const bt_search_space *space, bt_error *error)
{
    const bt_restriction *restriction = space->restriction;
    for (;;) {
        bt_status status = bt_query_optimise(query, space, error);
        if (status != BT_CANCELLED || !restriction->cycle.returned_to.count)
            return status;
        BT_TRY(judge_cycle(query, space, error));
    }
}

static bt_status enumerate(bt_query *query, const bt_search_space *space, bt_error *error)
{
    return (query->verb == BT_SAMPLE ? bt_query_sample_by_listing
                                     : bt_query_enumerate)(query, space, error);
}

/* The bounds in the memo lead the second search straight to the best solutions. */
static bt_status enumerate_best(bt_query *query, const bt_search_space *space, bt_error *error)
{
    BT_TRY(find_best(query, space, error));
    if (query->incumbent.cost == INFINITY)
        return BT_OK;
    query->window.ceiling = query->incumbent.cost;
    space->restriction->options.on_cycle = BT_CYCLE_GOES_ON;
    return enumerate(query, space, error);
}

/* --- Choosing the steps --- */

/* Branch and bound keeps to a ceiling itself. Under a floor, keys must include the cost so far. */
static bt_restriction_options for_branch_and_bound(const bt_query *query, bt_on_cycle on_cycle)
{
    bool has_floor = query->problem->subproblem && query->window.floor > -INFINITY;
    bt_restriction_options options =
        bt_query_restriction(query, has_floor ? query->window : BT_ANY_COST);
    options.seeks_best = bt_query_seeks_best(query);
    options.on_cycle = options.seeks_best ? on_cycle : BT_CYCLE_GOES_ON;
    return options;
}

/* A user's key says nothing of costs. A cycle among the best solutions costs nothing, so no ceiling
 * hides it. */
static bt_status count_in_window(bt_query *query, bt_query_step *step, bool *met_cycle,
                                 bt_error *error)
{
    bt_problem problem = *query->problem;
    bt_restriction_options options = bt_query_restriction(query, query->window);
    if (bt_query_asks_costs(query))
        problem.key = NULL;
    options.seeks_best = query->optimal;
    options.cuts_are_safe = query->optimal && query->window.floor == -INFINITY;
    options.on_cycle = met_cycle ? BT_CYCLE_FAILS : BT_CYCLE_GOES_ON;
    return search_restriction(query, &problem, options, step, met_cycle, error);
}

static bt_status count_subtrees(bt_query *query, bool *met_cycle, bt_error *error)
{
    bool samples = query->verb == BT_SAMPLE;
    bt_query_step *count = samples ? bt_query_sample_by_counts : bt_query_count;
    if (!query->optimal)
        return count_in_window(query, count, met_cycle, error);
    if (met_cycle || (!query->problem->subproblem && !query->problem->bound))
        return count_in_window(query, samples ? bt_query_sample_cheapest : bt_query_count_cheapest,
                               met_cycle, error);
    BT_TRY(search_restriction(query, query->problem,
                              for_branch_and_bound(query, BT_CYCLE_FAILS_IF_IMPROVING), find_best,
                              NULL, error));
    if (query->incumbent.cost == INFINITY)
        return BT_OK;
    query->window.ceiling = query->incumbent.cost;
    return count_in_window(query, count, NULL, error);
}

static bt_query_step *step_for(const bt_query *query)
{
    if (query->verb == BT_SOLVE)
        return query->problem->cost ? find_best : bt_query_find_first;
    return query->optimal ? enumerate_best : enumerate;
}

/* The alternative is to take the solutions one by one. That can use the dead ends of a user's key,
 * and checks the bounds. Among cycles, it soon reaches a limit. */
static bool counts_subtrees(const bt_query *query)
{
    const bt_problem *problem = query->problem;
    if (query->verb == BT_SAMPLE)
        return problem->subproblem || (problem->key && !bt_query_selects(query));
    if (query->verb != BT_COUNT)
        return query->verb == BT_COUNT_BY_COST;
    if (!bt_query_selects(query))
        return !(query->sink.limit && query->has_cycles);
    return problem->subproblem || (query->optimal && !problem->bound && !problem->key);
}

bt_status bt_query_search_depth_first(bt_query *query, bool *met_cycle, bt_error *error)
{
    if (counts_subtrees(query))
        return count_subtrees(query, met_cycle, error);
    bt_on_cycle on_cycle = met_cycle ? BT_CYCLE_FAILS : BT_CYCLE_FAILS_IF_IMPROVING;
    return search_restriction(query, query->problem, for_branch_and_bound(query, on_cycle),
                              step_for(query), met_cycle, error);
}
