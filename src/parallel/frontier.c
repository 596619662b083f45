/* Cuts a tree into units by best-first expansion: it keeps opening the subtree that seems largest.
 * A subtree's size is taken to be the mean of two guesses: its even share of its parent's, and what
 * probes say. Probes alone would often miss a large one. Every limit is on work and not on time,
 * and choices are sorted, so the outcome is the same on any machine. */
#include "parallel/frontier.h"

#include "base/digest.h"
#include "base/heap.h"
#include "run/thread_pool.h"
#include "search/knuth_probe.h"
#include "search/stack.h"

#include <assert.h>
#include <stdlib.h>

enum {
    FEWEST_UNITS = 1 << 10,
    MOST_UNITS = 1 << 16,
    MOST_UNITS_WITH_KEYS = 1 << 12, /* the tree's size then says little of the work */
    MOST_PROBES = 32,               /* for one node */
    PROBING_PER_UNIT = 256,         /* tries */
    MOVING_PER_UNIT = 1024,
    NODES_PER_UNIT = 16,
    SPARE_NODES = 1 << 18, /* for long chains of forced choices */
};

typedef struct frontier_builder {
    bt_frontier *made;
    uint64_t wanted, probing, moving;
    bool spans;
    size_t spanning; /* the units of that kind */
    size_t node_count, nodes_capacity;
    bt_heap closed; /* the nodes, by their negated sizes */
    bt_state state;
    uint32_t at; /* the node where the state stands */
    bt_knuth_probe knuth_probe;
    bt_random random;
    bt_choices choices, descent;
} frontier_builder;

static bt_status add_closed(frontier_builder *self, uint32_t node, double size, bt_error *error)
{
    return bt_heap_add(&self->closed, (bt_heap_item){.key = -size, .number = node}, error);
}

/* --- Moving about --- */

static bt_status try_choice(frontier_builder *self, bt_choice choice, bt_verdict *verdict,
                            bt_error *error)
{
    self->moving++;
    return bt_stop_requested(self->knuth_probe.stop)
               ? BT_CANCELLED
               : bt_state_apply(&self->state, choice, verdict, error);
}

static bt_status go_to(frontier_builder *self, uint32_t node, bt_error *error)
{
    assert(node < self->node_count);
    const bt_frontier_node *nodes = self->made->nodes;
    for (self->descent.length = 0; node != self->at;)
        if (nodes[node].depth > nodes[self->at].depth) {
            BT_TRY(bt_choices_add(&self->descent, node, error));
            node = nodes[node].parent;
        } else {
            bt_state_undo(&self->state, nodes[self->at].choice);
            self->at = nodes[self->at].parent;
        }
    while (self->descent.length) {
        bt_verdict verdict;
        node = (uint32_t)self->descent.items[--self->descent.length];
        BT_TRY(try_choice(self, nodes[node].choice, &verdict, error));
        if (!verdict.legal)
            return bt_problem_fail_replay(&self->state.problem, nodes[self->at].depth, error);
        self->at = node;
    }
    return BT_OK;
}

/* --- Opening a node --- */

/* Leaves `size` alone once the probes have had their share of the work. */
static bt_status probe(frontier_builder *self, uint32_t node, size_t probes, double *size,
                       bt_error *error)
{
    double mean = 0;
    for (size_t i = 0; i < probes; i++) {
        bt_sample sample;
        if (self->probing > PROBING_PER_UNIT * bt_max(self->wanted, FEWEST_UNITS))
            return BT_OK;
        BT_TRY(go_to(self, node, error));
        BT_TRY(bt_knuth_probe_run(&self->knuth_probe, &self->random, &sample, error));
        self->probing += sample.effort;
        bt_digest_word(&self->made->units.fingerprint,
                       2 * sample.effort + (sample.solutions.value > 0));
        mean += bt_magnitude_clipped(sample.nodes) / (double)(2 * probes);
    }
    *size = *size / 2 + mean;
    return BT_OK;
}

