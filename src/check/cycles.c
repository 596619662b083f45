/* Without subproblems, nothing says that two states are the same. So a cycle shows only as choices
 * that can be repeated, with the same answers each time, as in the pumping lemma.
 *
 * A long countdown looks like that too. So the choices must be repeated for over a million steps,
 * and there must be one more sign: the answers vary within a round, the keys come again, or a
 * solution stays the same choices away. A bound that rises along the way is no fault, since the
 * search for the best then ends. */
#include "check/cycles.h"

#include <float.h>
#include <stdlib.h>

enum { ENDLESS_STEPS = 1 << 20, TRIAL_ROUNDS = 3, STEPS_PER_POLL = 256, NEAR_DEPTHS = 64 };

/* Of the check's seconds, for one candidate that has passed its trial. */
static const double LONG_SHARE = 6;

typedef struct pump {
    bt_check_tree *tree;
    bt_choices way, exit; /* the nodes as far as the end of the first round; and to a solution */
    size_t start;         /* the depth at which the rounds begin */
    bt_walker walker;
    size_t steps;
} pump;

static const bt_check_node *node_at(const pump *self, size_t depth)
{
    return &self->tree->nodes[self->way.items[depth]];
}

/* Costs may rise round a cycle. */
static bool look_alike(const bt_check_node *one, const bt_check_node *other)
{
    return one->answers.choices == other->answers.choices &&
           one->answers.solved == other->answers.solved && one->key == other->key &&
           one->bound >= other->bound;
}

/* BT_END if the state is not like the node's. */
static bt_status step_to(pump *self, const bt_check_node *node, bt_error *error)
{
    const bt_check_tree *tree = self->tree;
    const bt_state *state = &self->walker.state;
    bt_check_node seen = {.key = BT_NO_NODE};
    bt_key key = {0};
    bool legal;
    BT_TRY(bt_walker_take(&self->walker, node->choice, &legal, error));
    BT_TRY(legal ? bt_walker_ask(&self->walker, &seen.answers, error) : BT_END);
    BT_TRY(bt_state_bound(state, &seen.bound, error));
    if (tree->problem->key)
        BT_TRY(bt_state_key(state, &key, error));
    if (key.bytes && !bt_intern_table_find_bytes(&tree->keys, 0, key.bytes, key.length, &seen.key))
        return BT_END;
    return look_alike(node, &seen) ? BT_OK : BT_END;
}

static bool has_room(const pump *self)
{
    const bt_state *state = &self->walker.state;
    size_t memory = self->tree->inquiry->progress.settings.memory;
    return self->steps * sizeof(bt_choice) < memory / 4 &&
           (!state->problem.memory || state->problem.memory(state->own) < memory / 4);
}

/* `*same` says whether the answers were, for as long as it went on. BT_END unless that was for all
 * the steps. */
static bt_status go_round(pump *self, size_t steps, bool *same, bt_error *error)
{
    size_t period = self->way.length - 1 - self->start;
    for (; self->steps < steps || self->steps % period; self->steps++) {
        *same = true;
        if (self->steps % STEPS_PER_POLL == 0)
            BT_TRY(has_room(self) ? bt_inquiry_poll(self->tree->inquiry, error) : BT_END);
        *same = false;
        BT_TRY(step_to(self, node_at(self, self->start + 1 + self->steps % period), error));
    }
    *same = true;
    return BT_OK;
}

/* Goes to the nearest solution, and back if that is not there. */
static bt_status reaches_solution(pump *self, bool *reaches, bt_error *error)
{
    const bt_check_node *from = node_at(self, self->start);
    size_t depth = self->tree->inquiry->path.length;
    bt_answers answers = from->answers;
    *reaches = from->solutions;
    if (*reaches)
        BT_TRY(bt_check_tree_way(self->tree, from->nearest, &self->exit, error));
    for (size_t at = self->start + 1; *reaches && at < self->exit.length; at++) {
        BT_TRY(bt_walker_take(&self->walker, self->tree->nodes[self->exit.items[at]].choice,
                              reaches, error));
        BT_TRY(bt_walker_ask(&self->walker, &answers, error));
    }
    *reaches &= answers.solved;
    while (self->tree->inquiry->path.length > depth)
        BT_TRY(bt_walker_undo(&self->walker, error));
    return bt_walker_ask(&self->walker, &answers, error);
}

static bool has_other_sign(const pump *self)
{
    const bt_check_node *first = node_at(self, self->start);
    bool varies = first->key != BT_NO_NODE;
    for (size_t depth = self->start; depth < self->way.length; depth++)
        varies |= node_at(self, depth)->answers.choices != first->answers.choices ||
                  node_at(self, depth)->answers.solved != first->answers.solved;
    return varies;
}

