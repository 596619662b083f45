/* Depth-first search of a board, row by row on bit masks. It meets solutions in lexicographic
 * order. */
#ifndef BT_QUEENS_BITMASK_DFS_H
#define BT_QUEENS_BITMASK_DFS_H

#include "parallel/depth_split.h"
#include "queens/board.h"

/* `squares` must outlive the subtree engine. */
bt_subtree_engine bt_bitmask_dfs_engine(const bt_squares *squares);

/* The estimated number of legal placements of the first 0, 1, ... rows. The probes are seeded and
 * use integers only, so the result depends on the board alone. Each saturates at 2^52. */
typedef struct bt_bitmask_dfs_shape {
    uint64_t nodes[BT_MASK_SIZE + 1];
    uint64_t total;
} bt_bitmask_dfs_shape;

bt_bitmask_dfs_shape bt_bitmask_dfs_probe(const bt_squares *squares);

#endif
