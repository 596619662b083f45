/* One round of growing the graph of subproblems, on all threads. */
#ifndef BT_PROBLEM_EXPANSION_H
#define BT_PROBLEM_EXPANSION_H

#include "problem/subproblem_graph.h"

/* A node's bound is its distance and its further cost together. */
typedef struct bt_expansion {
    bt_subproblem_graph *graph; /* which must have been measured since it last grew */

    /* A node is needed if its bound is within the query's ceiling, and better than `best`. */
    double best;
    bool keeps_ties;  /* or as good */
    bool lowers_best; /* each solution that is reached does so */

    /* The open nodes that are needed and have a bound of `proved` are all expanded. So are some
     * more, as far as `threshold`: at most `budget` of that bound, and as many of a worse one. */
    double proved, threshold;
    uint64_t budget;
    bool overshoots; /* even if they are not needed */

    uint64_t necessary, speculative; /* the two kinds, as they are expanded */
    uint64_t nodes;                  /* the states that it has reached */
} bt_expansion;

/* Infinite for a node that is not open. */
double bt_expansion_open_bound(const bt_subproblem_graph *graph, uint32_t node);
bool bt_expansion_needs(const bt_expansion *round, double bound);

bt_status bt_expansion_run(bt_expansion *round, bt_error *error);

#endif
