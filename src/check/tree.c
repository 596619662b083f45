/* Grows the tree a node at a time, and finds the faults that show within one node's choices. */
#include "check/tree.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NODES = 1 << 20, TRIES_PER_POLL = 16 };

/* --- Paths --- */

bt_status bt_check_tree_way(const bt_check_tree *self, uint32_t node, bt_choices *way,
                            bt_error *error)
{
    BT_TRY(BT_RESERVE(way->items, way->capacity, (size_t)self->nodes[node].depth + 1, error));
    way->length = (size_t)self->nodes[node].depth + 1;
    for (; node != BT_NO_NODE; node = self->nodes[node].parent)
        way->items[self->nodes[node].depth] = node;
    return BT_OK;
}

bt_status bt_check_tree_set_path(bt_check_tree *self, uint32_t node, bt_error *error)
{
    BT_TRY(bt_check_tree_way(self, node, &self->way, error));
    bt_inquiry_cut(self->inquiry, 0);
    for (size_t depth = 1; depth < self->way.length; depth++)
        BT_TRY(bt_inquiry_push(self->inquiry, self->nodes[self->way.items[depth]].choice, error));
    return BT_OK;
}

bt_status bt_check_tree_add_example(bt_check_tree *self, const char *role, uint32_t node,
                                    bt_error *error)
{
    BT_TRY(bt_check_tree_set_path(self, node, error));
    return bt_inquiry_add_example(self->inquiry, role, error);
}

uint32_t bt_check_tree_child(const bt_check_tree *self, uint32_t node, bt_choice choice)
{
    const bt_check_node *own = &self->nodes[node];
    for (uint32_t child = own->first_child; child < own->first_child + own->children; child++)
        if (self->nodes[child].choice == choice)
            return child;
    return BT_NO_NODE;
}

/* --- Moving the walker --- */

bt_status bt_check_tree_dispute(bt_check_tree *self, uint32_t node, const bt_choice *choice)
{
    self->disputed = node;
    self->disputes_choice = choice;
    self->disputed_choice = choice ? *choice : 0;
    return BT_FAULT_FOUND;
}

static bt_status ask_again(bt_check_tree *self, bt_error *error)
{
    bt_answers answers;
    BT_TRY(bt_walker_ask(&self->walker, &answers, error));
    return bt_answers_difference(&answers, &self->nodes[self->at].answers, self->size)
               ? bt_check_tree_dispute(self, self->at, NULL)
               : BT_OK;
}

static void mark_path(bt_check_tree *self, bool on_path)
{
    if (self->nodes[self->at].key != BT_NO_NODE)
        self->on_path[self->nodes[self->at].key] = on_path;
}

static bt_status go_to(bt_check_tree *self, uint32_t node, bt_error *error)
{
    bt_choices *below = &self->way; /* from the node up */
    for (below->length = 0; node != self->at;) {
        if (self->nodes[node].depth > self->nodes[self->at].depth) {
            BT_TRY(bt_choices_add(below, node, error));
            node = self->nodes[node].parent;
            continue;
        }
        BT_TRY(bt_walker_undo(&self->walker, error));
        mark_path(self, false);
        self->at = self->nodes[self->at].parent;
    }
    BT_TRY(ask_again(self, error));
    while (below->length) {
        bool legal;
        node = (uint32_t)below->items[--below->length];
        BT_TRY(bt_walker_try(&self->walker, self->nodes[node].choice, &legal, error));
        if (!legal)
            return bt_check_tree_dispute(self, self->at, &self->nodes[node].choice);
        self->at = node;
        mark_path(self, true);
        BT_TRY(ask_again(self, error));
    }
    return BT_OK;
}

/* --- New nodes --- */

