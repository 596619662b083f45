/* The part of a problem's tree that a check has explored, with what the rules answered at each
 * node.
 *
 * One walker explores it, by `apply` and `undo`, as a search does. Whenever that walker is at a
 * node again, the rules must answer as before. A node comes after its parent, and its children lie
 * together. */
#ifndef BT_CHECK_TREE_H
#define BT_CHECK_TREE_H

#include "base/intern.h"
#include "check/walker.h"

#define BT_NO_NODE UINT32_MAX

typedef struct bt_check_node {
    bt_choice choice; /* that leads to it */
    bt_answers answers;
    double bound, choice_bound;
    uint32_t parent, depth, first_child, children;
    uint32_t key;  /* the number of its subproblem or key, or BT_NO_NODE */
    uint32_t open; /* its children that are not complete */
    bool expanded;
    bool repeats; /* its subproblem is that of a node above it, so no search enters it */

    /* From bt_check_tree_sum: of the solutions at and under it that have been met. */
    uint32_t solutions, nearest, cheapest;
} bt_check_node;

typedef struct bt_check_tree {
    bt_inquiry *inquiry;
    const bt_problem *problem;
    bt_check_node *nodes;
    size_t count, capacity;
    bt_intern_table keys;
    bool *on_path; /* by key */
    size_t on_path_capacity;
    double size; /* of the largest cost */

    bt_walker walker;
    uint32_t at;
    bt_choices trying, way;

    /* Where two answers have differed: at this node, or about a choice of it. */
    uint32_t disputed;
    bool disputes_choice;
    bt_choice disputed_choice;
} bt_check_tree;

/* Close it even if it fails to open. */
bt_status bt_check_tree_open(bt_check_tree *self, bt_inquiry *inquiry, const bt_problem *problem,
                             bt_error *error);
void bt_check_tree_close(bt_check_tree *self);

/* No search goes on from a node whose costs could soon overflow. */
bool bt_check_tree_may_expand(const bt_check_tree *self, uint32_t node);
/* Tries all the node's choices, unless that has been done. It gives BT_FAULT_FOUND with no fault in
 * the report if it has set `disputed`. */
bt_status bt_check_tree_expand(bt_check_tree *self, uint32_t node, bt_error *error);
bool bt_check_tree_is_full(const bt_check_tree *self);
/* Gives BT_FAULT_FOUND. `choice` may be NULL. */
bt_status bt_check_tree_dispute(bt_check_tree *self, uint32_t node, const bt_choice *choice);

/* Whether everything under it has been explored. */
static inline bool bt_check_node_is_complete(const bt_check_node *node)
{
    return node->repeats || (node->expanded && !node->open);
}

/* BT_NO_NODE if the choice is not legal. The node has been expanded. */
uint32_t bt_check_tree_child(const bt_check_tree *self, uint32_t node, bt_choice choice);
void bt_check_tree_sum(bt_check_tree *self);

/* Writes the numbers of the nodes from the root to this one. */
bt_status bt_check_tree_way(const bt_check_tree *self, uint32_t node, bt_choices *way,
                            bt_error *error);
/* Makes the inquiry's path that of the node. */
bt_status bt_check_tree_set_path(bt_check_tree *self, uint32_t node, bt_error *error);
bt_status bt_check_tree_add_example(bt_check_tree *self, const char *role, uint32_t node,
                                    bt_error *error);

#endif
