/* Writes a tree that has been built as indented text, as JSON or as Graphviz DOT. */
#ifndef BT_VIEW_EXPORT_TREE_TEXT_H
#define BT_VIEW_EXPORT_TREE_TEXT_H

#include "view/export/tree.h"

bt_status bt_tree_write_text(bt_tree *self, bool ascii, FILE *file, bt_error *error);
bt_status bt_tree_write_json(bt_tree *self, FILE *file, bt_error *error);
bt_status bt_tree_write_dot(bt_tree *self, FILE *file, bt_error *error);

#endif
