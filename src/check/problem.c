/* Checks a problem, in rounds of growing size. Each round explores more of the tree, replays some
 * of it in fresh states, and holds the rules' claims against what has been met.
 *
 * The first rounds go breadth first, so that the examples are short. The later ones also dive at
 * random, and finish the subtrees at the bottom, since only there are counts and best costs known.
 */
#include "check/claims.h"
#include "check/cycles.h"
#include "check/replay.h"
#include "search/subproblem_check.h"

#include <stdlib.h>

enum { FIRST_ROUND = 16, BREADTH_ALONE = 1 << 13, MOST_DEPTH = 1 << 12, MOST_DIVE_BITS = 13 };
enum { MOST_HIDDEN_DEPTH = 64 };

/* Of the check's seconds. */
static const double BREADTH_SHARE = 0.2;

typedef struct checker {
    bt_inquiry *inquiry;
    bt_check_tree tree;
    bool is_first_tree;
    bt_choices queue;                     /* breadth first */
    size_t expanded, replayed;            /* of the queue */
    bool has_gaps;                        /* some of those could not be expanded */
    bool has_sought_cycles, had_solution; /* the second is of when they were last sought */
} checker;

/* --- Exploring --- */

static bt_status widen(checker *self, size_t nodes, bt_error *error)
{
    bt_check_tree *tree = &self->tree;
    for (size_t goal = tree->count + nodes;
         self->expanded < self->queue.length && tree->count < goal;) {
        uint32_t node = (uint32_t)self->queue.items[self->expanded];
        bool may_expand = bt_check_tree_may_expand(tree, node);
        if (may_expand)
            BT_TRY(bt_check_tree_expand(tree, node, error));
        const bt_check_node *own = &tree->nodes[node];
        for (uint32_t child = own->first_child; child < own->first_child + own->children; child++)
            if (!tree->nodes[child].repeats)
                BT_TRY(bt_choices_add(&self->queue, child, error));
        self->has_gaps |= !may_expand;
        if (!self->has_gaps)
            self->inquiry->report->whole_depth = own->depth;
        self->expanded++;
    }
    return BT_OK;
}

/* Greed leads to good solutions, which are the ones that show a bound wrong. */
static uint32_t choose_child(checker *self, const bt_check_node *own, bool greedy)
{
    const bt_check_node *nodes = self->tree.nodes;
    uint32_t chosen = BT_NO_NODE, ties = 0;
    for (uint32_t child = own->first_child; child < own->first_child + own->children; child++) {
        bool rivals = chosen != BT_NO_NODE && greedy;
        if (bt_check_node_is_complete(&nodes[child]) ||
            (rivals && nodes[child].bound > nodes[chosen].bound))
            continue;
        ties = rivals && nodes[child].bound < nodes[chosen].bound ? 1 : ties + 1;
        chosen = bt_random_below(&self->inquiry->random, (int)ties) ? chosen : child;
    }
    assert(chosen != BT_NO_NODE);
    return chosen;
}

static bool may_go_deeper(const checker *self, uint32_t node)
{
    const bt_state *state = &self->tree.walker.state;
    return self->tree.nodes[node].depth < MOST_DEPTH &&
           bt_check_tree_may_expand(&self->tree, node) &&
           (!state->problem.memory ||
            state->problem.memory(state->own) < self->inquiry->progress.settings.memory / 16);
}

/* A depth-first search in random order, which goes on for a while after its first leaf. */
static bt_status dive(checker *self, bt_error *error)
{
    bt_check_tree *tree = &self->tree;
    bt_random *random = &self->inquiry->random;
    size_t goal = SIZE_MAX, more = (size_t)1 << bt_random_below(random, MOST_DIVE_BITS);
    int greed = tree->problem->bound ? bt_random_below(random, 9) : 0;
    for (uint32_t node = 0;
         node != BT_NO_NODE && tree->count < goal && may_go_deeper(self, node);) {
        BT_TRY(bt_check_tree_expand(tree, node, error));
        const bt_check_node *own = &tree->nodes[node];
        if (bt_check_node_is_complete(own))
            goal = bt_min(goal, tree->count + more);
        node = bt_check_node_is_complete(own)
                   ? own->parent
                   : choose_child(self, own, bt_random_below(random, 8) < greed);
    }
    return bt_inquiry_poll(self->inquiry, error);
}

