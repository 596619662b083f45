/* Expands open subproblems. States cannot be stored, so a worker reaches an open node by making the
 * choices of its shortest path. The nodes are taken in the preorder of those paths, so that each
 * shares most of its way with the one before. From there the worker goes on depth first, through
 * the nodes that it is the first to claim.
 *
 * A node is expanded once. The exception is rules that avoid repeats themselves, and so hide the
 * arcs back to the path. There it is expanded again if a cheaper path to it is found, as in A*.
 * So is any node whose weights were rounded at a far larger cost than its own, before all others.
 */
#include "problem/expansion.h"

#include <assert.h>
#include <stdlib.h>

/* A worker goes no further under an open node than this, and that node's own depth. */
enum { LEAST_DESCENT = 256, EXPANSIONS_PER_WORKER = 256, NODES_PER_REPORT = 1024 };

typedef struct shared_round {
    bt_expansion *round;
    bt_subproblem_graph *graph;
    pthread_mutex_t lock; /* guards the round and the graph, but for the graph's `paths` */
    uint32_t *depths;     /* by node, on its shortest path */
    uint32_t *seeds;      /* the open nodes to start from */
    size_t seed_count, seeds_taken;
} shared_round;

typedef struct level {
    uint32_t node;
    bt_choice choice;     /* that led to it */
    double cost;          /* as a sum of weights */
    bt_arc_range untried; /* of a node that this worker has expanded */
} level;

typedef struct child {
    bt_choice choice;
    bt_arc arc;
    bool is_new, solved;
    double further;
} child;

typedef struct worker {
    shared_round *shared;
    const bt_worker *thread;
    bt_state state;
    level *levels; /* from the start's */
    size_t depth, levels_capacity;
    bt_choices choices;
    child *children;
    size_t child_count, children_capacity;
    bt_cost_range costs;
    uint64_t unreported;
} worker;

static bool is_open_at(const bt_subproblem_graph *graph, const bt_subproblem *node, double cost)
{
    if (cost <= node->distance && bt_subproblem_graph_is_coarse(graph, node, cost))
        return true;
    return graph->query->avoids_repeats
               ? cost <= node->distance && cost < node->expanded_at - bt_subproblem_graph_tolerance(
                                                                          graph, node->expanded_at)
               : node->expanded_at == INFINITY;
}

static double bound_of(const bt_subproblem_graph *graph, const bt_subproblem *node)
{
    if (bt_subproblem_graph_is_coarse(graph, node, node->distance))
        return -INFINITY;
    return node->further < INFINITY ? node->distance + node->further : INFINITY;
}

double bt_expansion_open_bound(const bt_subproblem_graph *graph, uint32_t node)
{
    const bt_subproblem *own = &graph->nodes[node];
    return is_open_at(graph, own, own->distance) ? bound_of(graph, own) : INFINITY;
}

bool bt_expansion_needs(const bt_expansion *round, double bound)
{
    return bound < INFINITY && !bt_bound_exceeds(bound, round->graph->query->window.ceiling) &&
           (round->keeps_ties ? !bt_bound_exceeds(bound, round->best) : bound < round->best);
}

static bool admits(const bt_expansion *round, double bound)
{
    return bound <= round->threshold && (round->overshoots || bt_expansion_needs(round, bound));
}

/* --- Under the lock --- */

static bool claim(shared_round *self, const level *at, bool is_seed)
{
    bt_expansion *round = self->round;
    bt_subproblem *node = &self->graph->nodes[at->node];
    double bound = bound_of(self->graph, node);
    bool necessary = bound <= round->proved;
    uint64_t *kind = necessary ? &round->necessary : &round->speculative;
    if (!is_open_at(self->graph, node, at->cost) || !admits(round, bound) ||
        (*kind >= round->budget && !(is_seed && necessary)))
        return false;
    node->expanded_at = at->cost;
    ++*kind;
    return true;
}

static void relax(shared_round *self, bt_arc arc)
{
    bt_subproblem *nodes = self->graph->nodes;
    double distance = nodes[arc.source].distance + arc.weight;
    nodes[arc.target].distance = bt_cost_min(nodes[arc.target].distance, distance);
    if (self->round->lowers_best && self->graph->solved[arc.target])
        self->round->best = bt_cost_min(self->round->best, distance);
}

static bool has_child(const worker *self, bt_choice choice)
{
    for (size_t i = 0; i < self->child_count; i++)
        if (self->children[i].choice == choice)
            return true;
    return false;
}

/* A node that is expanded again keeps the arcs that it had. */
static bt_status add_arcs(worker *self, level *top, bt_error *error)
{
    bt_subproblem_graph *graph = self->shared->graph;
    bt_digraph *digraph = &graph->digraph;
    bt_arc_range old = digraph->out[top->node];
    top->untried.first = (uint32_t)digraph->arc_count;
    for (size_t i = 0; i < self->child_count; i++) {
        const child *at = &self->children[i];
        if (at->is_new) {
            graph->nodes[at->arc.target].further = at->further;
            graph->solved[at->arc.target] = at->solved;
        }
        BT_TRY(bt_subproblem_graph_add_arc(graph, at->arc, at->choice, error));
        relax(self->shared, at->arc);
    }
    top->untried.end = (uint32_t)digraph->arc_count;
    for (uint32_t at = old.first; at < old.end; at++)
        if (!has_child(self, graph->choices[at]))
            BT_TRY(
                bt_subproblem_graph_add_arc(graph, digraph->arcs[at], graph->choices[at], error));
    digraph->out[top->node] =
        (bt_arc_range){.first = top->untried.first, .end = (uint32_t)digraph->arc_count};
    return BT_OK;
}

