/* The part of branch_and_bound.c that is done at every node, for search/dfs_loop.h to inline. The
 * rest is called through pointers, since that loop links to nothing. */
#ifndef BT_SEARCH_BOUNDING_VISITOR_H
#define BT_SEARCH_BOUNDING_VISITOR_H

#include "search/cost.h"
#include "search/dfs.h"
#include "search/memo.h"

/* What the visitors of all threads share. */
typedef struct bt_bounding {
    bool asks_costs, asks_bounds;
    bt_cost_window window;
    /* Optional: only solutions that cost less than this are wanted. Without bounds, the host's
     * `found` may then hear of 0 solutions: the memo has one of that cost under the stack. */
    const _Atomic double *best;

    bt_memo *memo;       /* optional */
    bool keys_fix_costs; /* equal keys have equal further costs; if not, only dead ends are kept */
    /* Optional: hears that the state is a dead end which has no key to be remembered by. */
    void (*on_dead_end)(void *state);

    /* For deepening. A subtree whose bound is over the threshold is deferred. A node is speculative
     * if its bound is over what has been proved of the best cost. */
    double threshold, proved;

    /* Each visitor adds to these when it is freed. */
    _Atomic double least_deferred, largest_cost;
    _Atomic uint64_t speculative;
} bt_bounding;

typedef struct bt_bounding_node {
    double cost;  /* so far, where keys fix costs */
    double bound; /* the highest that the rules have given on the path */
    double lower; /* with a memo */
} bt_bounding_node;

typedef struct bt_bounding_visitor bt_bounding_visitor;
typedef bt_status bt_bounding_step(bt_bounding_visitor *self, bt_dfs *dfs, bt_bounding_node *own,
                                   bt_error *error);

struct bt_bounding_visitor {
    bt_dfs_visitor visitor;
    bt_bounding *shared;
    bt_bounding_node *nodes; /* by depth, plus one: the first stands for the task */
    size_t capacity;
    double least_deferred, largest_cost;
    double open_below; /* when the last node was entered, no lower bound cut anything */
    uint64_t speculative, solutions; /* one at a time, so centuries short of wrapping */

    bt_status (*make_room)(bt_bounding_visitor *self, size_t depth, bt_error *error);
    bt_bounding_step *recall; /* BT_END if the memo settles the node */
    bt_bounding_step *take_solution;
};

BT_INLINE bt_status bt_bounding_begin(bt_bounding_visitor *self, const bt_dfs *dfs,
                                      bt_bounding_node **own, bt_error *error)
{
    size_t depth = dfs->stack.depth;
    if (__builtin_expect(depth + 2 > self->capacity, 0))
        BT_TRY(self->make_room(self, depth, error));
    *own = &self->nodes[depth + 1];
    **own = (bt_bounding_node){.bound = self->nodes[depth].bound, .lower = INFINITY};
    return BT_OK;
}

BT_INLINE double bt_bounding_best(const bt_bounding *shared)
{
    return shared->best ? atomic_load_explicit(shared->best, memory_order_relaxed) : INFINITY;
}

BT_INLINE bool bt_bounding_improves(const bt_bounding *shared, double cost)
{
    return cost < bt_bounding_best(shared);
}

BT_INLINE bool bt_bounding_rules_out(bt_bounding_visitor *self, double bound)
{
    const bt_bounding *shared = self->shared;
    if (!bt_bounding_improves(shared, bound) || bt_bound_exceeds(bound, shared->window.ceiling))
        return true;
    if (bound > shared->threshold)
        self->least_deferred = bt_cost_min(self->least_deferred, bound);
    return bound > shared->threshold;
}

/* Takes the bound that the rules give for a node, and says whether its subtree is cut off. */
BT_INLINE bool bt_bounding_cuts(bt_bounding_visitor *self, bt_bounding_node *own, double bound)
{
    own->bound = bt_cost_max(own->bound, bound);
    if (bt_bounding_rules_out(self, own->bound)) {
        own->lower = bt_cost_min(own->lower, bound);
        return true;
    }
    self->open_below =
        bt_cost_min(bt_bounding_best(self->shared),
                    bt_cost_min(self->shared->window.ceiling, self->shared->threshold));
    self->speculative += own->bound > self->shared->proved;
    return false;
}

/* The same, for a choice of the node at this depth that has not been made. */
BT_INLINE bool bt_bounding_cuts_choice(bt_bounding_visitor *self, size_t depth, double bound)
{
    if (!self->shared->asks_bounds || !bt_bounding_rules_out(self, bound))
        return false;
    self->nodes[depth + 1].lower = bt_cost_min(self->nodes[depth + 1].lower, bound);
    return true;
}

#endif
