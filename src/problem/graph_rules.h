/*
 * The graph of subproblems as a problem of its own, with the same choices. Its
 * solutions are the paths that repeat no node and have a cost in a window.
 * Knowing the whole graph, it offers almost no choice that leads nowhere, and
 * has a key wherever the path does not matter.
 */
#ifndef BT_PROBLEM_GRAPH_RULES_H
#define BT_PROBLEM_GRAPH_RULES_H

#include "problem/subproblem_graph.h"

/* It points into itself, so it must stay where it was opened. */
typedef struct bt_graph_rules {
    bt_problem problem;
    const bt_subproblem_graph *graph;
    bt_cost_window window;
    /* By node. No solution from it has a further cost under the first, or over minus the second. */
    double *least, *negated_most;
    uint32_t *component; /* BT_NONE for a node that is on no solution */
} bt_graph_rules;

/* The graph must have been measured. Close them even if they fail to open. */
bt_status bt_graph_rules_open(bt_graph_rules *rules, const bt_subproblem_graph *graph,
                              bt_cost_window window, bt_error *error);
void bt_graph_rules_close(bt_graph_rules *rules);

/* Finds a solution by a search in random order that enters each node once. That misses none if the
 * ceiling admits only the cheapest. BT_END if it finds none. */
bt_status bt_graph_rules_pick_cheapest(const bt_graph_rules *rules, uint64_t seed, bt_choices *path,
                                       double *path_cost, bt_error *error);

#endif
