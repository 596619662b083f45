/* Counting, with a memo where the rules have keys. */
#include "problem/counting.h"

#include <assert.h>

static bt_status count_by_cost(bt_query *query, const bt_search_space *space, bool cheapest_only,
                               bt_error *error)
{
    assert(!space->memo || space->keys_fix_costs);
    bt_cost_tally tally = {
        .memo = space->memo, .cheapest_only = cheapest_only, .lock = PTHREAD_MUTEX_INITIALIZER};
    bt_tree_search search = bt_query_search(query, space);
    search.tally = &tally;
    bt_status status = bt_tree_search_run(&search, NULL, error);
    pthread_mutex_destroy(&tally.lock);
    bt_histogram_close(&query->by_cost);
    query->by_cost = tally.total;
    BT_TRY(status);
    return bt_histogram_sort(&query->by_cost, error);
}

bt_status bt_query_count(bt_query *query, const bt_search_space *space, bt_error *error)
{
    if (query->verb == BT_COUNT_BY_COST)
        return count_by_cost(query, space, false, error);
    bt_tree_search search = bt_query_search(query, space);
    search.counts = space->memo;
    search.counts_by_path = query->counts_by_path;
    search.sink = query->sink;
    return bt_tree_search_run(&search, query->total, error);
}

bt_status bt_query_count_cheapest(bt_query *query, const bt_search_space *space, bt_error *error)
{
    BT_TRY(count_by_cost(query, space, true, error));
    if (query->verb == BT_COUNT_BY_COST || !query->by_cost.rows)
        return BT_OK;
    bt_count solutions = bt_histogram_count(&query->by_cost, 0);
    assert(bt_count_clipped(query->total) == 0);
    BT_TRY(bt_count_add(query->total, &solutions, error));
    uint64_t limit = query->sink.limit;
    return limit && bt_count_clipped(query->total) >= limit ? BT_LIMIT_REACHED : BT_OK;
}
