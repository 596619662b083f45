/* A short depth-first search that visits each subproblem once, and notes a way from each to a
 * solution. When it meets one again, that way must work from the new state too, at the same cost.
 * It never goes round a cycle.
 *
 * The first pass is shallow, so that one long branch does not take all the tries. If it has met its
 * limit on the depth, a second pass goes deeper while the states are small. */
#include "search/subproblem_check.h"

#include "base/intern.h"
#include "base/random.h"
#include "search/cost.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TRIES_MAX = 2000,
    WALKS = 32,
    SHALLOW = 64,
    DEPTH_MAX = 512,
    DEEP_BYTES_MAX = 256 << 10,
    NONE = -1
};

static const double SECONDS_MAX = 0.1;

typedef struct subproblem {
    int parent, depth;
    bt_choice choice; /* by which it was first reached */
    double cost;
    bool solved, on_path, finished;
    int next; /* on a way to a solution, with the choice and the cost of that step */
    bt_choice next_choice;
    double step;
} subproblem;

typedef struct checker {
    bt_subproblem_check *check;
    bt_state state;
    bt_intern_table keys, arcs;
    subproblem *nodes;
    size_t capacity, tries;
    bt_choices choices; /* of every level, end to end */
    bt_choice path[DEPTH_MAX + 1];
    bt_choice first_path[DEPTH_MAX + 1]; /* for a message, and too large for a recursive frame */
    size_t depth, most_depth;
    bool met_most_depth;
    double deadline, most_bound;
    bool interrupted;
} checker;

static bool goes_on(checker *self)
{
    self->interrupted |= bt_stop_requested(self->check->stop);
    return !self->interrupted && self->tries < TRIES_MAX && bt_machine_seconds() < self->deadline;
}

static bt_status try_choice(checker *self, bt_choice choice, bool *legal, bt_error *error)
{
    bt_verdict verdict;
    self->tries++;
    BT_TRY(bt_state_apply(&self->state, choice, &verdict, error));
    *legal = verdict.legal;
    return BT_OK;
}

static bt_status ask_cost(const checker *self, double *cost, bt_error *error)
{
    *cost = 0;
    return self->check->asks_costs ? bt_state_cost(&self->state, cost, error) : BT_OK;
}

/* --- A subproblem that is met again --- */

static bt_status accuse_paths(const bt_problem *problem, const bt_choice *first,
                              size_t first_length, const bt_choice *second, size_t second_length,
                              const char *difference, bt_error *error)
{
    char evidence[3 * sizeof(bt_choices_text)];
    snprintf(evidence, sizeof evidence,
             "%s%s%s and the state after '%s' have the same subproblem, but %s",
             first_length ? "the state after '" : "the start",
             bt_problem_spell(problem, first, first_length).text, first_length ? "'" : "",
             bt_problem_spell(problem, second, second_length).text, difference);
    return bt_problem_fail_subproblem(problem, evidence, error);
}

static bt_status accuse(checker *self, int node, const char *difference, bt_error *error)
{
    for (int at = node; at; at = self->nodes[at].parent)
        self->first_path[self->nodes[at].depth - 1] = self->nodes[at].choice;
    return accuse_paths(self->check->problem, self->first_path, (size_t)self->nodes[node].depth,
                        self->path, self->depth, difference, error);
}

static bool is_ancestor(const checker *self, int ancestor, int node)
{
    while (node && self->nodes[node].parent != ancestor)
        node = self->nodes[node].parent;
    return node;
}

/* Looks for a choice back to the first path that the first state did not have. */
static bt_status look_for_avoided(checker *self, int node, size_t first, bt_error *error)
{
    for (size_t at = first; at < self->choices.length && goes_on(self); at++) {
        bt_key key;
        bool legal;
        uint32_t arc[2] = {(uint32_t)node}, unused;
        BT_TRY(try_choice(self, self->choices.items[at], &legal, error));
        if (!legal)
            continue;
        BT_TRY(bt_state_subproblem(&self->state, &key, error));
        self->check->avoids_repeats |=
            bt_intern_table_find_bytes(&self->keys, 0, key.bytes, key.length, &arc[1]) &&
            is_ancestor(self, (int)arc[1], node) &&
            !bt_intern_table_find_bytes(&self->arcs, 0, arc, sizeof arc, &unused);
        bt_state_undo(&self->state, self->choices.items[at]);
    }
    return BT_OK;
}

static bt_status try_if_offered(checker *self, bt_choice choice, bool *legal, bt_error *error)
{
    size_t first = self->choices.length, at = first;
    BT_TRY(bt_state_choices(&self->state, &self->choices, error));
    while (at < self->choices.length && self->choices.items[at] != choice)
        at++;
    *legal = at < self->choices.length;
    self->choices.length = first;
    return *legal ? try_choice(self, choice, legal, error) : BT_OK;
}

