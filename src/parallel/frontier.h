/* Cuts the tree of any problem into units, by the problem alone.
 *
 * The top of the tree is opened, the subtree that seems largest first. A unit is a subtree that is
 * left closed, or several under a very wide node, or a lone solution at a node that was opened.
 * Ledgers rely on the very nodes and numbers, so a change here or in the probes needs a new scheme
 * beside this one. */
#ifndef BT_PARALLEL_FRONTIER_H
#define BT_PARALLEL_FRONTIER_H

#include "run/units.h"

/* Node 0 is the root. The legal children of a node lie together, by ascending choice. */
typedef struct bt_frontier_node {
    bt_choice choice;
    bt_choice signature; /* of all its choices, once it is open */
    uint32_t parent, children, depth;
    uint32_t span;     /* the nodes in its unit, from itself on; 0 if it is in an earlier one's */
    bool open, solved; /* the second only once it is open */
} bt_frontier_node;

typedef struct bt_frontier {
    bt_units units;
    bt_problem problem;
    bt_frontier_node *nodes;
    uint32_t *order;     /* each unit's node, shuffled so that any stretch is a fair sample */
    size_t most_choices; /* of a node that is open */
    void *owned; /* optional: what the problem's rules lie in, to be closed with the units */
    void (*close_owned)(void *owned);
} bt_frontier;

/* Fills in all of the units but their engines and `count`. Without `spans`, each is one node. */
bt_status bt_frontier_new(const bt_problem *problem, uint64_t wanted, bool spans, bt_run *run,
                          bt_units **units, bt_error *error);

/* Whether the unit is the solution at an open node, and not a subtree. */
static inline bool bt_frontier_is_lone_solution(const bt_frontier *frontier, uint64_t unit)
{
    return frontier->nodes[frontier->order[unit]].open;
}

/* The nodes on the way to a unit, without the root. */
bt_status bt_frontier_path(const bt_frontier *frontier, uint64_t unit, bt_choices *nodes,
                           bt_error *error);

/* For a scheduler whose tasks are those of search/stack.h. */
bt_status bt_frontier_descend(const bt_frontier *frontier, size_t node, bt_choices *task,
                              bt_error *error);

#endif
