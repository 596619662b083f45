/* A recursion tree or a game tree, whole, in the order of the search. */
#ifndef BT_VIEW_EXPORT_TREE_H
#define BT_VIEW_EXPORT_TREE_H

#include "view/model/narrate.h"

typedef struct bt_tree_node {
    size_t parent, depth;
    size_t end; /* its descendants are the nodes after it and before this one */
    bt_choice choice;
    bool rejected, solution;
    bool cut;     /* the limit on the depth kept the search from going below it */
    bool repeats; /* a game's position that an ancestor holds too */
    bool unsettled;
    bt_outcome outcome;
} bt_tree_node;

typedef struct bt_tree {
    const bt_view *shown;
    bt_tree_node *nodes; /* the root is the first, and its own parent */
    size_t count, capacity, height, solutions;
    bool cut;
    bt_replay stack;
    bt_progress_tracker progress;
} bt_tree;

/* Settles `stack` on a node. The nodes must be visited in order, from the root. */
bt_status bt_tree_visit(bt_tree *self, size_t index, bt_error *error);

/* What is known of the node last visited, such as "solution" or "good for Vera: win in 3"; or "".
 */
bt_phrase bt_tree_describe(bt_tree *self, size_t index);

bt_status bt_tree_write_text(bt_tree *self, bool ascii, FILE *file, bt_error *error);
bt_status bt_tree_write_json(bt_tree *self, FILE *file, bt_error *error);
bt_status bt_tree_write_dot(bt_tree *self, FILE *file, bt_error *error);
bt_status bt_tree_write_svg(bt_tree *self, FILE *file, bt_error *error);

#endif
