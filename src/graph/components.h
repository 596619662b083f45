/* The strongly connected components of the nodes that one node reaches. */
#ifndef BT_GRAPH_COMPONENTS_H
#define BT_GRAPH_COMPONENTS_H

#include "base/stop.h"
#include "graph/digraph.h"

typedef struct bt_components {
    /* The nodes, a component at a time. No arc leads to a later component. Each one ends in the
     * node by which the search entered it. */
    uint32_t *order;
    size_t count;
    uint32_t *start; /* by node: where its component starts in `order`, or BT_NONE */
    uint32_t *via;   /* by node: the arc by which the search reached it */
} bt_components;

/* Close them even after a failure. BT_CANCELLED once `stop` is requested. */
bt_status bt_components_find(const bt_digraph *graph, uint32_t source, bt_stop *stop,
                             bt_components *found, bt_error *error);
void bt_components_close(bt_components *components);

#endif
