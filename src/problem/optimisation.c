/* With bounds, the best solution is found by deepening. Without them it is a memoised recursion, or
 * a plain one where there are no keys. The recursion may end knowing only the first choices of the
 * best solution, and the rest is then rebuilt from the memo. */
#include "problem/optimisation.h"

#include "base/machine.h"
#include "problem/deepening.h"
#include "problem/enumeration.h"

/* After a budget has ended, this is left for rebuilding the best solution so far. */
static const double SECONDS_TO_REBUILD = 0.25;

static bt_status recurse(bt_query *query, const bt_search_space *space, double *largest,
                         bt_error *error)
{
    bt_bounding bounding;
    bt_query_init_bounding(query, space, &bounding);
    bounding.best = &query->incumbent.cost;
    bounding.proved = query->window.floor;
    bt_tree_search search = bt_query_search(query, space);
    search.bounding = &bounding;
    search.incumbent = &query->incumbent;
    bt_status status = bt_tree_search_run(&search, NULL, error);
    *largest = bounding.largest_cost;
    return status == BT_LIMIT_REACHED ? BT_OK : status;
}

static bt_status rebuild(bt_query *query, const bt_search_space *space, double largest,
                         bt_error *error)
{
    const bt_incumbent_path *prefix = &query->incumbent.prefix;
    if (!prefix->found || prefix->cost > query->incumbent.cost)
        return BT_OK;
    return bt_query_find_known(query, space, &prefix->choices, prefix->cost, largest, error);
}

/* If this fails, the best solution that was met whole stands. */
static void rebuild_in_haste(bt_query *query, const bt_search_space *space, double largest)
{
    bt_settings *settings = &query->progress.settings, before = *settings;
    settings->cancelled = NULL;
    settings->time_limit = SECONDS_TO_REBUILD;
    settings->deadline = bt_machine_seconds() + SECONDS_TO_REBUILD;
    bt_error ignored;
    rebuild(query, space, largest, &ignored);
    *settings = before;
}

bt_status bt_query_optimise(bt_query *query, const bt_search_space *space, bt_error *error)
{
    double largest = 0;
    bt_status status =
        (space->problem->bound ? bt_query_deepen : recurse)(query, space, &largest, error);
    if (query->verb != BT_SOLVE)
        return status;
    if (status == BT_OK && query->seeded && query->incumbent.cost < INFINITY)
        status = bt_query_find_known(query, space, NULL, query->incumbent.cost, largest, error);
    else if (status == BT_OK)
        status = rebuild(query, space, largest, error);
    if (status != BT_OK && bt_settings_poll(&query->progress.settings, NULL) == status)
        rebuild_in_haste(query, space, largest);
    return status;
}
