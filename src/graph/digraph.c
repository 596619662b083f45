/* Transposes a graph by a counting sort of its arcs. */
#include "graph/digraph.h"

#include "base/fail.h"

#include <assert.h>
#include <stdlib.h>

typedef struct transposition {
    const bt_digraph *graph;
    const bool *goals;
    bt_arc_filter *keeps;
    const void *context;
    double factor;
} transposition;

void bt_digraph_close(bt_digraph *graph)
{
    free(graph->out);
    free(graph->arcs);
}

/* Only counts it, while there is no array of arcs. */
static void place(bt_digraph *made, bt_arc arc)
{
    uint32_t at = made->out[arc.source].end++;
    if (made->arcs)
        made->arcs[at] = arc;
}

static void place_all(const transposition *self, bt_digraph *made)
{
    const bt_digraph *graph = self->graph;
    for (uint32_t node = 0; node < graph->node_count; node++) {
        if (self->goals[node])
            place(made, (bt_arc){.source = (uint32_t)graph->node_count, .target = node});
        for (uint32_t at = graph->out[node].first; at < graph->out[node].end; at++) {
            const bt_arc *arc = &graph->arcs[at];
            if (self->keeps(self->context, arc))
                place(made, (bt_arc){.source = arc->target,
                                     .target = node,
                                     .weight = arc->weight * self->factor});
        }
    }
}

bt_status bt_digraph_transpose(const bt_digraph *graph, const bool *goals, bt_arc_filter *keeps,
                               const void *context, double factor, bt_digraph *made,
                               bt_error *error)
{
    assert(graph->node_count + graph->arc_count < BT_NONE);
    transposition self = {
        .graph = graph, .goals = goals, .keeps = keeps, .context = context, .factor = factor};
    *made = (bt_digraph){.out = calloc(graph->node_count + 1, sizeof *made->out),
                         .node_count = graph->node_count + 1};
    if (!made->out)
        return bt_fail_memory(error);
    place_all(&self, made);
    for (size_t node = 0; node < made->node_count; node++) {
        uint32_t first = (uint32_t)made->arc_count;
        made->arc_count += made->out[node].end;
        made->out[node] = (bt_arc_range){.first = first, .end = first};
    }
    if (!(made->arcs = calloc(made->arc_count + 1, sizeof *made->arcs)))
        return bt_fail_memory(error);
    place_all(&self, made);
    return BT_OK;
}
