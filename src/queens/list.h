/* A board's search tree, with the fastest way through it. */
#ifndef BT_QUEENS_LIST_H
#define BT_QUEENS_LIST_H

#include "queens/symmetry.h"
#include "run/tree.h"

/* `tree` points into the struct, so it must stay where it was filled in. */
typedef struct bt_queens_tree {
    bt_tree tree;
    bt_group group;     /* the identity alone, unless one solution a class is wanted */
    bt_squares squares; /* only if `masked` */
    bool masked;
} bt_queens_tree;

bt_status bt_queens_tree_init(bt_queens_tree *self, const bt_queens *board, bool unique,
                              bt_error *error);

#endif