static bool is_explored(const checker *self)
{
    return bt_check_node_is_complete(self->tree.nodes) || self->expanded == self->queue.length;
}

static bt_status explore(checker *self, size_t nodes, bool dives, bt_error *error)
{
    if (self->is_first_tree)
        BT_TRY(widen(self, nodes, error));
    for (size_t goal = self->tree.count + nodes;
         dives && self->tree.count < goal && !is_explored(self);)
        BT_TRY(dive(self, error));
    return BT_OK;
}

/* --- Testing --- */

/* In turn, the next of the queue and one at random. */
static bt_status replay(checker *self, size_t count, bt_error *error)
{
    bt_check_tree *tree = &self->tree;
    while (count--) {
        uint32_t any = (uint32_t)bt_random_below(&self->inquiry->random, (int)tree->count);
        if (self->replayed < self->expanded)
            BT_TRY(bt_check_replay(tree, (uint32_t)self->queue.items[self->replayed++], error));
        else if (is_explored(self))
            return BT_OK;
        if (tree->count > BREADTH_ALONE && !tree->nodes[any].repeats)
            BT_TRY(bt_check_replay(tree, any, error));
    }
    return BT_OK;
}

static bt_status test_claims(checker *self, bt_error *error)
{
    bt_check_tree *tree = &self->tree;
    bt_check_tree_sum(tree);
    if (tree->problem->bound && tree->problem->cost)
        BT_TRY(bt_check_bounds(tree, error));
    return tree->problem->subproblem ? bt_check_subproblems(tree, error)
                                     : bt_check_keys(tree, error);
}

/* A solution can show that a branch is a cycle, so the first one is a reason to look again. */
static bt_status seek_cycles(checker *self, bt_error *error)
{
    if (self->had_solution)
        return BT_OK;
    bt_check_tree_sum(&self->tree);
    self->had_solution = self->tree.nodes[0].solutions;
    if (self->has_sought_cycles && !self->had_solution)
        return BT_OK;
    self->has_sought_cycles = true;
    return bt_check_cycles(&self->tree, error);
}

/* Rules that do not restore a state make nonsense of every claim, so replays come first. */
static bt_status take_round(checker *self, size_t nodes, bt_error *error)
{
    bt_inquiry *inquiry = self->inquiry;
    double left = bt_cost_max(1 - bt_inquiry_share(inquiry), 0.05);
    bool dives = !self->is_first_tree || self->tree.count > BREADTH_ALONE ||
                 bt_inquiry_share(inquiry) > BREADTH_SHARE;
    if (dives && self->is_first_tree && !self->tree.problem->subproblem)
        BT_TRY(seek_cycles(self, error));
    double before = bt_inquiry_share(inquiry);
    bt_inquiry_allow(inquiry, dives ? bt_cost_min(left, 0.3) : BREADTH_SHARE);
    BT_TRY(bt_inquiry_go_on(explore(self, nodes, dives, error)));
    double share = bt_cost_min(0.02 + (bt_inquiry_share(inquiry) - before), 0.1);
    bt_inquiry_allow(inquiry, is_explored(self) ? left / 2 : share);
    BT_TRY(bt_inquiry_go_on(replay(self, is_explored(self) ? SIZE_MAX : nodes, error)));
    bt_inquiry_allow(inquiry, is_explored(self) ? left / 2 : share);
    return bt_inquiry_go_on(test_claims(self, error));
}

static bt_status settle_fault(checker *self, bt_error *error)
{
    bt_check_tree *tree = &self->tree;
    return tree->disputed == BT_NO_NODE ? bt_check_trace_claim(tree, error)
                                        : bt_check_diagnose(tree, error);
}