/* The state should be one of `at`, and cost `expected`. `size` is the largest cost that went into
 * that. It recurses once for each step of the way from `node`, as far as DEPTH_MAX. */
static bt_status follow(checker *self, int node, int at, double expected, double size, int steps,
                        bt_error *error)
{
    const subproblem *own = &self->nodes[at];
    double cost;
    BT_TRY(ask_cost(self, &cost, error));
    size = bt_cost_max(size, fabs(cost) + fabs(own->cost));
    if (own->solved != bt_state_solved(&self->state))
        return accuse(self, node, "the same choices lead only one of them to a solution", error);
    if (own->solved && fabs(cost - expected) > 1e-9 * (size + 1))
        return accuse(self, node, "the same choices solve them at different further costs", error);
    if (own->next == NONE || self->nodes[own->next].on_path || steps == DEPTH_MAX || !goes_on(self))
        return BT_OK;
    bool legal;
    BT_TRY(try_if_offered(self, own->next_choice, &legal, error));
    if (!legal)
        return self->check->avoids_repeats
                   ? BT_OK
                   : accuse(self, node, "a way to a solution is open to only one of them", error);
    BT_TRY(follow(self, node, own->next, expected + own->step, size, steps + 1, error));
    bt_state_undo(&self->state, own->next_choice);
    return BT_OK;
}

static bt_status compare(checker *self, int node, double cost, bt_error *error)
{
    size_t first = self->choices.length;
    if (self->nodes[node].solved != bt_state_solved(&self->state))
        return accuse(self, node, "only one of them is solved", error);
    if (!self->nodes[node].finished)
        return BT_OK;
    BT_TRY(bt_state_choices(&self->state, &self->choices, error));
    BT_TRY(look_for_avoided(self, node, first, error));
    self->choices.length = first;
    return follow(self, node, node, cost, 0, 0, error);
}

/* --- The search --- */

static bt_status expand(checker *self, int node, bt_error *error);

static bool may_descend(checker *self, size_t depth)
{
    const bt_problem *problem = &self->state.problem;
    self->met_most_depth |= depth == self->most_depth;
    return depth < self->most_depth && (depth < SHALLOW || !problem->memory ||
                                        problem->memory(self->state.own) < DEEP_BYTES_MAX);
}

/* Visits the state, which is a child of `parent`, and says which subproblem it is. */
static bt_status visit(checker *self, int parent, int *node, double *cost, bt_error *error)
{
    bt_key key;
    uint32_t number, known = (uint32_t)self->keys.count;
    BT_TRY(ask_cost(self, cost, error));
    BT_TRY(bt_state_subproblem(&self->state, &key, error));
    BT_TRY(bt_intern_table_add_bytes(&self->keys, 0, key.bytes, key.length, &number, error));
    *node = (int)number;
    if (number < known) {
        self->check->has_cycles |= self->nodes[number].on_path && *node != parent;
        return compare(self, *node, *cost, error);
    }
    BT_TRY(BT_RESERVE(self->nodes, self->capacity, self->keys.count, error));
    self->nodes[number] = (subproblem){.parent = parent,
                                       .depth = (int)self->depth,
                                       .choice = self->depth ? self->path[self->depth - 1] : 0,
                                       .cost = *cost,
                                       .solved = bt_state_solved(&self->state),
                                       .next = NONE};
    double bound = -INFINITY;
    if (self->check->asks_bounds)
        BT_TRY(bt_state_bound(&self->state, &bound, error));
    if (!self->depth)
        self->most_bound = bt_bound_speculation_limit(bound);
    return bound < INFINITY && bound <= self->most_bound && may_descend(self, self->depth)
               ? expand(self, *node, error)
               : BT_OK;
}

static bt_status take_choice(checker *self, int node, bt_choice choice, bt_error *error)
{
    bool legal;
    int child;
    double cost;
    BT_TRY(try_choice(self, choice, &legal, error));
    if (!legal)
        return BT_OK;
    self->path[self->depth++] = choice;
    BT_TRY(visit(self, node, &child, &cost, error));
    self->depth--;
    bt_state_undo(&self->state, choice);
    subproblem *own = &self->nodes[node];
    const subproblem *reached = &self->nodes[child];
    if (own->next == NONE && !reached->on_path && (reached->solved || reached->next != NONE)) {
        own->next = child;
        own->next_choice = choice;
        own->step = cost - own->cost;
    }
    uint32_t arc[2] = {(uint32_t)node, (uint32_t)child}, unused;
    return bt_intern_table_add_bytes(&self->arcs, 0, arc, sizeof arc, &unused, error);
}

