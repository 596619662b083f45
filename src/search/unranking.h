/*
 * What makes a counting visitor find the solutions of given ranks, where the
 * host has a `gap`. That is the number of solutions that the search must pass
 * before the next one wanted. The host's `found` hears only of that one, and
 * must then end the search or add the distance to the next.
 */
#ifndef BT_SEARCH_UNRANKING_H
#define BT_SEARCH_UNRANKING_H

#include "base/count.h"
#include "search/fast_dfs.h"

/* Whether a wanted solution is among the next so many. Their subtree must then be searched, even if
 * its count is known. */
static inline bool bt_unranking_wants(const bt_dfs *dfs, const bt_count *solutions)
{
    return dfs->host.gap && bt_count_compare(solutions, dfs->host.gap) > 0;
}

/* Passes the solution on the stack, or the solutions of a subtree that holds no wanted one. */
static inline bt_status bt_unranking_pass(bt_dfs *dfs, const bt_count *solutions, bt_error *error)
{
    if (bt_unranking_wants(dfs, solutions))
        BT_TRY(dfs->host.found(dfs->host.context, bt_count_clipped(solutions), 0, error));
    bt_count_subtract(dfs->host.gap, solutions);
    return BT_OK;
}

#endif
