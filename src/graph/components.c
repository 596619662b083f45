/* Tarjan's algorithm for strongly connected components, without recursion. The way back from a node
 * is its `via`. Tarjan's stack grows down from the far end of `order`, which has room for both. */
#include "graph/components.h"

#include "base/fail.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS_PER_POLL = 4096 };

typedef struct visit {
    uint32_t number, lowest; /* from 1; 0 before the visit */
    uint32_t next;           /* arc */
} visit;

typedef struct tarjan {
    const bt_digraph *graph;
    bt_components *found;
    visit *visits;
    uint32_t visited;
    size_t top; /* of the stack */
} tarjan;

static void enter(tarjan *self, uint32_t node, uint32_t via)
{
    self->visited++;
    self->visits[node] = (visit){
        .number = self->visited, .lowest = self->visited, .next = self->graph->out[node].first};
    self->found->via[node] = via;
    self->found->order[--self->top] = node;
}

static void close_component(tarjan *self, uint32_t root)
{
    bt_components *found = self->found;
    uint32_t start = (uint32_t)found->count, member;
    do {
        assert(found->count <= self->top);
        member = found->order[self->top++];
        found->order[found->count++] = member;
        found->start[member] = start;
    } while (member != root);
}

/* Takes one arc forward or back, and returns the node that it is then at. */
static uint32_t step(tarjan *self, uint32_t node)
{
    visit *own = &self->visits[node];
    const bt_arc *arcs = self->graph->arcs;
    if (own->next == self->graph->out[node].end) {
        if (own->lowest == own->number)
            close_component(self, node);
        uint32_t via = self->found->via[node];
        return via == BT_NONE ? BT_NONE : arcs[via].source;
    }
    uint32_t target = arcs[own->next].target;
    if (!self->visits[target].number) {
        enter(self, target, own->next);
        return target;
    }
    if (self->found->start[target] == BT_NONE && self->visits[target].lowest < own->lowest)
        own->lowest = self->visits[target].lowest;
    own->next++;
    return node;
}

bt_status bt_components_find(const bt_digraph *graph, uint32_t source, bt_stop *stop,
                             bt_components *found, bt_error *error)
{
    size_t nodes = graph->node_count;
    assert(source < nodes);
    *found = (bt_components){.order = calloc(nodes, sizeof(uint32_t)),
                             .start = calloc(nodes, sizeof(uint32_t)),
                             .via = calloc(nodes, sizeof(uint32_t))};
    tarjan self = {
        .graph = graph, .found = found, .visits = calloc(nodes, sizeof(visit)), .top = nodes};
    bt_status status =
        found->order && found->start && found->via && self.visits ? BT_OK : bt_fail_memory(error);
    if (status == BT_OK) {
        memset(found->start, 0xff, nodes * sizeof *found->start);
        enter(&self, source, BT_NONE);
    }
    for (uint32_t node = source, steps = 1; status == BT_OK && node != BT_NONE; steps++) {
        node = step(&self, node);
        if (steps % STEPS_PER_POLL == 0 && bt_stop_requested(stop))
            status = BT_CANCELLED;
    }
    free(self.visits);
    return status;
}

void bt_components_close(bt_components *components)
{
    free(components->order);
    free(components->start);
    free(components->via);
}