static bool claim_child(worker *self, level *next)
{
    const bt_subproblem_graph *graph = self->shared->graph;
    level *top = &self->levels[self->depth];
    while (top->untried.first < top->untried.end) {
        const bt_arc *arc = &graph->digraph.arcs[top->untried.first];
        *next = (level){.node = arc->target,
                        .choice = graph->choices[top->untried.first++],
                        .cost = top->cost + arc->weight};
        if (claim(self->shared, next, false))
            return true;
    }
    return false;
}

/* How far the worker's path is also the node's. */
static size_t shared_depth(const worker *self, uint32_t node)
{
    const shared_round *shared = self->shared;
    const bt_subproblem_graph *graph = shared->graph;
    while (shared->depths[node] > self->depth || self->levels[shared->depths[node]].node != node)
        node = graph->digraph.arcs[graph->paths.via[node]].source;
    return shared->depths[node];
}

/* Writes the rest of the node's path over the levels above the worker's depth. */
static void plan_levels(worker *self, uint32_t node)
{
    const bt_subproblem_graph *graph = self->shared->graph;
    for (size_t depth = self->shared->depths[node]; depth > self->depth; depth--) {
        uint32_t via = graph->paths.via[node];
        self->levels[depth] = (level){
            .node = node, .choice = graph->choices[via], .cost = graph->paths.distance[node]};
        node = graph->digraph.arcs[via].source;
    }
}

/* --- With the rules --- */

static void lock(const worker *self)
{
    pthread_mutex_lock(&self->shared->lock);
}

static void unlock(const worker *self)
{
    pthread_mutex_unlock(&self->shared->lock);
}

static bt_status describe_child(worker *self, double parent_cost, child *made, bt_error *error)
{
    bt_subproblem_graph *graph = self->shared->graph;
    bt_key key;
    double cost;
    BT_TRY(bt_subproblem_graph_ask_cost(graph, &self->state, &self->costs, &cost, error));
    BT_TRY(bt_state_subproblem(&self->state, &key, error));
    made->arc.weight = cost - parent_cost;
    lock(self);
    bt_status status =
        bt_subproblem_graph_add_node(graph, key, &made->arc.target, &made->is_new, error);
    unlock(self);
    if (status != BT_OK || !made->is_new)
        return status;
    made->solved = bt_state_solved(&self->state);
    return bt_subproblem_graph_ask_further(graph, &self->state, cost, &made->further, error);
}

static bt_status find_children(worker *self, uint32_t node, bt_error *error)
{
    double cost;
    BT_TRY(bt_subproblem_graph_ask_cost(self->shared->graph, &self->state, &self->costs, &cost,
                                        error));
    BT_TRY(bt_state_choices(&self->state, &self->choices, error));
    BT_TRY(BT_RESERVE(self->children, self->children_capacity, self->choices.length, error));
    self->child_count = 0;
    for (size_t i = 0; i < self->choices.length; i++) {
        bt_verdict verdict;
        if (bt_worker_stopped(self->thread))
            return BT_CANCELLED;
        BT_TRY(bt_state_apply(&self->state, self->choices.items[i], &verdict, error));
        if (!verdict.legal)
            continue;
        child *made = &self->children[self->child_count++];
        *made = (child){.choice = self->choices.items[i], .arc.source = node};
        BT_TRY(describe_child(self, cost, made, error));
        bt_state_undo(&self->state, made->choice);
    }
    self->choices.length = 0;
    return BT_OK;
}

static void report(worker *self)
{
    self->shared->round->nodes += self->unreported;
    self->shared->graph->query->progress.done += self->unreported;
    self->unreported = 0;
}

static bt_status expand(worker *self, bt_error *error)
{
    level *top = &self->levels[self->depth];
    BT_TRY(find_children(self, top->node, error));
    lock(self);
    bt_status status = add_arcs(self, top, error);
    if ((self->unreported += self->child_count) >= NODES_PER_REPORT)
        report(self);
    unlock(self);
    return status;
}

static void go_back_to(worker *self, size_t depth)
{
    for (; self->depth > depth; self->depth--)
        bt_state_undo(&self->state, self->levels[self->depth].choice);
}

static bt_status go_to(worker *self, uint32_t seed, bt_error *error)
{
    size_t depth = self->shared->depths[seed];
    BT_TRY(BT_RESERVE(self->levels, self->levels_capacity, depth + 1, error));
    lock(self);
    size_t kept = shared_depth(self, seed);
    unlock(self);
    go_back_to(self, kept);
    lock(self);
    plan_levels(self, seed);
    unlock(self);
    for (; self->depth < depth; self->depth++)
        BT_TRY(bt_worker_stopped(self->thread)
                   ? BT_CANCELLED
                   : bt_state_replay(&self->state, self->levels[self->depth + 1].choice,
                                     self->depth, &self->choices, error));
    return BT_OK;
}