static bt_status find_key(bt_check_tree *self, bt_check_node *made, bt_error *error)
{
    size_t known = self->keys.count;
    bt_key key;
    BT_TRY(bt_walker_key(&self->walker, &key, error));
    if (!key.bytes)
        return BT_OK;
    BT_TRY(BT_RESERVE(self->on_path, self->on_path_capacity, known + 1, error));
    BT_TRY(bt_intern_table_add_bytes(&self->keys, 0, key.bytes, key.length, &made->key, error));
    if (made->key == known)
        self->on_path[known] = false;
    made->repeats = self->problem->subproblem && self->on_path[made->key];
    return BT_OK;
}

/* Describes the walker's state. A search does not ask for the choices of a repeat. */
static bt_status add_node(bt_check_tree *self, bt_check_node made, bt_error *error)
{
    const bt_state *state = &self->walker.state;
    made.key = BT_NO_NODE;
    BT_TRY(find_key(self, &made, error));
    if (made.repeats)
        made.answers.solved = bt_state_solved(state);
    else
        BT_TRY(bt_walker_ask(&self->walker, &made.answers, error));
    if (!made.repeats)
        BT_TRY(bt_state_bound(state, &made.bound, error));
    self->size = bt_cost_max(self->size, fabs(made.answers.cost));
    BT_TRY(BT_RESERVE(self->nodes, self->capacity, self->count + 1, error));
    self->nodes[self->count++] = made;
    return bt_problem_fault(self->problem, error);
}

bt_status bt_check_tree_open(bt_check_tree *self, bt_inquiry *inquiry, const bt_problem *problem,
                             bt_error *error)
{
    *self = (bt_check_tree){.inquiry = inquiry, .problem = problem, .disputed = BT_NO_NODE};
    BT_TRY(bt_walker_open(&self->walker, inquiry, problem, error));
    BT_TRY(add_node(self, (bt_check_node){.parent = BT_NO_NODE, .choice_bound = -INFINITY}, error));
    mark_path(self, true);
    return BT_OK;
}

void bt_check_tree_close(bt_check_tree *self)
{
    bt_walker_close(&self->walker);
    bt_intern_table_close(&self->keys);
    free(self->nodes);
    free(self->on_path);
    free(self->trying.items);
    free(self->way.items);
}

/* --- Expanding a node --- */

static bt_status accuse_of_choice(bt_check_tree *self, bt_choice choice, const char *fault,
                                  const char *rest, bt_error *error)
{
    BT_TRY(bt_check_tree_add_example(self, "after", self->at, error));
    return BT_ACCUSE(self->inquiry, fault, "the choice %s %s",
                     bt_problem_spell(self->problem, &choice, 1).text, rest);
}

static bool falls(const bt_check_tree *self, double bound, double before)
{
    return self->problem->ordered_by_bound && bound < before &&
           bt_cost_differs(bound, before, self->size);
}

static bt_status try_choice(bt_check_tree *self, bt_choice choice, double *last_bound,
                            bt_error *error)
{
    const bt_problem *problem = self->problem;
    bt_check_node made = {.choice = choice,
                          .parent = self->at,
                          .depth = self->nodes[self->at].depth + 1,
                          .choice_bound = bt_walker_choice_bound(&self->walker, choice)};
    bool legal;
    if (falls(self, made.choice_bound, *last_bound))
        return accuse_of_choice(self, choice, "ordered_by_bound",
                                "has a better choice_bound than the one before it", error);
    *last_bound = made.choice_bound;
    BT_TRY(bt_walker_try(&self->walker, choice, &legal, error));
    if (!legal && problem->never_rejects)
        return accuse_of_choice(self, choice, "never_rejects", "is offered, and rejected", error);
    if (!legal)
        return BT_OK;
    BT_TRY(add_node(self, made, error));
    return bt_walker_undo(&self->walker, error);
}

