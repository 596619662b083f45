/* Shortest paths, a strongly connected component at a time in topological order. So a graph without
 * cycles takes linear time, whatever its weights.
 *
 * Within a component it makes passes of Dijkstra's algorithm. A node that improves after its turn
 * waits for the next pass, as in Bellman and Ford's. Without negative arcs one pass is enough. With
 * a negative cycle, the arcs `via` come to form a cycle themselves. */
#include "graph/shortest_paths.h"

#include "base/fail.h"
#include "base/heap.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

enum { SCANS_PER_POLL = 1024 };

typedef struct solver {
    const bt_digraph *graph;
    bt_path_question question;
    bt_shortest_paths *paths;
    const uint32_t *members; /* of the current component */
    size_t size;
    uint32_t *scanned_in, pass; /* by node: its last pass, from 1 */
    uint32_t *walk;             /* by node, in the search for a cycle */
    bool *reaches_goal;         /* by the start of a component */
    bt_heap now, later;
    uint64_t scans;
} solver;

static bool is_member(const solver *self, uint32_t node)
{
    const uint32_t *start = self->paths->components.start;
    return start[node] == start[self->members[0]];
}

/* Of the path to `target` that ends with an arc from `node`. */
static double path_size(const solver *self, uint32_t node, uint32_t target, double distance)
{
    if (!self->question.sizes || isinf(distance))
        return 0;
    assert(self->paths->size);
    double before = self->paths->size[node], own = self->question.sizes[target];
    double size = before > own ? before : own;
    return size > fabs(distance) ? size : fabs(distance);
}

static bt_status scan(solver *self, uint32_t node, bt_error *error)
{
    bt_shortest_paths *paths = self->paths;
    self->scanned_in[node] = self->pass;
    if (++self->scans % SCANS_PER_POLL == 0 && bt_stop_requested(self->question.stop))
        return BT_CANCELLED;
    for (uint32_t at = self->graph->out[node].first; at < self->graph->out[node].end; at++) {
        uint32_t target = self->graph->arcs[at].target;
        double distance = paths->distance[node] + self->graph->arcs[at].weight;
        double size = path_size(self, node, target, distance);
        double margin = self->scanned_in[target] ? BT_SHORTEST_PATHS_ROUNDING * size : 0;
        if (!(distance < paths->distance[target] - margin))
            continue;
        paths->distance[target] = distance;
        paths->via[target] = at;
        if (paths->size)
            paths->size[target] = size;
        if (is_member(self, target))
            BT_TRY(bt_heap_add(self->scanned_in[target] == self->pass ? &self->later : &self->now,
                               (bt_heap_item){.key = distance, .number = target}, error));
    }
    return BT_OK;
}

static bt_status make_pass(solver *self, bt_error *error)
{
    self->pass++;
    while (self->now.length) {
        bt_heap_item next = bt_heap_take(&self->now);
        if (next.key == self->paths->distance[next.number] &&
            self->scanned_in[next.number] != self->pass)
            BT_TRY(scan(self, next.number, error));
    }
    bt_heap emptied = self->now;
    self->now = self->later;
    self->later = emptied;
    return BT_OK;
}

static uint32_t parent_in_component(const solver *self, uint32_t node)
{
    uint32_t via = self->paths->via[node];
    return via != BT_NONE && is_member(self, self->graph->arcs[via].source)
               ? self->graph->arcs[via].source
               : BT_NONE;
}

/* A node on a cycle of the arcs `via`, or BT_NONE. */
static uint32_t find_cycle(const solver *self)
{
    for (size_t i = 0; i < self->size; i++)
        self->walk[self->members[i]] = BT_NONE;
    for (uint32_t i = 0; i < self->size; i++) {
        uint32_t node = self->members[i];
        for (; node != BT_NONE && self->walk[node] == BT_NONE;
             node = parent_in_component(self, node))
            self->walk[node] = i;
        if (node != BT_NONE && self->walk[node] == i)
            return node;
    }
    return BT_NONE;
}

