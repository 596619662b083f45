/*
 * Listing, and finding one solution. Both remember dead ends.
 *
 * A search in random order can be stuck under one bad early choice. So it
 * takes turns with short searches from the start, whose lengths are those of
 * Luby, Sinclair and Zuckerman (1993). Where there is no solution, those at
 * most double the work.
 */
#include "problem/enumeration.h"

#include <assert.h>
#include <float.h>
#include <stdlib.h>

#include "search/luby.h"

enum { LEAST_RESTART = 256, RESTARTS_PER_DOUBLING = 4096 };

/* Each thread would have to find the blocked subproblems for itself, and again for each task. */
static void block_dead_ends(const bt_query *query, const bt_search_space *space,
                            bt_tree_search *search)
{
    if (!space->restriction || !query->problem->subproblem || bt_query_selects(query))
        return;
    search->bounding->on_dead_end = bt_restriction_block;
    search->indivisible = &space->restriction->met_cycle;
}

bt_status bt_query_enumerate(bt_query *query, const bt_search_space *space, bt_error *error)
{
    bt_bounding bounding;
    bt_query_init_bounding(query, space, &bounding);
    bt_tree_search search = bt_query_search(query, space);
    search.sink = query->sink;
    search.pass = query->pass;
    search.listed_cost = &query->listed_cost;
    search.bounding = bounding.memo || bounding.asks_costs ? &bounding : NULL;
    block_dead_ends(query, space, &search);
    return bt_tree_search_run(&search, query->total, error);
}

static bt_status run_slice(bt_tree_search *search, bt_search_slice *slice, uint64_t nodes,
                           bt_error *error)
{
    slice->most_nodes = nodes;
    slice->most_bytes = SIZE_MAX;
    search->slice = slice;
    bt_status status = bt_tree_search_run(search, NULL, error);
    search->slice = NULL;
    return status == BT_OK && bt_search_slice_is_finished(slice) ? BT_END : status;
}

/* Starting a search takes a while, so the unit of the lengths grows with the work. */
static bt_status search_with_restarts(bt_tree_search *search, uint64_t seed, bt_error *error)
{
    bt_random random = {seed};
    bt_search_slice lasting = {0};
    bt_status status = BT_OK;
    search->random = &random;
    for (bt_luby luby = BT_LUBY_START; status == BT_OK; bt_luby_advance(&luby)) {
        uint64_t nodes = luby.length * (LEAST_RESTART + search->nodes / RESTARTS_PER_DOUBLING);
        bt_search_slice restart = {0};
        if ((status = run_slice(search, &lasting, nodes, error)) == BT_OK)
            status = run_slice(search, &restart, nodes, error);
        bt_search_slice_close(&restart);
    }
    bt_search_slice_close(&lasting);
    search->random = NULL;
    return status == BT_END ? BT_OK : status;
}

static bt_status adopt(bt_query *query, const bt_choices *prefix, const bt_incumbent_path *rest,
                       bt_error *error)
{
    bt_choices whole = {0};
    size_t before = prefix ? prefix->length : 0;
    for (size_t i = 0; i < before + rest->choices.length; i++)
        if (bt_choices_add(&whole, i < before ? prefix->items[i] : rest->choices.items[i - before],
                           error) != BT_OK) {
            free(whole.items);
            return BT_OUT_OF_MEMORY;
        }
    bt_incumbent_replace(&query->incumbent, &whole, rest->cost);
    return BT_OK;
}

/* BT_END if there is none. The rest of a prefix is in the memo, where threads would not help. */
static bt_status find_first(bt_query *query, const bt_search_space *space, const bt_choices *prefix,
                            double ceiling, bt_error *error)
{
    bt_bounding bounding;
    bt_incumbent first = {.cost = INFINITY};
    bt_query_init_bounding(query, space, &bounding);
    bounding.window.ceiling = ceiling;
    bt_tree_search search = bt_query_search(query, space);
    search.bounding = &bounding;
    search.incumbent = &first;
    search.prefix = prefix;
    search.most_workers = prefix ? 1 : 0;
    block_dead_ends(query, space, &search);
    bt_status status = query->seeded && !prefix
                           ? search_with_restarts(&search, query->progress.settings.seed, error)
                           : bt_tree_search_run(&search, NULL, error);
    if (status == BT_OK || status == BT_LIMIT_REACHED)
        status = first.solution.found ? adopt(query, prefix, &first.solution, error) : BT_END;
    bt_incumbent_close(&first);
    return status;
}

bt_status bt_query_find_first(bt_query *query, const bt_search_space *space, bt_error *error)
{
    bt_status status = find_first(query, space, NULL, query->window.ceiling, error);
    return status == BT_END ? BT_OK : status;
}

/* The allowance for rounding grows from the scale of the cost itself. The largest cost may lie far
 * from the best solution, so it only says when to give up. */
bt_status bt_query_find_known(bt_query *query, const bt_search_space *space,
                              const bt_choices *prefix, double cost, double largest,
                              bt_error *error)
{
    double least =
        bt_cost_max(0x1p-50 * (cost != 0 ? fabs(cost) : bt_cost_min(largest, 1)), DBL_MIN);
    double most = 0x1p-32 * bt_cost_max(largest, fabs(cost));
    double slack = 0;
    while (slack <= most) {
        double ceiling = bt_cost_min(cost + slack, query->window.ceiling);
        bt_status status = find_first(query, space, prefix, ceiling, error);
        if (status != BT_END)
            return status;
        slack = bt_cost_max(64 * slack, least);
    }
    if (!query->problem->subproblem)
        return bt_problem_fail_replay(query->problem, 0, error);
    return bt_problem_fail_subproblem(
        query->problem, "one state of a subproblem has a solution that another of it lacks", error);
}
