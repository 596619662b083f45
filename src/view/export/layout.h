/* A tidy layout of a tree, in linear time. */
#ifndef BT_VIEW_EXPORT_LAYOUT_H
#define BT_VIEW_EXPORT_LAYOUT_H

#include "view/export/tree.h"

/* Gives each node a place across the page. The least is 0, two nodes of one level are at least 1
 * apart and in order, a parent is midway between its first and last child, and equal subtrees look
 * the same. */
bt_status bt_layout_tree(const bt_tree_node *nodes, size_t count, double *places, bt_error *error);

#endif
