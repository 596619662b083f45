/*
 * The order in which the searches for a family of row sets take their rows.
 *
 * Each set is split into a prefix and two last rows, so that many sets have
 * the same prefix. The prefixes form a trie, whose every node is searched
 * once.
 */
#ifndef BT_QUEENS_COLOURS_ROW_TREE_H
#define BT_QUEENS_COLOURS_ROW_TREE_H

#include "queens/colours/plan.h"

/* The sets that have one prefix. The offset of a pair of rows is its set's number times `stride`.
 */
typedef struct bt_row_prefix {
    bt_line_set rows;
    size_t tail_row_count, pair_count;
    uint8_t tail_rows[BT_TAIL_ROWS_MAX];
    bt_tail_pair *pairs;
} bt_row_prefix;

typedef struct bt_row_node {
    int row; /* as in a bt_line_set */
    const struct bt_row_node *child, *sibling;
    const bt_row_prefix *prefix; /* if it has no child */
} bt_row_node;

typedef struct bt_row_tree {
    const bt_row_node *root; /* the first child of the empty prefix; NULL for sets of two rows */
    size_t prefix_count, node_count;
    bt_row_prefix prefixes[BT_FAMILY_MAX];
    bt_tail_pair pairs[BT_FAMILY_MAX];
    bt_row_node nodes[BT_FAMILY_MAX * BT_COLOUR_LINES_MAX];
} bt_row_tree;

/* The sets differ, in at most BT_OUTER_ROWS_MAX rows, and have the same size of at least 2. Row i
 * is |4i - middle| half-rows from the centre of the board. */
void bt_row_tree_build(bt_row_tree *tree, const bt_line_set *sets, size_t count, int middle,
                       uint32_t stride);

#endif