/* A node may become a unit, and until the cut is made it has a place in the heap. */
static bt_status add_node(frontier_builder *self, bt_frontier_node node, bt_error *error)
{
    size_t bytes = self->made->units.bytes += sizeof node + sizeof *self->made->order;
    if (bytes + self->closed.length * sizeof(bt_heap_item) > self->knuth_probe.memory)
        return bt_fail(error, BT_OUT_OF_MEMORY,
                       "the memory budget ran out after cutting the count into %zu units",
                       self->node_count);
    if (self->node_count == UINT32_MAX)
        return bt_fail_memory(error);
    BT_TRY(BT_RESERVE(self->made->nodes, self->nodes_capacity, self->node_count + 1, error));
    self->made->nodes[self->node_count++] = node;
    return BT_OK;
}

static bt_status add_children(frontier_builder *self, bt_error *error)
{
    bt_frontier_node *node = &self->made->nodes[self->at];
    bt_frontier_node child = {.parent = self->at, .depth = node->depth + 1, .span = 1};
    assert(!node->open);
    node->open = true;
    node->solved = self->state.problem.solved(self->state.own);
    node->children = (uint32_t)self->node_count;
    self->choices.length = 0;
    BT_TRY(bt_state_choices(&self->state, &self->choices, error));
    bt_choices_sort(&self->choices);
    self->made->most_choices = bt_max(self->made->most_choices, self->choices.length);
    node->signature = bt_task_signature(self->choices.items, self->choices.length);
    for (size_t i = 0; i < self->choices.length; i++) {
        bt_verdict verdict = {.legal = true};
        child.choice = self->choices.items[i];
        if (!self->state.problem.never_rejects) {
            BT_TRY(try_choice(self, child.choice, &verdict, error));
            if (!verdict.legal)
                continue;
            bt_state_undo(&self->state, child.choice);
        }
        BT_TRY(add_node(self, child, error));
    }
    return BT_OK;
}

/* Every unit asks for all of its parent's choices again, so a unit for each would be quadratic. */
static void make_spans(frontier_builder *self, size_t first)
{
    assert(self->wanted > 0 && first < self->node_count);
    size_t span = 1 + (self->node_count - first - 1) / self->wanted;
    for (size_t at = first; at < self->node_count; at++) {
        bool leads = (at - first) % span == 0;
        self->made->nodes[at].span = leads ? (uint32_t)bt_min(span, self->node_count - at) : 0;
        self->spanning += leads;
    }
}

/* The first nodes matter most, and get more probes. */
static bt_status open_largest(frontier_builder *self, bt_error *error)
{
    bt_heap_item largest = bt_heap_take(&self->closed);
    uint32_t first = (uint32_t)self->node_count;
    BT_TRY(go_to(self, largest.number, error));
    BT_TRY(add_children(self, error));
    size_t count = self->node_count - first;
    bool wide = count > bt_max(self->wanted, FEWEST_UNITS);
    if (wide && self->spans) {
        make_spans(self, first);
        return BT_OK;
    }
    size_t probes = bt_min(1 + self->wanted / (4 * (self->closed.length + count + 1)), MOST_PROBES);
    for (uint32_t node = first; node < self->node_count; node++) {
        double size = -largest.key / (double)count;
        if (count > 1 && !wide)
            BT_TRY(probe(self, node, probes, &size, error));
        BT_TRY(add_closed(self, node, size, error));
    }
    return BT_OK;
}

/* --- The whole cut --- */

/* Units that go as the square root of the size keep the cutting a small part of the work. */
static uint64_t units_for(const bt_problem *problem, double size)
{
    uint64_t units = FEWEST_UNITS, most = problem->key ? MOST_UNITS_WITH_KEYS : MOST_UNITS;
    while (units < most && (double)(64 * units * units) < size)
        units *= 2;
    return units;
}

static bool goes_on(const frontier_builder *self)
{
    return self->closed.length && self->closed.length + self->spanning < self->wanted &&
           self->moving < MOVING_PER_UNIT * bt_max(self->wanted, FEWEST_UNITS) &&
           self->node_count < NODES_PER_UNIT * self->wanted + SPARE_NODES;
}