/* Looks for a cycle only as often as the scans pay for. */
static bt_status settle(solver *self, uint32_t *cycle, bt_error *error)
{
    const double *distance = self->paths->distance;
    self->now.length = 0;
    for (const uint32_t *node = self->members; node < self->members + self->size; node++)
        if (distance[*node] < INFINITY)
            BT_TRY(bt_heap_add(&self->now, (bt_heap_item){.key = distance[*node], .number = *node},
                               error));
    BT_TRY(make_pass(self, error));
    *cycle = BT_NONE;
    for (uint64_t due = 0; self->now.length && *cycle == BT_NONE;) {
        BT_TRY(make_pass(self, error));
        if (self->scans < due && self->now.length)
            continue;
        *cycle = find_cycle(self);
        due = self->scans + self->size;
    }
    return BT_OK;
}

/* Minus infinity spreads from one node like any distance, and leaves the arcs `via` a tree. */
static bt_status settle_component(solver *self, bt_error *error)
{
    bt_shortest_paths *paths = self->paths;
    uint32_t cycle, entry = self->members[self->size - 1];
    BT_TRY(settle(self, &cycle, error));
    if (cycle == BT_NONE)
        return BT_OK;
    if (self->reaches_goal[paths->components.start[entry]]) {
        paths->cycle = cycle;
        return BT_OK;
    }
    for (size_t i = 0; i < self->size; i++)
        paths->distance[self->members[i]] = INFINITY;
    paths->distance[entry] = -INFINITY;
    paths->via[entry] = paths->components.via[entry];
    BT_TRY(settle(self, &cycle, error));
    assert(cycle == BT_NONE);
    return BT_OK;
}

static void mark_ways_to_goals(solver *self)
{
    const bt_digraph *graph = self->graph;
    const bt_components *components = &self->paths->components;
    for (size_t i = 0; i < components->count; i++) {
        uint32_t node = components->order[i];
        bool *reaches = &self->reaches_goal[components->start[node]];
        *reaches |= self->question.goals[node];
        for (uint32_t at = graph->out[node].first; at < graph->out[node].end; at++)
            *reaches |= self->reaches_goal[components->start[graph->arcs[at].target]];
    }
}

static bt_status settle_all(solver *self, bt_error *error)
{
    bt_shortest_paths *paths = self->paths;
    const bt_components *components = &paths->components;
    for (size_t node = 0; node < self->graph->node_count; node++) {
        paths->distance[node] = INFINITY;
        paths->via[node] = BT_NONE;
    }
    paths->distance[self->question.source] = self->question.start;
    if (self->question.goals)
        mark_ways_to_goals(self);
    for (size_t end = components->count; end && paths->cycle == BT_NONE; end -= self->size) {
        size_t start = components->start[components->order[end - 1]];
        self->members = components->order + start;
        self->size = end - start;
        BT_TRY(settle_component(self, error));
    }
    return BT_OK;
}

bt_status bt_shortest_paths_find(const bt_digraph *graph, bt_path_question question,
                                 bt_shortest_paths *paths, bt_error *error)
{
    size_t nodes = graph->node_count;
    *paths = (bt_shortest_paths){.cycle = BT_NONE};
    BT_TRY(bt_components_find(graph, question.source, question.stop, &paths->components, error));
    paths->distance = calloc(nodes, sizeof *paths->distance);
    paths->via = calloc(nodes, sizeof *paths->via);
    if (question.sizes) {
        if (!(paths->size = calloc(nodes, sizeof *paths->size)))
            return bt_fail_memory(error);
        paths->size[question.source] = fabs(question.start);
    }
    solver self = {.graph = graph,
                   .question = question,
                   .paths = paths,
                   .scanned_in = calloc(nodes, sizeof(uint32_t)),
                   .walk = calloc(nodes, sizeof(uint32_t)),
                   .reaches_goal = calloc(nodes, sizeof(bool))};
    bt_status status =
        paths->distance && paths->via && self.scanned_in && self.walk && self.reaches_goal
            ? settle_all(&self, error)
            : bt_fail_memory(error);
    free(self.scanned_in);
    free(self.walk);
    free(self.reaches_goal);
    free(self.now.items);
    free(self.later.items);
    return status;
}

void bt_shortest_paths_close(bt_shortest_paths *paths)
{
    free(paths->distance);
    free(paths->via);
    free(paths->size);
    bt_components_close(&paths->components);
    *paths = (bt_shortest_paths){0};
}
