/* Writes a tree that has been built as a figure in SVG. */
#ifndef BT_VIEW_EXPORT_TREE_SVG_H
#define BT_VIEW_EXPORT_TREE_SVG_H

#include "view/export/tree.h"

bt_status bt_tree_write_svg(bt_tree *self, FILE *file, bt_error *error);

#endif
