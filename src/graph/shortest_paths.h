/*
 * The shortest walks from one node to all others, with weights of either sign.
 */
#ifndef BT_GRAPH_SHORTEST_PATHS_H
#define BT_GRAPH_SHORTEST_PATHS_H

#include "graph/components.h"

typedef struct bt_path_question {
    uint32_t source;
    double start; /* the distance of the source */
    /* Optional, by node: the size of the numbers that were rounded to give the weights of its arcs.
     * A gain within the rounding along its own path then counts as nothing. */
    const double *sizes;
    const bool *goals; /* optional, by node: a negative cycle that leads to one ends the search */
    bt_stop *stop;
} bt_path_question;

typedef struct bt_shortest_paths {
    double *distance; /* infinite where there is no walk, and minus that behind a negative cycle */
    uint32_t *via; /* the last arc of a path, which is a shortest one if the distance is finite */
    double *size;  /* with `sizes`: the largest of those and of the distances along `via` */
    bt_components components;
    /* A node on the cycle that ended the search, or BT_NONE. `via` then leads round that cycle, and
     * `components.via` to it. */
    uint32_t cycle;
} bt_shortest_paths;

/* How far rounding may have moved a sum, as a share of the largest number in it. */
#define BT_SHORTEST_PATHS_ROUNDING 0x1p-42

/* For each node, while they are being found. */
enum { BT_SHORTEST_PATHS_NODE_BYTES = 48 };

/* Close them even after a failure. BT_CANCELLED once `stop` is requested. */
bt_status bt_shortest_paths_find(const bt_digraph *graph, bt_path_question question,
                                 bt_shortest_paths *paths, bt_error *error);
/* Leaves them as all zeros. */
void bt_shortest_paths_close(bt_shortest_paths *paths);

#endif