static bt_status check_tree(checker *self, bt_error *error)
{
    BT_TRY(bt_choices_add(&self->queue, 0, error));
    for (size_t nodes = FIRST_ROUND;; nodes = bt_max(nodes, self->tree.count)) {
        bt_status status = take_round(self, nodes, error);
        BT_TRY(status == BT_FAULT_FOUND ? settle_fault(self, error) : status);
        self->inquiry->report->complete = bt_check_node_is_complete(self->tree.nodes);
        if (is_explored(self) || bt_inquiry_share(self->inquiry) >= 1)
            return BT_END;
        if (bt_check_tree_is_full(&self->tree))
            return BT_OK;
    }
}

/* Whether a search would find nothing, and turn back from some subproblem on its path. */
static bool may_hide_solutions(bt_check_tree *tree)
{
    bool repeats = false;
    for (size_t node = 0; node < tree->count; node++)
        repeats |= tree->nodes[node].repeats;
    bt_check_tree_sum(tree);
    return repeats && bt_check_node_is_complete(tree->nodes) && !tree->nodes[0].solutions;
}

static bt_status accuse_of_any_solution(bt_check_tree *tree, bt_error *error)
{
    for (uint32_t node = 0; node < tree->count && tree->nodes[node].depth <= MOST_HIDDEN_DEPTH;
         node++) {
        if (tree->nodes[node].answers.solved) {
            BT_TRY(bt_check_tree_add_example(tree, "the solution", node, error));
            return BT_ACCUSE(tree->inquiry, "subproblem",
                             "there is a solution, but a search finds none, since every way to one "
                             "meets a subproblem twice; a subproblem must hold all that decides "
                             "the further choices and costs");
        }
        if (bt_check_tree_may_expand(tree, node))
            BT_TRY(bt_check_tree_expand(tree, node, error));
    }
    return BT_END;
}

/* Goes breadth first without the subproblems. */
static bt_status seek_hidden_solution(bt_inquiry *inquiry, bt_problem problem, bt_error *error)
{
    bt_check_report covered = *inquiry->report;
    bt_check_tree tree;
    problem.subproblem = problem.key = NULL;
    bt_inquiry_allow(inquiry, 0.5);
    bt_status status = bt_check_tree_open(&tree, inquiry, &problem, error);
    if (status == BT_OK)
        status = accuse_of_any_solution(&tree, error);
    if (tree.disputed != BT_NO_NODE)
        status = bt_check_diagnose(&tree, error);
    bt_check_tree_close(&tree);
    if (status == BT_END)
        *inquiry->report = covered;
    return status;
}

/* A tree that is full gives way to a new one, of dives alone. */
static bt_status check_trees(bt_inquiry *inquiry, const bt_problem *problem, bt_error *error)
{
    bt_status status = BT_OK;
    for (bool first = true; status == BT_OK; first = false) {
        checker self = {.inquiry = inquiry, .is_first_tree = first};
        status = bt_check_tree_open(&self.tree, inquiry, problem, error);
        if (status == BT_OK)
            status = check_tree(&self, error);
        if (status == BT_END && inquiry->options.survives_cycles && may_hide_solutions(&self.tree))
            status = seek_hidden_solution(inquiry, *problem, error);
        bt_check_tree_close(&self.tree);
        free(self.queue.items);
    }
    return bt_inquiry_go_on(status);
}

/* A wrong subproblem can look like a cycle, and only going round that shows it. */
static bt_status check_false_cycles(bt_inquiry *inquiry, const bt_problem *problem, bt_error *error)
{
    bt_inquiry_cut(inquiry, 0);
    bt_status status = bt_subproblem_check_cycles(problem, error);
    return status == BT_BAD_INPUT && bt_problem_fault(problem, NULL) == BT_OK
               ? BT_ACCUSE(inquiry, "subproblem", "%s", error->message)
               : status;
}

bt_status bt_problem_check(const bt_problem *problem, const bt_checking *checking, bt_run *run,
                           bt_check_report *report, bt_error *error)
{
    bt_inquiry inquiry;
    bt_error cause;
    BT_TRY(bt_inquiry_open(&inquiry, checking, run, report, error));
    BT_TRY(bt_problem_validate(problem, error));
    bt_status status = check_trees(&inquiry, problem, &cause);
    if (status == BT_OK && problem->subproblem && inquiry.options.survives_cycles)
        status = check_false_cycles(&inquiry, problem, &cause);
    return bt_inquiry_close(&inquiry, status, &cause, error);
}
