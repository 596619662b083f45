/*
 * A directed graph with weights, as an array of arcs in which each node's own
 * lie together. All zeros is the empty graph.
 */
#ifndef BT_GRAPH_DIGRAPH_H
#define BT_GRAPH_DIGRAPH_H

#include <backtrack/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In place of a node or an arc. */
#define BT_NONE UINT32_MAX

typedef struct bt_arc {
    uint32_t source, target;
    double weight;
} bt_arc;

typedef struct bt_arc_range {
    uint32_t first, end;
} bt_arc_range;

/* An arc that lies in no node's range is no part of the graph. */
typedef struct bt_digraph {
    bt_arc_range *out;
    bt_arc *arcs;
    size_t node_count, arc_count;
    size_t node_capacity, arc_capacity;
} bt_digraph;

void bt_digraph_close(bt_digraph *graph);

/* Reverses the arcs that `keeps` accepts, and multiplies their weights by `factor`. It adds a last
 * node, with an arc of weight 0 to each of the `goals`. So a distance from that node is one to the
 * nearest goal in `graph`. Close `made` even after a failure. */
typedef bool bt_arc_filter(const void *context, const bt_arc *arc);
bt_status bt_digraph_transpose(const bt_digraph *graph, const bool *goals, bt_arc_filter *keeps,
                               const void *context, double factor, bt_digraph *made,
                               bt_error *error);

#endif