static bt_status expand(checker *self, int node, bt_error *error)
{
    size_t first = self->choices.length, at = first;
    self->nodes[node].on_path = true;
    BT_TRY(bt_state_choices(&self->state, &self->choices, error));
    for (; at < self->choices.length && goes_on(self); at++)
        BT_TRY(take_choice(self, node, self->choices.items[at], error));
    self->nodes[node].on_path = false;
    self->nodes[node].finished = at == self->choices.length;
    self->choices.length = first;
    return BT_OK;
}

/* Where the first search has left tries over, this spends them on the other paths through what it
 * saw. A choice may be avoided on all but a few of them. It recurses as far as DEPTH_MAX. */
static bt_status walk_other_paths(checker *self, uint32_t node, size_t depth, bt_error *error)
{
    size_t first = self->choices.length;
    if (!self->nodes[node].finished || !may_descend(self, depth))
        return BT_OK;
    self->nodes[node].on_path = true;
    BT_TRY(bt_state_choices(&self->state, &self->choices, error));
    BT_TRY(look_for_avoided(self, (int)node, first, error));
    for (size_t at = first; at < self->choices.length && goes_on(self); at++) {
        bt_key key;
        bool legal;
        uint32_t child;
        BT_TRY(try_choice(self, self->choices.items[at], &legal, error));
        if (!legal)
            continue;
        BT_TRY(bt_state_subproblem(&self->state, &key, error));
        if (bt_intern_table_find_bytes(&self->keys, 0, key.bytes, key.length, &child) &&
            !self->nodes[child].on_path)
            BT_TRY(walk_other_paths(self, child, depth + 1, error));
        bt_state_undo(&self->state, self->choices.items[at]);
    }
    self->nodes[node].on_path = false;
    self->choices.length = first;
    return BT_OK;
}

static void close_checker(checker *self)
{
    bt_state_close(&self->state);
    bt_intern_table_close(&self->keys);
    bt_intern_table_close(&self->arcs);
    free(self->nodes);
    free(self->choices.items);
}

static bt_status make_pass(bt_subproblem_check *check, size_t most_depth, double deadline,
                           bool *met_most_depth, bt_error *error)
{
    checker self = {.check = check, .most_depth = most_depth, .deadline = deadline};
    int root;
    double cost;
    bt_status status = bt_state_open(&self.state, check->problem, error);
    if (status == BT_OK)
        status = visit(&self, NONE, &root, &cost, error);
    if (status == BT_OK && !check->has_cycles && !check->avoids_repeats)
        status = walk_other_paths(&self, 0, 0, error);
    close_checker(&self);
    *met_most_depth = self.met_most_depth;
    return status == BT_OK && self.interrupted ? BT_CANCELLED : status;
}

bt_status bt_subproblem_check_run(bt_subproblem_check *check, bt_error *error)
{
    assert(check->problem->subproblem);
    double deadline = bt_machine_seconds() + SECONDS_MAX;
    bool goes_deeper;
    BT_TRY(make_pass(check, SHALLOW, deadline, &goes_deeper, error));
    return goes_deeper ? make_pass(check, DEPTH_MAX, deadline, &goes_deeper, error) : BT_OK;
}

/* --- One subproblem for every state --- */

static bt_status note_subproblem(checker *self, bt_error *error)
{
    bt_key key;
    uint32_t unused;
    BT_TRY(bt_state_subproblem(&self->state, &key, error));
    return bt_intern_table_add_bytes(&self->keys, 0, key.bytes, key.length, &unused, error);
}

/* Notes the subproblems of the state's children, until a second one shows. `last` is the last legal
 * choice, if `any` is. */
static bt_status note_children(checker *self, bool *any, bt_choice *last, bt_error *error)
{
    self->choices.length = 0;
    *any = false;
    BT_TRY(bt_state_choices(&self->state, &self->choices, error));
    for (size_t at = 0; at < self->choices.length && self->keys.count == 1; at++) {
        bool legal;
        BT_TRY(try_choice(self, self->choices.items[at], &legal, error));
        if (!legal)
            continue;
        BT_TRY(note_subproblem(self, error));
        bt_state_undo(&self->state, *last = self->choices.items[at]);
        *any = true;
    }
    return BT_OK;
}

/* True cycles would go on alike for ever. It recurses once a choice, as far as TRIES_MAX. */
static bt_status follow_loops(checker *self, bool solved, bt_error *error)
{
    bool any, legal;
    bt_choice last = 0;
    BT_TRY(note_children(self, &any, &last, error));
    if (self->depth && (!any || self->keys.count > 1 || solved != bt_state_solved(&self->state)))
        return bt_problem_fail_subproblem(
            self->check->problem,
            "every choice at the start leads to the start's own subproblem, yet the states differ",
            error);
    if (!any || self->keys.count > 1 || !goes_on(self))
        return BT_OK;
    BT_TRY(try_choice(self, last, &legal, error));
    if (!legal)
        return bt_problem_fail_replay(self->check->problem, self->depth, error);
    self->depth++;
    BT_TRY(follow_loops(self, solved, error));
    bt_state_undo(&self->state, last);
    return BT_OK;
}

