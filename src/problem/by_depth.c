/* Counts the nodes and the solutions at each depth of a problem's tree. Keys and subproblems say
 * nothing of nodes, so nothing is remembered. Subproblems only keep it from going round cycles. */
#include "base/count.h"
#include "problem/query.h"

#include <stdlib.h>

static bt_status search_tree(bt_query *query, const bt_search_space *space, bt_error *error)
{
    bt_tree_search search = bt_query_search(query, space);
    search.depths = query->by_depth;
    search.depths->length = 0;
    return bt_tree_search_run(&search, NULL, error);
}

static bt_status fill_tally(bt_query *query, bt_error *error)
{
    size_t memory = query->progress.settings.memory;
    bt_restriction simple_paths;
    bt_restriction_init(&simple_paths, query->problem, bt_restriction_defaults(memory / 4));
    bt_search_space space = {.problem = &simple_paths.problem, .memory = memory - memory / 4};
    bt_status status = bt_query_take_step(query, &space, search_tree, error);
    bt_restriction_close(&simple_paths);
    return status;
}

bt_status bt_problem_count_by_depth(const bt_problem *problem, size_t depth, bt_run *run,
                                    bt_level_visit *visit, void *context, bt_error *error)
{
    bt_settings settings = bt_run_settings(run);
    bt_depth_tally tally = {.last_depth = depth, .lock = PTHREAD_MUTEX_INITIALIZER};
    bt_query query;
    settings.has_cost_limits = settings.optimal = false;
    settings.limit = 0;
    bt_status status = bt_query_open(&query, problem, BT_COUNT, &settings, error);
    query.by_depth = &tally;
    if (status == BT_OK)
        status = fill_tally(&query, error);
    for (size_t at = 0; status == BT_OK && at < tally.length; at++) {
        bt_count nodes = bt_count_of_row(tally.rows[at].nodes, BT_DEPTH_LIMBS);
        bt_count solutions = bt_count_of_row(tally.rows[at].solutions, BT_DEPTH_LIMBS);
        status = visit(context, at, &nodes, &solutions) ? BT_OK : bt_fail_stopped(error);
    }
    bt_query_close(&query);
    pthread_mutex_destroy(&tally.lock);
    free(tally.rows);
    return status;
}
