/* The graph in which two items are neighbours if they share an option. */
#ifndef BT_COVER_SWEEP_ITEM_GRAPH_H
#define BT_COVER_SWEEP_ITEM_GRAPH_H

#include "cover/index.h"

typedef struct bt_item_graph {
    /* By item, and one more: where its primary neighbours lie. An item without width has none. */
    size_t *starts;
    uint32_t *neighbours;
    size_t capacity;
    /* The items, in the low bits. The primary ones come first, and of those the least connected. */
    uint64_t *by_degree;
    uint64_t work; /* in about nanoseconds */
} bt_item_graph;

/* The most neighbours that all items can have together. */
size_t bt_item_graph_pairs(const bt_cover_index *index);

/* Close it even if it fails to open. */
bt_status bt_item_graph_open(bt_item_graph *graph, const bt_cover_index *index,
                             const int32_t *widths, bt_error *error);
void bt_item_graph_close(bt_item_graph *graph);

/* A shortest path between two of the least connected items. In a grid, that is a side. `path` has
 * room for all items, and gets a primary item for each on the way. */
bt_status bt_item_graph_find_side(bt_item_graph *graph, const bt_cover_index *index, uint32_t *path,
                                  size_t *length, bt_error *error);

#endif
