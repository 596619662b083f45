/* A visitor that counts the nodes and the solutions at each depth. */
#ifndef BT_SEARCH_COUNT_BY_DEPTH_H
#define BT_SEARCH_COUNT_BY_DEPTH_H

#include "base/limb.h"
#include "search/dfs.h"

#include <pthread.h>

/* Two limbs hold more nodes than any machine will ever enter. */
enum { BT_DEPTH_LIMBS = 2 };

typedef struct bt_depth_row {
    bt_limb nodes[BT_DEPTH_LIMBS], solutions[BT_DEPTH_LIMBS];
} bt_depth_row;

/* What the visitors of all threads share. */
typedef struct bt_depth_tally {
    size_t last_depth; /* nothing under it is searched */
    pthread_mutex_t lock;
    bt_depth_row *rows; /* of the finished tasks, by depth */
    size_t length, capacity;
} bt_depth_tally;

/* NULL without memory. */
bt_dfs_visitor *bt_count_by_depth_new(bt_depth_tally *tally);

#endif