static bt_status go_down(worker *self, level next, bt_error *error)
{
    bt_verdict verdict;
    BT_TRY(BT_RESERVE(self->levels, self->levels_capacity, self->depth + 2, error));
    BT_TRY(bt_state_apply(&self->state, next.choice, &verdict, error));
    if (!verdict.legal)
        return bt_problem_fail_replay(&self->state.problem, self->depth, error);
    self->levels[++self->depth] = next;
    return expand(self, error);
}

static bt_status search_from(worker *self, uint32_t seed, bt_error *error)
{
    level next = {.node = seed, .cost = self->shared->graph->paths.distance[seed]};
    lock(self);
    bool claimed = claim(self->shared, &next, true);
    unlock(self);
    if (!claimed)
        return BT_OK;
    BT_TRY(go_to(self, seed, error));
    BT_TRY(expand(self, error));
    for (size_t floor = self->depth;;) {
        lock(self);
        claimed = self->depth < 2 * floor + LEAST_DESCENT && claim_child(self, &next);
        unlock(self);
        if (claimed)
            BT_TRY(go_down(self, next, error));
        else if (self->depth > floor)
            go_back_to(self, self->depth - 1);
        else
            return BT_OK;
    }
}

/* The stretches get shorter towards the end, so that the workers finish together. */
static bool take_seeds(worker *self, size_t *first, size_t *end)
{
    shared_round *shared = self->shared;
    size_t threads = shared->graph->query->progress.settings.threads;
    lock(self);
    *first = shared->seeds_taken;
    size_t left = shared->seed_count - *first;
    *end = shared->seeds_taken += (left + 4 * threads - 1) / (4 * threads);
    unlock(self);
    return left;
}

static bt_status search_seeds(worker *self, bt_error *error)
{
    const bt_subproblem_graph *graph = self->shared->graph;
    BT_TRY(BT_RESERVE(self->levels, self->levels_capacity, 1, error));
    self->levels[0] = (level){.cost = graph->paths.distance[0]};
    for (size_t at, end; take_seeds(self, &at, &end);) {
        if (!self->state.started)
            BT_TRY(bt_state_open(&self->state, graph->query->problem, error));
        for (; at < end; at++)
            BT_TRY(search_from(self, self->shared->seeds[at], error));
    }
    go_back_to(self, 0);
    return BT_OK;
}

static bt_status run_worker(void *context, const bt_worker *thread, bt_error *error)
{
    worker self = {
        .shared = context, .thread = thread, .costs = {.least = INFINITY, .most = -INFINITY}};
    bt_status status = search_seeds(&self, error);
    lock(&self);
    report(&self);
    bt_cost_range_add(&self.shared->graph->costs, self.costs);
    unlock(&self);
    bt_state_close(&self.state);
    free(self.levels);
    free(self.choices.items);
    free(self.children);
    return status;
}

/* --- The round --- */

/* Walks the tree of the shortest paths. The way back from a node is its `via`. */
static void find_seeds(shared_round *self)
{
    const bt_digraph *digraph = &self->graph->digraph;
    const uint32_t *via = self->graph->paths.via;
    for (uint32_t node = 0, depth = 0;; depth++) {
        self->depths[node] = depth;
        if (admits(self->round, bt_expansion_open_bound(self->graph, node)))
            self->seeds[self->seed_count++] = node;
        uint32_t at = digraph->out[node].first;
        for (; at == digraph->out[node].end || via[digraph->arcs[at].target] != at; at++) {
            if (at < digraph->out[node].end)
                continue;
            if (!depth--)
                return;
            at = via[node];
            node = digraph->arcs[at].source;
        }
        node = digraph->arcs[at].target;
    }
}

bt_status bt_expansion_run(bt_expansion *round, bt_error *error)
{
    bt_query *query = round->graph->query;
    size_t nodes = round->graph->digraph.node_count;
    assert(round->proved <= round->threshold && round->threshold < INFINITY);
    shared_round self = {.round = round,
                         .graph = round->graph,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .depths = calloc(nodes, sizeof(uint32_t)),
                         .seeds = calloc(nodes, sizeof(uint32_t))};
    bt_status status = self.depths && self.seeds ? BT_OK : bt_fail_memory(error);
    round->necessary = round->speculative = round->nodes = 0;
    if (status == BT_OK) {
        find_seeds(&self);
        assert(self.seed_count > 0);
        bt_pool_work work = {
            .main = run_worker,
            .context = &self,
            .most_workers = bt_min(self.seed_count, 1 + round->budget / EXPANSIONS_PER_WORKER)};
        status = bt_pool_run(&work, &query->progress, error);
    }
    bt_settings_add_nodes(&query->progress.settings, round->nodes);
    pthread_mutex_destroy(&self.lock);
    free(self.depths);
    free(self.seeds);
    BT_TRY(bt_problem_fault(query->problem, error));
    return status;
}
