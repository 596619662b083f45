/* Keeps the graph of subproblems within its part of the memory, and finds the paths through it. */
#include "problem/subproblem_graph.h"

#include <assert.h>
#include <stdlib.h>

/* A node has its own records, a place in a round of expansion, and its shortest path. To become
 * rules, the graph is transposed, and paths are found in that too. */
enum {
    NODE_BYTES = sizeof(bt_subproblem) + sizeof(bt_arc_range) + 9 + BT_SHORTEST_PATHS_NODE_BYTES,
    NODE_BYTES_AS_RULES = 40,
    ARC_BYTES = 2 * sizeof(bt_arc) + sizeof(bt_choice),
};

size_t bt_subproblem_graph_bytes(const bt_subproblem_graph *graph)
{
    size_t each = NODE_BYTES + (graph->query->verb == BT_SOLVE ? 0 : NODE_BYTES_AS_RULES);
    each += graph->sizes ? 2 * sizeof(double) : 0;
    return bt_intern_table_bytes(&graph->keys) + graph->digraph.node_count * each +
           graph->digraph.arc_count * ARC_BYTES;
}

static bt_status give_up(bt_subproblem_graph *self, bt_error *error)
{
    self->gave_up = true;
    return bt_fail(error, BT_OUT_OF_MEMORY, "the graph of the subproblems does not fit");
}

static bt_status check_room(bt_subproblem_graph *self, bt_error *error)
{
    bool fits = bt_subproblem_graph_bytes(self) <= self->query->progress.settings.memory / 4 * 3 &&
                self->digraph.node_count + self->digraph.arc_count < INT32_MAX;
    return fits ? BT_OK : give_up(self, error);
}

bt_status bt_subproblem_graph_add_node(bt_subproblem_graph *graph, bt_key key, uint32_t *node,
                                       bool *is_new, bt_error *error)
{
    bt_digraph *digraph = &graph->digraph;
    size_t count = digraph->node_count;
    BT_TRY(BT_RESERVE(digraph->out, digraph->node_capacity, count + 1, error));
    BT_TRY(BT_RESERVE(graph->nodes, graph->nodes_capacity, count + 1, error));
    BT_TRY(BT_RESERVE(graph->solved, graph->solved_capacity, count + 1, error));
    BT_TRY(bt_intern_table_add_bytes(&graph->keys, 0, key.bytes, key.length, node, error));
    if (!(*is_new = *node == count))
        return BT_OK;
    digraph->out[digraph->node_count++] = (bt_arc_range){0};
    graph->nodes[count] =
        (bt_subproblem){.distance = INFINITY, .further = INFINITY, .expanded_at = INFINITY};
    graph->solved[count] = false;
    return check_room(graph, error);
}

bt_status bt_subproblem_graph_add_arc(bt_subproblem_graph *graph, bt_arc arc, bt_choice choice,
                                      bt_error *error)
{
    bt_digraph *digraph = &graph->digraph;
    assert(arc.source < digraph->node_count && arc.target < digraph->node_count);
    BT_TRY(BT_RESERVE(digraph->arcs, digraph->arc_capacity, digraph->arc_count + 1, error));
    BT_TRY(BT_RESERVE(graph->choices, graph->choices_capacity, digraph->arc_count + 1, error));
    graph->choices[digraph->arc_count] = choice;
    digraph->arcs[digraph->arc_count++] = arc;
    return check_room(graph, error);
}

void bt_cost_range_add(bt_cost_range *range, bt_cost_range more)
{
    range->least = bt_cost_min(range->least, more.least);
    range->most = bt_cost_max(range->most, more.most);
    range->fractional |= more.fractional;
}

bt_status bt_subproblem_graph_ask_cost(const bt_subproblem_graph *graph, const bt_state *state,
                                       bt_cost_range *seen, double *cost, bt_error *error)
{
    *cost = 0;
    if (bt_query_asks_costs(graph->query))
        BT_TRY(bt_state_cost(state, cost, error));
    bool whole = bt_cost_is_whole(*cost);
    bt_cost_range_add(seen, (bt_cost_range){.least = *cost, .most = *cost, .fractional = !whole});
    return whole || !graph->query->needs_whole_costs
               ? BT_OK
               : bt_cost_check_whole(&state->problem, *cost, error);
}

/* The node may be reached far more cheaply later, so a bound that a large cost has rounded is
 * lowered by as much. */
bt_status bt_subproblem_graph_ask_further(const bt_subproblem_graph *graph, const bt_state *state,
                                          double cost, double *further, bt_error *error)
{
    *further = -INFINITY;
    if (bt_query_selects(graph->query))
        BT_TRY(bt_state_bound(state, further, error));
    bool rounded = fabs(cost) > 0x1p32 && !(bt_cost_is_whole(cost) && bt_cost_is_whole(*further));
    *further -= cost;
    *further -= rounded ? 0x1p-50 * fabs(cost) : 0;
    return BT_OK;
}

