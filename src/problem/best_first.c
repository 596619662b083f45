/* Best-first search, as in A*, but in rounds that each about double the graph. Between two rounds
 * the shortest paths are found afresh, so a bound need not be consistent, a weight may be negative,
 * and no subproblem is expanded twice. The least bound of an open node is then proved.
 *
 * A round goes past that bound by a slack, which is guessed. Its budget grows only with the nodes
 * that have turned out to be necessary, so an endless region past the best cost wastes little. */
#include "problem/best_first.h"

#include "problem/counting.h"
#include "problem/deepening.h"
#include "problem/depth_first.h"
#include "problem/enumeration.h"
#include "problem/expansion.h"
#include "problem/graph_rules.h"
#include "problem/optimisation.h"
#include "problem/sampling.h"

#include <assert.h>
#include <stdlib.h>

/* After this many small rounds in a row, it is cheaper to expand nodes that may not be needed. */
enum { LEAST_BUDGET = 32, SMALL_ROUNDS = 3, NODES_PER_DIVE_NODE = 8 };

typedef struct best_first {
    bt_query *query;
    bt_subproblem_graph graph;
    bt_expansion round;
    double slack, gap; /* the second is from the proved bound to the next one */
    unsigned small_rounds;
    double best;            /* of the graph's own paths */
    double best_size;       /* the largest cost on that path, where costs are rounded */
    bool searched_for_best; /* because the shortest path was under the floor */
    uint64_t nodes;

    /* Finds solutions early, for a `solve` that may not end. It stops at the first cycle. */
    bool dives;
    bt_restriction simple_paths;
    bt_dive dive;
} best_first;

static bool has_floor(const bt_query *query)
{
    return query->window.floor > -INFINITY;
}

/* --- Solutions --- */

static bt_status replay(best_first *self, bt_state *state, const bt_choices *path,
                        bt_choices *scratch, double *cost, bt_error *error)
{
    double highest = -INFINITY, size = fabs(*cost);
    for (size_t depth = 0; depth < path->length; depth++) {
        double bound, so_far;
        BT_TRY(bt_stop_requested(&self->query->stop) ? BT_CANCELLED
                                                     : bt_state_bound(state, &bound, error));
        highest = bt_cost_max(highest, bound);
        BT_TRY(bt_state_cost(state, &so_far, error));
        size = bt_cost_max(size, fabs(so_far));
        BT_TRY(bt_state_replay(state, path->items[depth], depth, scratch, error));
    }
    double expected = *cost;
    BT_TRY(bt_state_cost(state, cost, error));
    if (!bt_state_solved(state) ||
        fabs(*cost - expected) > 1024 * bt_subproblem_graph_tolerance(&self->graph, size))
        return bt_problem_fail_subproblem(
            &state->problem, "one state of a subproblem has a solution that another of it lacks",
            error);
    for (size_t depth = path->length; depth--;)
        bt_state_undo(state, path->items[depth]);
    return bt_cost_check_bound(&state->problem, *cost, highest, path->length, error);
}

/* Has the rules themselves confirm a path of the graph, and give its cost. */
static bt_status confirm(best_first *self, const bt_choices *path, double *cost, bt_error *error)
{
    bt_state state;
    bt_choices scratch = {0};
    bt_status status = bt_state_open(&state, self->query->problem, error);
    if (status == BT_OK)
        status = replay(self, &state, path, &scratch, cost, error);
    bt_state_close(&state);
    free(scratch.items);
    return bt_query_explain(self->query, status, error);
}

static bt_status adopt_path_to(best_first *self, uint32_t node, bt_error *error)
{
    bt_query *query = self->query;
    bt_choices path = {0};
    double cost = self->graph.paths.distance[node];
    bt_status status =
        bt_subproblem_graph_path(&self->graph, self->graph.paths.via, node, &path, error);
    if (status == BT_OK)
        status = confirm(self, &path, &cost, error);
    if (status == BT_OK && cost < query->incumbent.cost) {
        bt_incumbent_replace(&query->incumbent, &path, cost);
        query->progress.best = bt_cost_orient(query->problem, cost);
    }
    free(path.items);
    return status;
}

static bt_status take_shortest(best_first *self, bt_error *error)
{
    const bt_subproblem_graph *graph = &self->graph;
    uint32_t best = BT_NONE;
    for (uint32_t node = 0; node < graph->digraph.node_count; node++)
        if (graph->solved[node] && graph->nodes[node].distance < self->best &&
            graph->nodes[node].distance <= self->query->window.ceiling) {
            self->best = graph->nodes[node].distance;
            self->best_size = graph->paths.size ? graph->paths.size[node] : fabs(self->best);
            best = node;
        }
    return best == BT_NONE ? BT_OK : adopt_path_to(self, best, error);
}

