/*
 * The best solution so far. It is for one thread at a time, but any may read
 * its cost. Set that to infinity, and the rest to zero.
 */
#ifndef BT_SEARCH_INCUMBENT_H
#define BT_SEARCH_INCUMBENT_H

#include "search/fast_dfs.h"

typedef struct bt_incumbent_path {
    bool found;
    double cost;
    bt_choices choices;
    size_t kept; /* how much of it is the same as the source's last path */
} bt_incumbent_path;

typedef struct bt_incumbent {
    _Atomic double cost; /* the lower of the two below */
    bt_incumbent_path solution;
    bt_incumbent_path prefix; /* of a solution that only the memo knows the rest of */
    const bt_dfs *source;
} bt_incumbent;

void bt_incumbent_close(bt_incumbent *incumbent);

/* Takes the search's path, if it is the first or the cheapest. It must hear of every path that the
 * search finds. */
bt_status bt_incumbent_offer(bt_incumbent *incumbent, const bt_dfs *from, double cost,
                             bool is_prefix, bt_error *error);

/* Takes over `choices` as the solution, whatever it had before. */
void bt_incumbent_replace(bt_incumbent *incumbent, bt_choices *choices, double cost);

#endif
