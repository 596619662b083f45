/* Rules that walk the graph of subproblems.
 *
 * The arcs that no path within the ceiling can use are left out first, which for the cheapest paths
 * removes every cycle but those that cost nothing. A path can return to a node only within a
 * strongly connected component of the rest. So the solutions from the node at which it enters one
 * depend on that node and the cost so far alone. Where all of them lie in the window, the cost does
 * not matter either. */
#include "problem/graph_rules.h"

#include <assert.h>
#include <stdlib.h>

typedef struct level {
    uint32_t node, last_arc;
    double cost;
} level;

typedef struct walker {
    const bt_graph_rules *rules;
    level *levels; /* from the start's */
    size_t depth, capacity;
    bool *on_path; /* by node */
    struct {
        uint64_t node;
        double cost;
    } key;
} walker;

static void finish(void *state)
{
    walker *self = state;
    free(self->levels);
    free(self->on_path);
    free(self);
}

static bt_status push(walker *self, size_t depth, uint32_t node, double cost, bt_error *error)
{
    BT_TRY(BT_RESERVE(self->levels, self->capacity, depth + 1, error));
    self->levels[self->depth = depth] = (level){
        .node = node, .last_arc = self->rules->graph->digraph.out[node].first, .cost = cost};
    self->on_path[node] = true;
    return BT_OK;
}

