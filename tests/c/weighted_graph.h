/* Seeded random graphs with weights, as problems whose solutions are the paths to a goal, and a
 * brute force over their simple paths. */
#ifndef TESTS_WEIGHTED_GRAPH_H
#define TESTS_WEIGHTED_GRAPH_H

#include "harness.h"

#include "base/hash.h"

#include <math.h>
#include <sched.h>

enum { MOST_NODES = 2500, WIDEST = 4 };

/* A choice is the place of an arc among its node's. Costs are minimised here, and negated for the
 * goal BT_GOAL_MAX. */
typedef struct graph {
    int size, width[MOST_NODES], next[MOST_NODES][WIDEST];
    double weight[MOST_NODES][WIDEST], further[MOST_NODES], first_cost, sign;
    bool goal[MOST_NODES];
    bool avoids_repeats; /* its own `apply` rejects a node of the path */
    bool yields;         /* so that threads get to share even a small tree */
} graph;

typedef struct walker {
    const graph *map;
    int depth, path[2 * MOST_NODES];
    double paid[2 * MOST_NODES];
} walker;

static bt_status start(const void *rules, void **state, bt_error *error)
{
    (void)error;
    walker *self = *state = malloc(sizeof *self);
    self->map = rules;
    self->depth = self->path[0] = 0;
    self->paid[0] = self->map->first_cost;
    return BT_OK;
}

static bt_status choices(void *state, bt_choices *list, bt_error *error)
{
    const walker *self = state;
    if (self->map->yields)
        sched_yield();
    for (int i = 0; i < self->map->width[self->path[self->depth]]; i++)
        OK(bt_choices_add(list, i, error));
    return BT_OK;
}

static bool has_visited(const walker *self, int node)
{
    for (int depth = 0; depth <= self->depth; depth++)
        if (self->path[depth] == node)
            return true;
    return false;
}

static bt_status apply(void *state, bt_choice arc, bt_verdict *verdict, bt_error *error)
{
    (void)error;
    walker *self = state;
    int at = self->path[self->depth], next = self->map->next[at][arc];
    assert_true(self->depth < 2 * self->map->size);
    if ((verdict->legal = !self->map->avoids_repeats || !has_visited(self, next))) {
        self->paid[self->depth + 1] = self->paid[self->depth] + self->map->weight[at][arc];
        self->path[++self->depth] = next;
    }
    return BT_OK;
}

static void undo(void *state, bt_choice arc)
{
    walker *self = state;
    self->depth--;
    assert_int_equal(self->map->next[self->path[self->depth]][arc], self->path[self->depth + 1]);
}

static bool solved(void *state)
{
    const walker *self = state;
    return self->map->goal[self->path[self->depth]];
}

static bt_status cost(void *state, double *value, bt_error *error)
{
    (void)error;
    const walker *self = state;
    *value = self->map->sign * self->paid[self->depth];
    return BT_OK;
}

static bt_status bound(void *state, double *value, bt_error *error)
{
    (void)error;
    const walker *self = state;
    *value =
        self->map->sign * (self->paid[self->depth] + self->map->further[self->path[self->depth]]);
    return BT_OK;
}

static bt_status node_key(void *state, bt_key *made, bt_error *error)
{
    (void)error;
    const walker *self = state;
    *made = (bt_key){.bytes = &self->path[self->depth], .length = sizeof(int)};
    return BT_OK;
}

static bt_problem problem_of(const graph *map)
{
    bt_problem made = {.rules = map,
                       .start = start,
                       .finish = free,
                       .choices = choices,
                       .apply = apply,
                       .undo = undo,
                       .solved = solved,
                       .cost = cost};
    made.goal = map->sign < 0 ? BT_GOAL_MAX : BT_GOAL_MIN;
    return made;
}

/* --- The brute force --- */

typedef struct path_record {
    double cost;
    uint64_t hash;
} path_record;

typedef struct path_list {
    path_record *items;
    size_t count;
} path_list;

static void add_path(path_list *list, double cost, const bt_choice *arcs, size_t length)
{
    if (!(list->count & (list->count - 1))) {
        path_record *items = realloc(list->items, (2 * list->count + 1) * sizeof *items);
        assert_non_null(items);
        list->items = items;
    }
    list->items[list->count++] =
        (path_record){.cost = cost, .hash = bt_hash_bytes(arcs, length * sizeof *arcs)};
}

static void walk_all(walker *self, bt_choice *arcs, path_list *found)
{
    int at = self->path[self->depth];
    if (self->map->goal[at])
        add_path(found, self->paid[self->depth], arcs, (size_t)self->depth);
    for (int i = 0; i < self->map->width[at]; i++) {
        if (has_visited(self, self->map->next[at][i]))
            continue;
        arcs[self->depth] = i;
        self->paid[self->depth + 1] = self->paid[self->depth] + self->map->weight[at][i];
        self->path[++self->depth] = self->map->next[at][i];
        walk_all(self, arcs, found);
        self->depth--;
    }
}

static path_list all_paths(const graph *map, int from, double first_cost)
{
    static walker self;
    bt_choice arcs[64] = {0};
    path_list found = {0};
    self.map = map;
    self.depth = 0;
    self.path[0] = from;
    self.paid[0] = first_cost;
    walk_all(&self, arcs, &found);
    return found;
}

#endif
