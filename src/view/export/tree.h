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
    bool pruned, remembered, improves;
    double cost, bound;   /* as in bt_step */
    double recalled_cost; /* of the best solution under a node that is remembered, or NAN */
    uint64_t recalled_solutions;
    bt_outcome outcome;
    int32_t margin;
} bt_tree_node;

typedef struct bt_tree {
    const bt_view *shown;
    bt_tree_node *nodes; /* the root is the first, and its own parent */
    size_t count, capacity, height, solutions;
    bool cut;
    double best; /* NAN without one */
    bt_replay stack;
    bt_progress_tracker progress;
} bt_tree;

static inline bool bt_tree_has_margins(const bt_tree *self)
{
    return self->shown->game && self->shown->game->score && !self->shown->value_only;
}

/* Close it even if it fails to open. */
bt_status bt_tree_open(bt_tree *self, const bt_view *shown, bt_error *error);
void bt_tree_close(bt_tree *self);

/* Runs the search and keeps its nodes. If there are over `most`, it fails with BT_BAD_INPUT and
 * names a depth that fits. */
bt_status bt_tree_build(bt_tree *self, size_t most, bt_error *error);

/* Settles `stack` on a node. The nodes must be visited in order, from the root. */
bt_status bt_tree_visit(bt_tree *self, size_t index, bt_error *error);

/* What is known of the node last visited, such as "solution" or "good for Vera: win in 3"; or "".
 */
bt_phrase bt_tree_describe(bt_tree *self, size_t index);

#endif