static bt_status start(const void *rules, void **state, bt_error *error)
{
    const bt_subproblem_graph *graph = ((const bt_graph_rules *)rules)->graph;
    walker *self = *state = malloc(sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    *self = (walker){.rules = rules, .on_path = calloc(graph->digraph.node_count, sizeof(bool))};
    bt_status status =
        self->on_path ? push(self, 0, 0, graph->start_cost, error) : bt_fail_memory(error);
    if (status != BT_OK)
        finish(self);
    return status;
}

static bool fits_ceiling(const bt_graph_rules *rules, double cost, const bt_arc *arc)
{
    double least = rules->least[arc->target];
    return least < INFINITY && !bt_bound_exceeds(cost + arc->weight + least, rules->window.ceiling);
}

static bt_status choices(void *state, bt_choices *list, bt_error *error)
{
    const walker *self = state;
    const bt_graph_rules *rules = self->rules;
    const bt_digraph *digraph = &rules->graph->digraph;
    const level *top = &self->levels[self->depth];
    for (uint32_t at = digraph->out[top->node].first; at < digraph->out[top->node].end; at++) {
        const bt_arc *arc = &digraph->arcs[at];
        if (!self->on_path[arc->target] && rules->component[arc->target] != BT_NONE &&
            fits_ceiling(rules, top->cost, arc) &&
            top->cost + arc->weight - rules->negated_most[arc->target] >= rules->window.floor)
            BT_TRY(bt_choices_add(list, rules->graph->choices[at], error));
    }
    return BT_OK;
}

/* Choices mostly come in their order, so the search for one starts at the last. */
static bt_status apply(void *state, bt_choice choice, bt_verdict *verdict, bt_error *error)
{
    (void)verdict;
    walker *self = state;
    const bt_subproblem_graph *graph = self->rules->graph;
    level *top = &self->levels[self->depth];
    bt_arc_range own = graph->digraph.out[top->node];
    assert(own.first < own.end);
    while (graph->choices[top->last_arc] != choice)
        top->last_arc = top->last_arc + 1 < own.end ? top->last_arc + 1 : own.first;
    const bt_arc *arc = &graph->digraph.arcs[top->last_arc];
    return push(self, self->depth + 1, arc->target, top->cost + arc->weight, error);
}

static void undo(void *state, bt_choice choice)
{
    (void)choice;
    walker *self = state;
    assert(self->depth > 0);
    self->on_path[self->levels[self->depth--].node] = false;
}

static bool solved(void *state)
{
    const walker *self = state;
    const level *top = &self->levels[self->depth];
    return self->rules->graph->solved[top->node] &&
           bt_cost_window_has(self->rules->window, top->cost);
}

static bt_status cost(void *state, double *value, bt_error *error)
{
    const walker *self = state;
    const bt_query *query = self->rules->graph->query;
    double own = self->levels[self->depth].cost;
    *value = bt_cost_orient(query->problem, own);
    return query->needs_whole_costs ? bt_cost_check_whole(query->problem, own, error) : BT_OK;
}

static bt_status key(void *state, bt_key *made, bt_error *error)
{
    (void)error;
    walker *self = state;
    const bt_graph_rules *rules = self->rules;
    const level *top = &self->levels[self->depth];
    *made = (bt_key){0};
    if (!self->depth || rules->component[top->node] == rules->component[top[-1].node])
        return BT_OK;
    bool all_fit = top->cost + rules->least[top->node] >= rules->window.floor &&
                   top->cost - rules->negated_most[top->node] <= rules->window.ceiling;
    self->key.node = top->node;
    self->key.cost = top->cost;
    *made =
        (bt_key){.bytes = &self->key, .length = all_fit ? sizeof self->key.node : sizeof self->key};
    return BT_OK;
}

/* --- One of the cheapest --- */

/* A node that is left stays marked as if it were on the path. */
static bt_status walk_at_random(walker *self, bt_random *random, bt_choices *path,
                                bt_choices *offered, bt_error *error)
{
    bt_query *query = self->rules->graph->query;
    while (!solved(self)) {
        if (bt_stop_requested(&query->stop))
            return bt_query_explain(query, BT_CANCELLED, error);
        offered->length = 0;
        BT_TRY(choices(self, offered, error));
        if (offered->length) {
            bt_choice choice = offered->items[bt_random_below(random, (int)offered->length)];
            BT_TRY(bt_choices_add(path, choice, error));
            BT_TRY(apply(self, choice, NULL, error));
        } else if (self->depth) {
            path->length = --self->depth;
        } else {
            return BT_END;
        }
    }
    return BT_OK;
}

bt_status bt_graph_rules_pick_cheapest(const bt_graph_rules *rules, uint64_t seed, bt_choices *path,
                                       double *path_cost, bt_error *error)
{
    assert(!path->length);
    void *state;
    BT_TRY(start(rules, &state, error));
    walker *self = state;
    bt_random random = {seed};
    bt_choices offered = {0};
    bt_status status = walk_at_random(self, &random, path, &offered, error);
    *path_cost = self->levels[self->depth].cost;
    free(offered.items);
    finish(self);
    return status;
}

/* --- Opening --- */

static bool is_no_loop(const void *rules, const bt_arc *arc)
{
    (void)rules;
    return arc->source != arc->target;
}

static bool is_usable(const void *context, const bt_arc *arc)
{
    const bt_graph_rules *rules = context;
    return is_no_loop(rules, arc) &&
           fits_ceiling(rules, rules->graph->paths.distance[arc->source], arc);
}

/* Finds the shortest way to a solution from each node, with the weights multiplied by `factor`. */
static bt_status measure(bt_graph_rules *self, bt_arc_filter *keeps, double factor,
                         double **distances, bt_error *error)
{
    const bt_subproblem_graph *graph = self->graph;
    bt_digraph transposed;
    bt_shortest_paths paths = {0};
    bt_path_question question = {.source = (uint32_t)graph->digraph.node_count,
                                 .sizes = graph->sizes,
                                 .stop = &graph->query->stop};
    bt_status status = bt_digraph_transpose(&graph->digraph, graph->solved, keeps, self, factor,
                                            &transposed, error);
    if (status == BT_OK)
        status = bt_shortest_paths_find(&transposed, question, &paths, error);
    free(self->component);
    *distances = paths.distance;
    self->component = paths.components.start;
    paths.distance = NULL;
    paths.components.start = NULL;
    bt_shortest_paths_close(&paths);
    bt_digraph_close(&transposed);
    return bt_query_explain(graph->query, status, error);
}

bt_status bt_graph_rules_open(bt_graph_rules *rules, const bt_subproblem_graph *graph,
                              bt_cost_window window, bt_error *error)
{
    *rules = (bt_graph_rules){.problem = {.rules = rules,
                                          .start = start,
                                          .finish = finish,
                                          .choices = choices,
                                          .apply = apply,
                                          .undo = undo,
                                          .solved = solved,
                                          .never_rejects = true,
                                          .cost = cost,
                                          .key = key},
                              .graph = graph,
                              .window = window};
    rules->problem.goal = graph->query->problem->goal;
    BT_TRY(measure(rules, is_no_loop, 1, &rules->least, error));
    return measure(rules, is_usable, -1, &rules->negated_most, error);
}

void bt_graph_rules_close(bt_graph_rules *rules)
{
    free(rules->least);
    free(rules->negated_most);
    free(rules->component);
}