static bt_status search_graph(best_first *self, double ceiling, bt_query_step *step,
                              bt_error *error)
{
    bt_query *query = self->query;
    bt_cost_window window = query->window;
    bt_graph_rules rules;
    bt_search_space space = {0};
    query->window.ceiling = bt_cost_min(ceiling, window.ceiling);
    bt_status status = bt_graph_rules_open(&rules, &self->graph, query->window, error);
    if (status == BT_OK)
        status = bt_search_space_open(
            &space, query, &rules.problem,
            query->progress.settings.memory - bt_subproblem_graph_bytes(&self->graph), error);
    if (status == BT_OK)
        status = bt_query_take_step(query, &space, step, error);
    query->window = window;
    bt_search_space_close(&space);
    bt_graph_rules_close(&rules);
    return status;
}

static double shortest_distance(const bt_subproblem_graph *graph)
{
    double least = INFINITY;
    for (uint32_t node = 0; node < graph->digraph.node_count; node++)
        if (graph->solved[node])
            least = bt_cost_min(least, graph->nodes[node].distance);
    return least;
}

/* If the shortest path is under the floor, this takes a search. The graph has every solution up to
 * the proved bound, so the best of those is the best of all. */
static bt_status take_best_over_floor(best_first *self, bt_error *error)
{
    bt_query *query = self->query;
    if (self->best < INFINITY || self->round.proved < query->window.floor)
        return BT_OK;
    double shortest = shortest_distance(&self->graph);
    if (shortest >= query->window.floor)
        return shortest <= self->round.proved ? take_shortest(self, error) : BT_OK;
    self->searched_for_best = true;
    BT_TRY(search_graph(self, self->round.proved, bt_query_optimise, error));
    self->best = query->incumbent.cost;
    return BT_OK;
}

static bt_status dive(best_first *self, bt_error *error)
{
    bt_query *query = self->query;
    bt_search_space space = {.problem = &self->simple_paths.problem,
                             .memory = query->progress.settings.memory / 8};
    bt_dive_allowance allowance = {.nodes = self->nodes / NODES_PER_DIVE_NODE,
                                   .seconds = (bt_machine_seconds() - query->progress.started) / 4,
                                   .proved = self->round.proved};
    bt_status status = bt_dive_advance(&self->dive, query, &space, allowance, error);
    self->dives = status == BT_OK && !self->dive.finished;
    return status == BT_CANCELLED && self->simple_paths.failed ? BT_OK : status;
}

/* --- Rounds --- */

static void survey(best_first *self)
{
    const bt_subproblem_graph *graph = &self->graph;
    double least = INFINITY, second = INFINITY;
    for (uint32_t node = 0; node < graph->digraph.node_count; node++) {
        double bound = bt_expansion_open_bound(graph, node);
        if (bound != least)
            second = bt_cost_min(second, bt_cost_max(bound, least));
        least = bt_cost_min(least, bound);
    }
    double gap = second < INFINITY ? second - least : least - self->round.proved;
    self->gap = isfinite(gap) && gap > 0 ? gap : 0;
    self->round.proved = least;
    self->round.budget = LEAST_BUDGET;
    for (const bt_subproblem *node = graph->nodes; node < graph->nodes + graph->digraph.node_count;
         node++)
        self->round.budget +=
            node->expanded_at < INFINITY && node->distance + node->further <= least;
}

static bt_status expand(best_first *self, bt_error *error)
{
    bt_expansion *round = &self->round;
    if (self->small_rounds)
        self->slack = bt_cost_max(2 * self->slack, self->gap);
    round->threshold =
        isfinite(round->proved + self->slack) ? round->proved + self->slack : round->proved;
    round->overshoots = self->small_rounds >= SMALL_ROUNDS;
    BT_TRY(bt_expansion_run(round, error));
    assert(round->necessary + round->speculative > 0);
    bool small = round->necessary + round->speculative < round->budget / 2;
    self->small_rounds = small ? self->small_rounds + 1 : 0;
    if (round->speculative >= round->budget)
        self->slack /= 2;
    self->nodes += round->nodes;
    return BT_OK;
}

static bool has_coarse_weights(const bt_subproblem_graph *graph)
{
    for (const bt_subproblem *node = graph->nodes; node < graph->nodes + graph->digraph.node_count;
         node++)
        if (bt_subproblem_graph_is_coarse(graph, node, node->distance))
            return true;
    return false;
}

