/* Every accusation here rests on a solution that the rules themselves have shown. So a part of the
 * tree is enough to prove a claim wrong, and what has not been explored counts for nothing. */
#include "check/claims.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COMPARED_DEPTH = 256 };

/* By key, with BT_NO_NODE in each place. */
static bt_status new_table(const bt_check_tree *tree, uint32_t **table, bt_error *error)
{
    size_t bytes = (tree->keys.count + 1) * sizeof **table;
    if (!(*table = malloc(bytes)))
        return bt_fail_memory(error);
    memset(*table, 0xff, bytes);
    return BT_OK;
}

static void keep_shallower(const bt_check_tree *tree, uint32_t *kept, uint32_t node)
{
    if (*kept == BT_NO_NODE || tree->nodes[node].depth < tree->nodes[*kept].depth)
        *kept = node;
}

/* --- Keys --- */

static bool counts_differ(const bt_check_node *complete, const bt_check_node *other)
{
    return other->solutions > complete->solutions ||
           (other->solutions < complete->solutions && bt_check_node_is_complete(other));
}

bt_status bt_check_keys(bt_check_tree *tree, bt_error *error)
{
    const bt_check_node *nodes = tree->nodes;
    uint32_t *counted, one = BT_NO_NODE, other = BT_NO_NODE;
    BT_TRY(new_table(tree, &counted, error));
    for (uint32_t node = 0; node < tree->count; node++)
        if (nodes[node].key != BT_NO_NODE && bt_check_node_is_complete(&nodes[node]))
            keep_shallower(tree, &counted[nodes[node].key], node);
    for (uint32_t node = 0; node < tree->count; node++) {
        uint32_t twin = nodes[node].key == BT_NO_NODE ? BT_NO_NODE : counted[nodes[node].key];
        if (twin != BT_NO_NODE && counts_differ(&nodes[twin], &nodes[node]) &&
            (one == BT_NO_NODE ||
             nodes[twin].depth + nodes[node].depth < nodes[one].depth + nodes[other].depth)) {
            one = twin;
            other = node;
        }
    }
    free(counted);
    if (one == BT_NO_NODE)
        return BT_OK;
    BT_TRY(bt_check_tree_add_example(tree, "one state", one, error));
    BT_TRY(bt_check_tree_add_example(tree, "the other", other, error));
    return BT_ACCUSE(tree->inquiry, "key",
                     "two states have equal keys, but one has %" PRIu32 " solution%s and the other "
                     "%s%" PRIu32 "; a key must hold all that decides the count",
                     nodes[one].solutions, nodes[one].solutions == 1 ? "" : "s",
                     bt_check_node_is_complete(&nodes[other]) ? "" : "at least ",
                     nodes[other].solutions);
}

/* --- Subproblems --- */

typedef struct comparison {
    bt_check_tree *tree;
    uint32_t one, other; /* with the same subproblem */
    bt_choices way;      /* the nodes after the first, as far as a solution */
} comparison;

static bt_status accuse_subproblem(comparison *self, const char *difference, bt_error *error)
{
    bt_check_tree *tree = self->tree;
    for (size_t i = 0; i < self->way.length; i++)
        self->way.items[i] = tree->nodes[self->way.items[i]].choice;
    BT_TRY(bt_check_tree_add_example(tree, "one state", self->one, error));
    BT_TRY(bt_check_tree_add_example(tree, "the other", self->other, error));
    return BT_ACCUSE(
        tree->inquiry, "subproblem",
        "two states have the same subproblem, but %s%s%s %s; a subproblem must hold all "
        "that decides the further choices and costs",
        self->way.length ? "the further choices '" : "",
        bt_problem_spell(tree->problem, self->way.items, self->way.length).text,
        self->way.length ? "'" : "no further choices", difference);
}

/* Rules may themselves refuse to return to a subproblem of their path. */
static bool is_above(const bt_check_tree *tree, uint32_t key, uint32_t node)
{
    while (node != BT_NO_NODE && tree->nodes[node].key != key)
        node = tree->nodes[node].parent;
    return node != BT_NO_NODE;
}

/* Makes the choices of the way from the other state too. */
static bt_status follow(comparison *self, bt_error *error)
{
    bt_check_tree *tree = self->tree;
    uint32_t at = self->other, end = self->one;
    for (size_t i = 0; i < self->way.length; i++) {
        end = (uint32_t)self->way.items[i];
        if (!bt_check_tree_may_expand(tree, at))
            return BT_OK;
        BT_TRY(bt_check_tree_expand(tree, at, error));
        uint32_t child = bt_check_tree_child(tree, at, tree->nodes[end].choice);
        if (child == BT_NO_NODE)
            return is_above(tree, tree->nodes[end].key, at)
                       ? BT_OK
                       : accuse_subproblem(self, "solve the first, and are not open to the other",
                                           error);
        at = child;
    }
    const bt_check_node *nodes = tree->nodes;
    if (!nodes[at].answers.solved)
        return accuse_subproblem(self, "solve the first, and not the other", error);
    return !nodes[at].repeats &&
                   bt_cost_differs(nodes[end].answers.cost - nodes[self->one].answers.cost,
                                   nodes[at].answers.cost - nodes[self->other].answers.cost,
                                   tree->size)
               ? accuse_subproblem(self, "solve them at different further costs", error)
               : BT_OK;
}