static bt_status number_units(frontier_builder *self, bt_error *error)
{
    assert(self->at == 0 && self->made->units.number == 0);
    bt_frontier *made = self->made;
    bt_units *units = &made->units;
    bt_random random = {0};
    if (!(made->order = calloc(self->node_count + 1, sizeof *made->order)))
        return bt_fail_memory(error);
    for (uint32_t at = 0; at < self->node_count; at++) {
        const bt_frontier_node *node = &made->nodes[at];
        bt_digest_word(&units->fingerprint, (uint64_t)node->choice);
        bt_digest_word(&units->fingerprint,
                       UINT64_C(4) * node->parent + (node->open ? 2U : 0U) + node->solved);
        if (!node->span || (node->open && !node->solved))
            continue;
        uint64_t place = bt_random_next(&random) % ++units->number;
        made->order[units->number - 1] = made->order[place];
        made->order[place] = at;
    }
    return BT_OK;
}

static bt_status cut(frontier_builder *self, bt_error *error)
{
    double size = 0;
    BT_TRY(bt_state_open(&self->state, &self->made->problem, error));
    BT_TRY(add_node(self, (bt_frontier_node){.span = 1}, error));
    BT_TRY(probe(self, 0, (size_t)4 * MOST_PROBES, &size, error));
    if (2 * size >= (double)self->wanted &&
        self->wanted * sizeof(bt_frontier_node) > self->knuth_probe.memory)
        return bt_fail(error, BT_OUT_OF_MEMORY, "the memory budget is too small for %zu units",
                       (size_t)self->wanted);
    if (!self->wanted)
        self->wanted = units_for(&self->made->problem, size > 0 ? 2 * size : 1e300);
    BT_TRY(add_closed(self, 0, size, error));
    while (goes_on(self))
        BT_TRY(open_largest(self, error));
    BT_TRY(go_to(self, 0, error));
    return number_units(self, error);
}

static bt_status cut_on_a_worker(void *context, const bt_worker *worker, bt_error *error)
{
    frontier_builder *self = context;
    self->knuth_probe =
        (bt_knuth_probe){.state = &self->state, .stop = worker->stop, .memory = worker->memory};
    bt_status status = cut(self, error);
    bt_state_close(&self->state);
    bt_knuth_probe_close(&self->knuth_probe);
    free(self->closed.items);
    free(self->choices.items);
    free(self->descent.items);
    return status;
}

static void close_frontier(bt_units *units)
{
    bt_frontier *self = (bt_frontier *)units;
    free(self->nodes);
    free(self->order);
    if (self->owned)
        self->close_owned(self->owned);
}

bt_status bt_frontier_new(const bt_problem *problem, uint64_t wanted, bool spans, bt_run *run,
                          bt_units **units, bt_error *error)
{
    BT_TRY(bt_units_new(sizeof(bt_frontier), wanted, units, error));
    frontier_builder self = {.made = (bt_frontier *)*units, .wanted = wanted, .spans = spans};
    *self.made =
        (bt_frontier){.units = {.divisor = 1, .scheme = "subtrees 1", .close = close_frontier},
                      .problem = *problem};
    bt_progress_tracker progress;
    bt_progress_start(&progress, run);
    bt_pool_work work = {.main = cut_on_a_worker, .context = &self, .most_workers = 1};
    bt_status status = bt_pool_run(&work, &progress, error);
    bt_status fault = bt_problem_fault(problem, error);
    return bt_units_finish(units, fault == BT_OK ? status : fault);
}

bt_status bt_frontier_path(const bt_frontier *frontier, uint64_t unit, bt_choices *nodes,
                           bt_error *error)
{
    assert(unit < frontier->units.number);
    uint32_t node = frontier->order[unit];
    nodes->length = frontier->nodes[node].depth;
    BT_TRY(BT_RESERVE(nodes->items, nodes->capacity, nodes->length + 1, error));
    for (size_t at = nodes->length; at--; node = frontier->nodes[node].parent)
        nodes->items[at] = node;
    return BT_OK;
}

bt_status bt_frontier_descend(const bt_frontier *frontier, size_t node, bt_choices *task,
                              bt_error *error)
{
    const bt_frontier_node *first = &frontier->nodes[node];
    assert(node > 0 && first->span > 0 && frontier->nodes[first->parent].open);
    BT_TRY(bt_choices_add(task, frontier->nodes[first->parent].signature, error));
    BT_TRY(bt_choices_add(task, first->span, error));
    for (size_t i = 0; i < first->span; i++)
        BT_TRY(bt_choices_add(task, first[i].choice, error));
    return BT_OK;
}