/* Until no open node is needed. */
static bt_status grow(best_first *self, bt_error *error)
{
    bt_query *query = self->query;
    for (;;) {
        BT_TRY(bt_subproblem_graph_measure(&self->graph, error));
        survey(self);
        if (bt_query_seeks_best(query) && !has_coarse_weights(&self->graph)) {
            BT_TRY((has_floor(query) ? take_best_over_floor : take_shortest)(self, error));
            bt_query_prove(query, self->round.proved);
        }
        self->round.best = bt_cost_min(self->best, query->incumbent.cost);
        if (!bt_expansion_needs(&self->round, self->round.proved))
            return BT_OK;
        BT_TRY(expand(self, error));
        if (self->dives)
            BT_TRY(dive(self, error));
        if (self->dive.finished && !query->seeded)
            return BT_OK;
    }
}

static bt_status open_search(best_first *self, bt_query *query, bt_error *error)
{
    bool best = bt_query_seeks_best(query);
    *self = (best_first){.query = query,
                         .round = {.graph = &self->graph,
                                   .keeps_ties = query->optimal || query->seeded,
                                   .lowers_best = best && !has_floor(query),
                                   .proved = -INFINITY},
                         .best = INFINITY,
                         .dives = query->verb == BT_SOLVE && query->problem->bound &&
                                  !has_floor(query) && !query->has_cycles};
    bt_restriction_options options = bt_query_restriction(query, BT_ANY_COST);
    options.on_cycle = BT_CYCLE_FAILS;
    options.seeks_best = best;
    bt_restriction_init(&self->simple_paths, query->problem, options);
    return bt_subproblem_graph_open(&self->graph, query, error);
}

static void close_search(best_first *self)
{
    bt_dive_close(&self->dive);
    bt_restriction_close(&self->simple_paths);
    bt_subproblem_graph_close(&self->graph);
}

/* --- The answer --- */

static bt_status pick_among_best(best_first *self, bt_error *error)
{
    bt_query *query = self->query;
    bt_cost_window window = query->window;
    double tolerance = bt_subproblem_graph_tolerance(&self->graph, self->best_size), cost;
    window.ceiling = bt_cost_min(self->best + tolerance, window.ceiling);
    bt_graph_rules rules;
    bt_choices path = {0};
    bt_status status = bt_graph_rules_open(&rules, &self->graph, window, error);
    if (status == BT_OK)
        status = bt_graph_rules_pick_cheapest(&rules, query->progress.settings.seed, &path, &cost,
                                              error);
    if (status == BT_OK)
        bt_incumbent_replace(&query->incumbent, &path, cost);
    free(path.items);
    bt_graph_rules_close(&rules);
    return status == BT_END ? BT_OK : status;
}

static bt_status finish_solving(best_first *self, bt_error *error)
{
    bt_query *query = self->query;
    bt_incumbent_path *solution = &query->incumbent.solution;
    if (!solution->found || !(query->seeded || self->searched_for_best))
        return BT_OK;
    if (!self->searched_for_best)
        BT_TRY(pick_among_best(self, error));
    return confirm(self, &solution->choices, &solution->cost, error);
}

static bt_status answer(best_first *self, bt_error *error)
{
    bt_query *query = self->query;
    BT_TRY(grow(self, error));
    if (query->verb == BT_SOLVE)
        return finish_solving(self, error);
    if (query->optimal && self->best == INFINITY)
        return BT_OK;
    bt_query_step *step = query->verb == BT_LIST     ? bt_query_enumerate
                          : query->verb == BT_SAMPLE ? bt_query_sample_by_counts
                                                     : bt_query_count;
    return search_graph(self, self->best, step, error);
}

bt_status bt_query_search_best_first(bt_query *query, bool *gave_up, bt_error *error)
{
    assert(query->problem->subproblem && (query->verb != BT_SOLVE || query->problem->cost));
    best_first self;
    bt_status status = open_search(&self, query, error);
    if (status == BT_OK)
        status = answer(&self, error);
    *gave_up = status == BT_OUT_OF_MEMORY && self.graph.gave_up;
    close_search(&self);
    return status;
}

bt_status bt_query_prove_acyclic(bt_query *query, bool *acyclic, bt_error *error)
{
    best_first self;
    bt_status status = open_search(&self, query, error);
    if (status == BT_OK)
        status = grow(&self, error);
    const bt_components *components = &self.graph.paths.components;
    *acyclic = status == BT_OK;
    for (size_t i = 0; *acyclic && i < components->count; i++)
        *acyclic = components->start[components->order[i]] == i;
    if (status == BT_OUT_OF_MEMORY && self.graph.gave_up)
        status = BT_OK;
    close_search(&self);
    return status;
}