static bt_status follow_to(comparison *self, uint32_t solution, bt_error *error)
{
    const bt_check_node *nodes = self->tree->nodes;
    size_t length = nodes[solution].depth - nodes[self->one].depth;
    BT_TRY(BT_RESERVE(self->way.items, self->way.capacity, length + 1, error));
    for (self->way.length = length; length--; solution = nodes[solution].parent)
        self->way.items[length] = solution;
    return follow(self, error);
}

/* Tries the nearest solution under each child. Where the two children share a subproblem too, their
 * own comparison tries the rest. Where they do not, it recurses, as far as MOST_COMPARED_DEPTH. */
static bt_status compare_below(comparison *self, uint32_t one, uint32_t other, bt_error *error)
{
    bt_check_tree *tree = self->tree;
    const bt_check_node own = tree->nodes[one];
    for (uint32_t child = own.first_child; child < own.first_child + own.children; child++) {
        if (!tree->nodes[child].solutions)
            continue;
        BT_TRY(follow_to(self, tree->nodes[child].nearest, error));
        uint32_t twin = bt_check_tree_child(tree, other, tree->nodes[child].choice);
        if (twin == BT_NO_NODE || tree->nodes[twin].key == tree->nodes[child].key ||
            own.depth - tree->nodes[self->one].depth == MOST_COMPARED_DEPTH)
            continue;
        BT_TRY(bt_inquiry_poll(tree->inquiry, error));
        BT_TRY(compare_below(self, child, twin, error));
    }
    return BT_OK;
}

static bt_status compare(comparison *self, uint32_t one, uint32_t other, bt_error *error)
{
    self->one = one;
    self->other = other;
    if (self->tree->nodes[one].solutions && self->tree->nodes[one].nearest == one)
        BT_TRY(follow_to(self, one, error));
    return compare_below(self, one, other, error);
}

static bt_status compare_all(comparison *self, uint32_t *solvable, bt_error *error)
{
    bt_check_tree *tree = self->tree;
    uint32_t count = (uint32_t)tree->count;
    for (uint32_t node = 0; node < count; node++)
        if (tree->nodes[node].solutions)
            keep_shallower(tree, &solvable[tree->nodes[node].key], node);
    for (uint32_t node = 0; node < count; node++) {
        const bt_check_node *own = &tree->nodes[node];
        uint32_t twin = solvable[own->key];
        BT_TRY(node % 64 ? BT_OK : bt_inquiry_poll(tree->inquiry, error));
        if (own->repeats && own->answers.solved) {
            for (twin = own->parent; tree->nodes[twin].key != own->key;)
                twin = tree->nodes[twin].parent;
            *self = (comparison){tree, node, twin, {self->way.items, 0, self->way.capacity}};
            if (!tree->nodes[twin].answers.solved)
                return accuse_subproblem(self, "solve the first, and not the other", error);
        }
        if (twin == BT_NO_NODE || twin == node)
            continue;
        BT_TRY(compare(self, twin, node, error));
        BT_TRY(compare(self, node, twin, error));
    }
    return BT_OK;
}

bt_status bt_check_subproblems(bt_check_tree *tree, bt_error *error)
{
    comparison self = {.tree = tree};
    uint32_t *solvable;
    BT_TRY(new_table(tree, &solvable, error));
    bt_status status = compare_all(&self, solvable, error);
    free(solvable);
    free(self.way.items);
    return status;
}

/* --- Bounds --- */

typedef struct broken_bound {
    uint32_t node, solution;
    double bound;
    const char *function;
} broken_bound;

static void judge_bound(const bt_check_tree *tree, broken_bound claim, broken_bound *shortest)
{
    const bt_check_node *solution = &tree->nodes[claim.solution];
    if (claim.bound > solution->answers.cost &&
        bt_cost_differs(claim.bound, solution->answers.cost, tree->size) &&
        (!shortest->function || solution->depth < tree->nodes[shortest->solution].depth))
        *shortest = claim;
}

/* A solved state's own bound need not hold for it, unless it can end a level. */
bt_status bt_check_bounds(bt_check_tree *tree, bt_error *error)
{
    const bt_problem *problem = tree->problem;
    broken_bound found = {0};
    for (uint32_t node = 1; node < tree->count; node++) {
        const bt_check_node *own = &tree->nodes[node];
        if (!own->solutions)
            continue;
        judge_bound(
            tree,
            (broken_bound){own->parent, own->cheapest, tree->nodes[own->parent].bound, "bound"},
            &found);
        judge_bound(tree, (broken_bound){node, own->cheapest, own->choice_bound, "choice_bound"},
                    &found);
        if (problem->ordered_by_bound)
            judge_bound(tree, (broken_bound){node, own->cheapest, own->bound, "bound"}, &found);
    }
    if (!found.function)
        return BT_OK;
    BT_TRY(bt_check_tree_add_example(tree, "the state", found.node, error));
    BT_TRY(bt_check_tree_add_example(tree, "the solution", found.solution, error));
    return BT_ACCUSE(
        tree->inquiry, found.function,
        "a state has the bound %s, but leads to a solution that costs %s; a bound must not %s the "
        "cost of any solution below",
        bt_cost_format(bt_cost_orient(problem, found.bound)).text,
        bt_cost_format(bt_cost_orient(problem, tree->nodes[found.solution].answers.cost)).text,
        problem->goal == BT_GOAL_MAX ? "be under" : "exceed");
}
