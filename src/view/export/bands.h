/* Cuts a wide tree into bands, which a figure puts one below another. A band is a stretch of the
 * nodes in preorder. It starts with the ancestors of its first node again. */
#ifndef BT_VIEW_EXPORT_BANDS_H
#define BT_VIEW_EXPORT_BANDS_H

#include "view/export/tree.h"

typedef struct bt_placed_node {
    size_t node;   /* its index in the tree */
    size_t parent; /* its parent's among the placed nodes, unless it is the root */
    size_t band;
    double place; /* across its band, as bt_layout_tree gives it */
    bool repeated;
} bt_placed_node;

typedef struct bt_bands {
    bt_placed_node *placed;
    size_t count, band_count;
    double across; /* the greatest place */
} bt_bands;

/* Makes at most `wanted` bands of about one width. The caller frees `placed`, even on failure. */
bt_status bt_bands_cut(const bt_tree *tree, size_t wanted, bt_bands *bands, bt_error *error);

#endif