/* A duplicate that is rejected does no harm. */
static bt_status judge_children(bt_check_tree *self, size_t first, bt_error *error)
{
    bt_choices *legal = &self->trying;
    double before = -INFINITY;
    if (self->problem->never_extends && self->nodes[self->at].answers.solved && legal->length)
        return accuse_of_choice(self, legal->items[0], "never_extends", "is offered by a solution",
                                error);
    legal->length = 0;
    for (const bt_check_node *child = self->nodes + first; child < self->nodes + self->count;
         child++) {
        legal->items[legal->length++] = child->choice;
        if (!child->repeats && falls(self, child->bound, before))
            return accuse_of_choice(self, child->choice, "ordered_by_bound",
                                    "leads to a better bound than an earlier one does", error);
        before = child->repeats ? before : child->bound;
    }
    bt_choices_sort(legal);
    for (size_t i = 1; i < legal->length; i++)
        if (legal->items[i] == legal->items[i - 1])
            return accuse_of_choice(self, legal->items[i], "choices",
                                    "is offered twice, so all that follows it is counted twice",
                                    error);
    return BT_OK;
}

static void link_children(bt_check_tree *self, size_t first)
{
    bt_check_node *own = &self->nodes[self->at];
    bt_check_report *report = self->inquiry->report;
    own->expanded = true;
    own->first_child = (uint32_t)first;
    own->children = (uint32_t)(self->count - first);
    for (size_t child = first; child < self->count; child++)
        own->open += !self->nodes[child].repeats;
    report->states++;
    report->deepest = bt_max(report->deepest, own->depth);
    while (!own->open && own->parent != BT_NO_NODE)
        (own = &self->nodes[own->parent])->open--;
}

static bt_status try_choices(bt_check_tree *self, bt_error *error)
{
    double last_bound = -INFINITY;
    bt_choices asked = self->walker.offered;
    self->walker.offered = self->trying;
    self->trying = asked;
    for (size_t i = 0; i < asked.length; i++) {
        if (i % TRIES_PER_POLL == TRIES_PER_POLL - 1)
            BT_TRY(bt_check_tree_is_full(self) ? BT_END : bt_inquiry_poll(self->inquiry, error));
        BT_TRY(try_choice(self, asked.items[i], &last_bound, error));
    }
    return BT_OK;
}

bt_status bt_check_tree_expand(bt_check_tree *self, uint32_t node, bt_error *error)
{
    size_t first = self->count;
    if (self->nodes[node].expanded)
        return BT_OK;
    assert(bt_check_tree_may_expand(self, node));
    BT_TRY(bt_check_tree_is_full(self) ? BT_END : bt_inquiry_poll(self->inquiry, error));
    BT_TRY(go_to(self, node, error));
    bt_status status = try_choices(self, error);
    self->count = status == BT_END ? first : self->count;
    BT_TRY(status);
    link_children(self, first);
    BT_TRY(ask_again(self, error));
    return judge_children(self, first, error);
}

bool bt_check_tree_may_expand(const bt_check_tree *self, uint32_t node)
{
    const bt_check_node *own = &self->nodes[node];
    return !own->repeats && (own->bound == INFINITY ||
                             own->bound <= bt_bound_speculation_limit(self->nodes[0].bound));
}

bool bt_check_tree_is_full(const bt_check_tree *self)
{
    size_t bytes = self->count * sizeof *self->nodes + bt_intern_table_bytes(&self->keys);
    return self->count >= MOST_NODES || bytes > self->inquiry->progress.settings.memory / 4;
}

/* --- Sums --- */

void bt_check_tree_sum(bt_check_tree *self)
{
    for (uint32_t node = (uint32_t)self->count; node--;) {
        bt_check_node *own = &self->nodes[node];
        own->solutions = own->answers.solved && !own->repeats;
        own->nearest = own->cheapest = own->solutions ? node : BT_NO_NODE;
        for (uint32_t i = 0; i < own->children; i++) {
            const bt_check_node *child = &self->nodes[own->first_child + i];
            if (!child->solutions)
                continue;
            if (!own->solutions ||
                self->nodes[child->nearest].depth < self->nodes[own->nearest].depth)
                own->nearest = child->nearest;
            if (!own->solutions ||
                self->nodes[child->cheapest].answers.cost < self->nodes[own->cheapest].answers.cost)
                own->cheapest = child->cheapest;
            own->solutions += child->solutions;
        }
    }
}
