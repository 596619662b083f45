/*
 * The subproblems that have been met so far, as a graph in memory. An arc is a
 * choice, and its weight is what the choice adds to the cost. Node 0 is the
 * start. A node that has not been expanded has no arcs.
 */
#ifndef BT_PROBLEM_SUBPROBLEM_GRAPH_H
#define BT_PROBLEM_SUBPROBLEM_GRAPH_H

#include "graph/shortest_paths.h"
#include "problem/query.h"

typedef struct bt_subproblem {
    double distance;    /* the least cost at which it is known to be reached */
    double further;     /* its bound, less its cost; infinite until that is known */
    double expanded_at; /* the cost at which it was reached for that; infinite before */
} bt_subproblem;

/* The costs that the rules have given. */
typedef struct bt_cost_range {
    double least, most;
    bool fractional;
} bt_cost_range;

typedef struct bt_subproblem_graph {
    bt_query *query;
    bt_digraph digraph;
    bt_intern_table keys;
    bt_subproblem *nodes;
    bool *solved;       /* by node */
    bt_choice *choices; /* by arc */
    size_t nodes_capacity, solved_capacity, choices_capacity;

    double start_cost;
    bt_cost_range costs;
    bt_shortest_paths paths; /* from the start, as of the last bt_subproblem_graph_measure */
    /* Those of its bt_path_question, with a 0 for the source of the transposed graph. NULL while
     * all costs are whole. */
    double *sizes;
    /* It has failed with BT_OUT_OF_MEMORY because it outgrew its part of the budget, or because its
     * weights would not be exact. A search without it may still succeed. */
    bool gave_up;
} bt_subproblem_graph;

/* Gives it the start. Close it even if it fails to open. */
bt_status bt_subproblem_graph_open(bt_subproblem_graph *graph, bt_query *query, bt_error *error);
void bt_subproblem_graph_close(bt_subproblem_graph *graph);

/* Finds `paths`, and sets each node's distance. If the query seeks the best, an improving cycle on
 * the way to a solution is an error. */
bt_status bt_subproblem_graph_measure(bt_subproblem_graph *graph, bt_error *error);

/* The choices that lead to a node along the arcs `via`. They are added to `path`. */
bt_status bt_subproblem_graph_path(const bt_subproblem_graph *graph, const uint32_t *via,
                                   uint32_t node, bt_choices *path, bt_error *error);

/* With what working on it will need. */
size_t bt_subproblem_graph_bytes(const bt_subproblem_graph *graph);
/* How far rounding may have moved a sum of weights, on a path whose costs are at most this large.
 */
double bt_subproblem_graph_tolerance(const bt_subproblem_graph *graph, double size);

/* Whether a node was expanded at a cost so large that its weights will not do at this one. */
bool bt_subproblem_graph_is_coarse(const bt_subproblem_graph *graph, const bt_subproblem *node,
                                   double cost);

/* --- For growing it. These two only ask the rules, and so need no lock. --- */

bt_status bt_subproblem_graph_ask_cost(const bt_subproblem_graph *graph, const bt_state *state,
                                       bt_cost_range *seen, double *cost, bt_error *error);
bt_status bt_subproblem_graph_ask_further(const bt_subproblem_graph *graph, const bt_state *state,
                                          double cost, double *further, bt_error *error);

/* Finds the node of a key, or adds one that is neither reached nor solved. */
bt_status bt_subproblem_graph_add_node(bt_subproblem_graph *graph, bt_key key, uint32_t *node,
                                       bool *is_new, bt_error *error);
/* The arcs of one expansion must be added in a row, and the node's range set to them. */
bt_status bt_subproblem_graph_add_arc(bt_subproblem_graph *graph, bt_arc arc, bt_choice choice,
                                      bt_error *error);
void bt_cost_range_add(bt_cost_range *range, bt_cost_range more);

#endif