/* --- One subproblem for two states of a path --- */

typedef struct walk {
    uint32_t subproblems[DEPTH_MAX + 1]; /* by depth */
    size_t earlier,
        later; /* the depths of the last pair with the same one; equal if there is none */
} walk;

static bt_status note_step(checker *self, walk *way, bt_error *error)
{
    bt_key key;
    uint32_t *own = &way->subproblems[self->depth];
    BT_TRY(bt_state_subproblem(&self->state, &key, error));
    BT_TRY(bt_intern_table_add_bytes(&self->keys, 0, key.bytes, key.length, own, error));
    for (size_t depth = 0; depth < self->depth; depth++)
        if (way->subproblems[depth] == *own) {
            way->earlier = depth;
            way->later = self->depth;
        }
    return BT_OK;
}

/* BT_END if the walk ends here. */
static bt_status step_at_random(checker *self, bt_random *random, bt_error *error)
{
    double bound;
    BT_TRY(bt_state_bound(&self->state, &bound, error));
    if (!self->depth)
        self->most_bound = bt_bound_speculation_limit(bound);
    if (bound > self->most_bound || !may_descend(self, self->depth))
        return BT_END;
    bt_choices *left = &self->choices;
    left->length = 0;
    BT_TRY(bt_state_choices(&self->state, left, error));
    while (left->length && goes_on(self)) {
        bool legal;
        bt_choice *drawn = &left->items[bt_random_below(random, (int)left->length)],
                  choice = *drawn;
        *drawn = left->items[--left->length];
        BT_TRY(try_choice(self, choice, &legal, error));
        if (legal) {
            self->path[self->depth++] = choice;
            return BT_OK;
        }
    }
    return BT_END;
}

static void go_back_to(checker *self, size_t depth)
{
    while (self->depth > depth)
        bt_state_undo(&self->state, self->path[--self->depth]);
}

/* Whether rules that avoid repeats may refuse the step after `depth`, which leads to an earlier
 * subproblem. */
static bool steps_back(const walk *way, size_t depth)
{
    const uint32_t *own = &way->subproblems[depth];
    for (const uint32_t *at = way->subproblems; at < own; at++)
        if (*at == own[1] && *at != own[0])
            return true;
    return false;
}

/* The walk has reached a solution by way of a cycle, so it must reach one without it too. */
static bt_status cut_out_cycle(checker *self, const walk *way, bt_error *error)
{
    size_t length = self->depth, at = way->later;
    bt_choice *whole = memcpy(self->first_path, self->path, length * sizeof *self->path);
    go_back_to(self, way->earlier);
    for (bool legal; at < length; at++) {
        BT_TRY(try_if_offered(self, whole[at], &legal, error));
        if (!legal)
            break;
        self->path[self->depth++] = whole[at];
    }
    if (at < length ? steps_back(way, at) : bt_state_solved(&self->state))
        return BT_OK;
    return accuse_paths(self->check->problem, whole, way->earlier, whole, way->later,
                        "the same choices lead only one of them to a solution", error);
}

static bt_status walk_at_random(checker *self, bt_random *random, bt_error *error)
{
    walk way = {0};
    bt_status status = BT_OK;
    for (; status == BT_OK; status = step_at_random(self, random, error)) {
        BT_TRY(note_step(self, &way, error));
        if (way.earlier < way.later && bt_state_solved(&self->state))
            return cut_out_cycle(self, &way, error);
    }
    return status == BT_END ? BT_OK : status;
}

static bt_status take_walks(checker *self, bt_error *error)
{
    bt_random random = {0};
    self->tries = self->depth = 0;
    for (int walks = 0; walks < WALKS && goes_on(self); walks++) {
        self->most_depth = self->met_most_depth ? DEPTH_MAX : SHALLOW;
        BT_TRY(walk_at_random(self, &random, error));
        go_back_to(self, 0);
    }
    return BT_OK;
}

bt_status bt_subproblem_check_cycles(const bt_problem *problem, bt_error *error)
{
    bt_subproblem_check check = {.problem = problem};
    checker self = {.check = &check, .deadline = bt_machine_seconds() + SECONDS_MAX};
    bt_status status = bt_state_open(&self.state, problem, error);
    if (status == BT_OK)
        status = note_subproblem(&self, error);
    if (status == BT_OK)
        status = follow_loops(&self, bt_state_solved(&self.state), error);
    if (status == BT_OK)
        status = take_walks(&self, error);
    close_checker(&self);
    BT_TRY(bt_problem_fault(problem, error));
    return status;
}
