/*
 * A decision diagram of all the solutions of an instance, as a sweep leaves
 * it.
 *
 * It has a layer of nodes before each step of the sweep, and one after the
 * last. An arc leads to the next layer, and takes one of the step's options or
 * none. The solutions are the paths from the one node of the first layer to
 * any node of the last. A node's arcs are in the order of the sweep, and the
 * one that takes no option comes last.
 */
#ifndef BT_COVER_SWEEP_DIAGRAM_H
#define BT_COVER_SWEEP_DIAGRAM_H

#include "base/limb.h"
#include "base/metered_array.h"
#include "cover/state.h"
#include "run/progress.h"

typedef struct bt_diagram_arc {
    uint32_t target, option; /* the second may be BT_NO_OPTION */
} bt_diagram_arc;

typedef struct bt_diagram_layer {
    size_t nodes;
    uint32_t *arc_starts; /* by node, and one more; NULL in the last layer */
    bt_diagram_arc *arcs;
    /* By node, once they have been counted: its paths to the end, in `width` limbs. */
    bt_limb *paths;
    size_t width;
} bt_diagram_layer;

/* Set its budget, and the rest to zero. */
typedef struct bt_diagram {
    bt_memory_budget *memory;
    bt_diagram_layer *layers;
    size_t steps;
    bt_metered_array *blocks; /* in which all the layers' arrays lie */
    size_t block_count, blocks_capacity, block_used;
} bt_diagram;

/* Leaves it empty, with its budget. */
void bt_diagram_close(bt_diagram *diagram);

/* Memory that lasts as long as the diagram. */
bt_status bt_diagram_allocate(bt_diagram *diagram, size_t bytes, void **start, bt_error *error);

/* These two build it. The first leaves it with its first node. The second gives a layer, which has
 * its nodes, the room for its arcs. */
bt_status bt_diagram_begin(bt_diagram *diagram, size_t steps, bt_error *error);
bt_status bt_diagram_allocate_arcs(bt_diagram *diagram, bt_diagram_layer *layer, size_t arcs,
                                   bt_error *error);

static inline bool bt_diagram_is_empty(const bt_diagram *diagram)
{
    return !diagram->layers[diagram->steps].nodes;
}

/* Removes the arcs that are on no path to the end. With `costs`, which are by option, it removes
 * all that are on no cheapest path from their node. */
bt_status bt_diagram_prune(bt_diagram *diagram, const double *costs, bt_progress_tracker *progress,
                           bt_error *error);

/* Visits the solutions of a diagram that has been pruned, until a visit gives anything but BT_OK.
 * Their options are numbered from 1, and are not sorted. */
typedef bt_status bt_diagram_visit(void *context, const bt_choices *options, bt_error *error);
bt_status bt_diagram_list(const bt_diagram *diagram, bt_diagram_visit *visit, void *context,
                          bt_error *error);

#endif