static bt_status add_start(bt_subproblem_graph *self, const bt_state *state, bt_error *error)
{
    bt_key key;
    uint32_t node;
    bool is_new;
    BT_TRY(bt_subproblem_graph_ask_cost(self, state, &self->costs, &self->start_cost, error));
    BT_TRY(bt_state_subproblem(state, &key, error));
    BT_TRY(bt_subproblem_graph_add_node(self, key, &node, &is_new, error));
    self->solved[0] = bt_state_solved(state);
    bt_settings_add_nodes(&self->query->progress.settings, 1);
    return bt_subproblem_graph_ask_further(self, state, self->start_cost, &self->nodes[0].further,
                                           error);
}

bt_status bt_subproblem_graph_open(bt_subproblem_graph *graph, bt_query *query, bt_error *error)
{
    *graph = (bt_subproblem_graph){.query = query, .costs = {.least = INFINITY, .most = -INFINITY}};
    bt_state state;
    bt_status status = bt_state_open(&state, query->problem, error);
    if (status == BT_OK)
        status = add_start(graph, &state, error);
    bt_state_close(&state);
    return status;
}

void bt_subproblem_graph_close(bt_subproblem_graph *graph)
{
    bt_digraph_close(&graph->digraph);
    bt_intern_table_close(&graph->keys);
    bt_shortest_paths_close(&graph->paths);
    free(graph->nodes);
    free(graph->sizes);
    free(graph->solved);
    free(graph->choices);
}

double bt_subproblem_graph_tolerance(const bt_subproblem_graph *graph, double size)
{
    return graph->costs.fractional && isfinite(size) ? BT_SHORTEST_PATHS_ROUNDING * fabs(size) : 0;
}

bool bt_subproblem_graph_is_coarse(const bt_subproblem_graph *graph, const bt_subproblem *node,
                                   double cost)
{
    return !graph->query->needs_whole_costs && isfinite(node->expanded_at) &&
           bt_cost_is_too_coarse(node->expanded_at, cost);
}

/* Goes back until the start, or round a cycle. */
bt_status bt_subproblem_graph_path(const bt_subproblem_graph *graph, const uint32_t *via,
                                   uint32_t node, bt_choices *path, bt_error *error)
{
    size_t first = path->length;
    for (uint32_t at = node; via[at] != BT_NONE && (at != node || path->length == first);
         at = graph->digraph.arcs[via[at]].source)
        BT_TRY(bt_choices_add(path, graph->choices[via[at]], error));
    for (size_t end = path->length; first + 1 < end; first++) {
        bt_choice moved = path->items[first];
        path->items[first] = path->items[--end];
        path->items[end] = moved;
    }
    return BT_OK;
}

static bt_status fail_cycle(const bt_subproblem_graph *self, bt_error *error)
{
    const bt_shortest_paths *paths = &self->paths;
    bt_choices way = {0};
    double gain = 0;
    uint32_t at = paths->cycle;
    do {
        gain -= self->digraph.arcs[paths->via[at]].weight;
        at = self->digraph.arcs[paths->via[at]].source;
    } while (at != paths->cycle);
    bt_status status = bt_subproblem_graph_path(self, paths->components.via, at, &way, error);
    size_t start = way.length;
    if (status == BT_OK)
        status = bt_subproblem_graph_path(self, paths->via, at, &way, error);
    if (status == BT_OK)
        status = bt_cost_fail_cycle(self->query->problem, &way, start, gain, error);
    free(way.items);
    return status;
}

static bt_status note_sizes(bt_subproblem_graph *self, bt_error *error)
{
    free(self->sizes);
    if (!(self->sizes = calloc(self->digraph.node_count + 1, sizeof *self->sizes)))
        return bt_fail_memory(error);
    for (size_t node = 0; node < self->digraph.node_count; node++)
        if (isfinite(self->nodes[node].expanded_at))
            self->sizes[node] = fabs(self->nodes[node].expanded_at);
    return BT_OK;
}

bt_status bt_subproblem_graph_measure(bt_subproblem_graph *graph, bt_error *error)
{
    bt_query *query = graph->query;
    if (!graph->costs.fractional && graph->costs.most - graph->costs.least >= BT_COST_EXACT_MAX &&
        graph->costs.least < 0 && graph->costs.most > 0)
        return give_up(graph, error);
    if (graph->costs.fractional)
        BT_TRY(note_sizes(graph, error));
    bt_path_question question = {.start = graph->start_cost,
                                 .sizes = graph->sizes,
                                 .goals = bt_query_seeks_best(query) ? graph->solved : NULL,
                                 .stop = &query->stop};
    bt_shortest_paths_close(&graph->paths);
    BT_TRY(bt_query_explain(
        query, bt_shortest_paths_find(&graph->digraph, question, &graph->paths, error), error));
    if (graph->paths.cycle != BT_NONE)
        return fail_cycle(graph, error);
    for (size_t node = 0; node < graph->digraph.node_count; node++)
        graph->nodes[node].distance = graph->paths.distance[node];
    return BT_OK;
}