static bt_status accuse(pump *self, bt_error *error)
{
    bt_check_tree *tree = self->tree;
    BT_TRY(bt_check_tree_add_example(tree, "the state", (uint32_t)self->way.items[self->start],
                                     error));
    BT_TRY(bt_check_tree_add_example(tree, "the same again",
                                     (uint32_t)self->way.items[self->way.length - 1], error));
    const bt_check_example *round = &tree->inquiry->report->examples[1];
    return BT_ACCUSE(
        tree->inquiry, "cycle",
        "the choices '%s' were repeated for a million steps with the same answers, so a "
        "search may never end; name the states with a function 'subproblem'",
        bt_problem_spell(tree->problem, round->choices + self->start, round->length - self->start)
            .text);
}

static bt_status test_candidate(pump *self, bt_error *error)
{
    bt_inquiry *inquiry = self->tree->inquiry;
    bt_answers answers;
    bool same, legal = true, reaches;
    BT_TRY(bt_walker_ask(&self->walker, &answers, error));
    for (size_t depth = 1; legal && depth <= self->start; depth++) {
        BT_TRY(bt_walker_take(&self->walker, node_at(self, depth)->choice, &legal, error));
        BT_TRY(bt_walker_ask(&self->walker, &answers, error));
    }
    self->steps = 0;
    BT_TRY(go_round(self, TRIAL_ROUNDS * (self->way.length - 1 - self->start), &same, error));
    BT_TRY(reaches_solution(self, &reaches, error));
    bool has_sign = reaches || has_other_sign(self);
    double deadline = inquiry->deadline;
    if (!has_sign && inquiry->report->may_repeat)
        return BT_OK;
    if (has_sign)
        bt_inquiry_allow(inquiry, LONG_SHARE);
    bt_status status = go_round(self, ENDLESS_STEPS, &same, error);
    inquiry->deadline = deadline;
    if (status == BT_OK && has_sign)
        return accuse(self, error);
    inquiry->report->may_repeat |= same && self->steps > ENDLESS_STEPS / 64;
    return status == BT_OUT_OF_MEMORY ? bt_problem_fault(self->tree->problem, error) : status;
}

static bt_status try_candidate(pump *self, bt_error *error)
{
    BT_TRY(bt_inquiry_poll(self->tree->inquiry, error));
    bt_status status =
        bt_walker_open(&self->walker, self->tree->inquiry, self->tree->problem, error);
    if (status == BT_OK)
        status = test_candidate(self, error);
    bt_walker_close(&self->walker);
    return bt_inquiry_go_on(status);
}

/* A solution is held against the last one above it, however far up, since a long cycle may show
 * nothing else. No search for the best goes where the bound is worse than a solution. */
static bt_status try_node(pump *self, uint32_t node, bt_error *error)
{
    const bt_check_node *nodes = self->tree->nodes, *own = &nodes[node];
    double best = nodes[0].solutions ? nodes[nodes[0].cheapest].answers.cost : DBL_MAX;
    BT_TRY(bt_check_tree_way(self->tree, node, &self->way, error));
    for (size_t depth = 0; depth < self->way.length; depth++)
        if (node_at(self, depth)->bound > best)
            return BT_OK;
    for (self->start = own->depth; self->start--;) {
        bool is_near = own->depth - self->start <= NEAR_DEPTHS;
        if (!(is_near || own->answers.solved) || !look_alike(node_at(self, self->start), own))
            continue;
        BT_TRY(try_candidate(self, error));
        if (!is_near)
            break;
    }
    return BT_OK;
}

static bt_status try_nodes(pump *self, bool solved, bt_error *error)
{
    for (uint32_t node = 1; node < self->tree->count; node++) {
        const bt_check_node *own = &self->tree->nodes[node];
        BT_TRY(node % STEPS_PER_POLL ? BT_OK : bt_inquiry_poll(self->tree->inquiry, error));
        if (!bt_check_node_is_complete(own) && (own->answers.solved || !solved))
            BT_TRY(try_node(self, node, error));
    }
    return BT_OK;
}

bt_status bt_check_cycles(bt_check_tree *tree, bt_error *error)
{
    pump self = {.tree = tree};
    bt_status status = BT_OK;
    for (int solved = 0; status == BT_OK && solved <= 1; solved++) {
        bt_inquiry_allow(tree->inquiry, 0.1);
        status = bt_inquiry_go_on(try_nodes(&self, solved, error));
    }
    free(self.way.items);
    free(self.exit.items);
    return status == BT_OK ? bt_check_tree_set_path(tree, tree->at, error) : status;
}
