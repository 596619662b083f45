/* A visitor that counts the solutions of each cost. */
#ifndef BT_SEARCH_COUNT_BY_COST_H
#define BT_SEARCH_COUNT_BY_COST_H

#include "search/fast_dfs.h"
#include "search/histogram.h"

#include <pthread.h>

/* What the visitors of all threads share. */
typedef struct bt_cost_tally {
    bt_memo *memo; /* optional: for keys that fix the further costs, which must be whole */
    bool cheapest_only;
    double least; /* for unranking the cheapest solutions: their cost */
    pthread_mutex_t lock;
    bt_histogram total; /* of the finished tasks */
} bt_cost_tally;

/* NULL without memory. */
bt_dfs_visitor *bt_count_by_cost_new(bt_cost_tally *tally);

#endif
