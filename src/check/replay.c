/* A dispute shows that the rules are wrong, but not which function is. So the choices that lead to
 * it are made in fresh states, plainly and then with one detour: a choice that is tried, and taken
 * back if it is legal. The shortest detour that changes an answer is the cause. One detour may
 * change too little to show at once, so the choices are also made to go further. */
#include "check/replay.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FURTHER = 200, OFTEN = 100 };

/* --- Replaying --- */

/* The rejected choices are tried in the reverse of the first order. */
static bt_status try_rejected(bt_check_tree *tree, bt_walker *fresh, uint32_t node, bt_error *error)
{
    const bt_check_node *own = &tree->nodes[node];
    for (size_t i = fresh->offered.length; own->children < fresh->offered.length && i--;) {
        bt_choice choice = fresh->offered.items[i];
        bool legal = false;
        BT_TRY(i % 64 == 63 ? bt_inquiry_poll(tree->inquiry, error) : BT_OK);
        if (bt_check_tree_child(tree, node, choice) == BT_NO_NODE)
            BT_TRY(bt_walker_try(fresh, choice, &legal, error));
        if (legal)
            return bt_check_tree_dispute(tree, node, &choice);
    }
    return BT_OK;
}

static bt_status replay(bt_check_tree *tree, bt_walker *fresh, uint32_t node, bt_error *error)
{
    BT_TRY(bt_check_tree_way(tree, node, &tree->way, error));
    for (size_t depth = 0; depth < tree->way.length; depth++) {
        const bt_check_node *own = &tree->nodes[tree->way.items[depth]];
        bt_answers answers;
        bool legal = true;
        if (depth)
            BT_TRY(bt_walker_try(fresh, own->choice, &legal, error));
        if (!legal)
            return bt_check_tree_dispute(tree, own->parent, &own->choice);
        BT_TRY(bt_walker_ask(fresh, &answers, error));
        if (bt_answers_difference(&answers, &own->answers, tree->size))
            return bt_check_tree_dispute(tree, (uint32_t)tree->way.items[depth], NULL);
    }
    return tree->nodes[node].expanded ? try_rejected(tree, fresh, node, error) : BT_OK;
}

bt_status bt_check_replay(bt_check_tree *tree, uint32_t node, bt_error *error)
{
    bt_walker fresh;
    assert(!tree->nodes[node].repeats);
    BT_TRY(bt_inquiry_poll(tree->inquiry, error));
    bt_status status = bt_walker_open(&fresh, tree->inquiry, tree->problem, error);
    if (status == BT_OK)
        status = replay(tree, &fresh, node, error);
    bt_walker_close(&fresh);
    if (status == BT_OK || status == BT_END)
        BT_TRY(bt_check_tree_set_path(tree, tree->at, error));
    return status;
}

/* --- Experiments --- */

typedef struct experiment {
    bool asks_often;
    bool has_detour;
    uint32_t node; /* the detour goes here from the disputed way, and tries this choice */
    size_t choice; /* as a place among the sorted ones */
} experiment;

typedef struct diagnosis {
    bt_check_tree *tree;
    bt_choices way, choices; /* the disputed node's, and the disputed choice after them */
    bt_choices detour, queue;
    bt_answers *plain; /* along those choices, as far as they are legal */
    size_t plain_length;
    int further; /* beyond the dispute, the least choice is made for -1 and the greatest for 1 */
    size_t disputed_length;

    /* Of the last experiment. */
    const char *difference;
    size_t depth; /* where that showed */
    size_t offered;
    bt_choice tried;
    bool was_legal;
} diagnosis;

/* The depth at which the way to a node leaves the disputed one. */
static size_t branching_depth(const diagnosis *self, uint32_t node)
{
    const bt_check_node *nodes = self->tree->nodes;
    while (nodes[node].depth >= self->way.length || self->way.items[nodes[node].depth] != node)
        node = nodes[node].parent;
    return nodes[node].depth;
}

static bt_status make_detour(diagnosis *self, bt_walker *fresh, const experiment *plan, size_t from,
                             bt_error *error)
{
    bt_answers unused;
    bool legal = true;
    BT_TRY(bt_check_tree_way(self->tree, plan->node, &self->detour, error));
    for (size_t depth = from + 1; legal && depth < self->detour.length; depth++) {
        BT_TRY(bt_walker_take(fresh, self->tree->nodes[self->detour.items[depth]].choice, &legal,
                              error));
        BT_TRY(bt_walker_ask(fresh, &unused, error));
    }
    bt_choices_sort(&fresh->offered);
    self->offered = legal ? fresh->offered.length : 0;
    if (plan->choice < self->offered) {
        self->tried = fresh->offered.items[plan->choice];
        BT_TRY(bt_walker_try(fresh, self->tried, &self->was_legal, error));
        uint32_t child = bt_check_tree_child(self->tree, plan->node, self->tried);
        if (self->was_legal && (child == BT_NO_NODE || !self->tree->nodes[child].repeats))
            BT_TRY(bt_walker_ask(fresh, &unused, error));
    }
    while (fresh->inquiry->path.length > from)
        BT_TRY(bt_walker_undo(fresh, error));
    return BT_OK;
}

/* Stops at the first answers that differ. */
static bt_status ask_often(const diagnosis *self, bt_walker *fresh, bt_answers *answers,
                           bt_error *error)
{
    const bt_answers *plain = &self->plain[self->depth];
    for (int times = 0; times < OFTEN && !bt_answers_difference(answers, plain, self->tree->size);
         times++)
        BT_TRY(bt_walker_ask(fresh, answers, error));
    return BT_OK;
}

static bt_status go_further(diagnosis *self, bt_choices *offered, bt_error *error)
{
    if (!self->further || !offered->length ||
        self->choices.length == self->disputed_length + MOST_FURTHER)
        return BT_OK;
    bt_choices_sort(offered);
    return bt_choices_add(&self->choices,
                          offered->items[self->further < 0 ? 0 : offered->length - 1], error);
}

/* Without a plan, it records the plain answers. */
static bt_status follow(diagnosis *self, bt_walker *fresh, const experiment *plan, bt_error *error)
{
    size_t turn = plan && plan->has_detour ? branching_depth(self, plan->node) : SIZE_MAX;
    for (self->depth = 0;; self->depth++) {
        bt_answers answers;
        bool legal = false;
        BT_TRY(bt_walker_ask(fresh, &answers, error));
        if (self->depth == turn)
            BT_TRY(make_detour(self, fresh, plan, turn, error));
        if (self->depth == turn)
            BT_TRY(bt_walker_ask(fresh, &answers, error));
        if (plan && plan->asks_often)
            BT_TRY(ask_often(self, fresh, &answers, error));
        if (!plan)
            self->plain[self->plain_length++] = answers;
        self->difference =
            bt_answers_difference(&answers, &self->plain[self->depth], self->tree->size);
        if (!plan && self->depth == self->choices.length)
            BT_TRY(go_further(self, &fresh->offered, error));
        if (self->difference || self->depth == self->choices.length)
            return BT_OK;
        BT_TRY(bt_walker_take(fresh, self->choices.items[self->depth], &legal, error));
        if (plan && legal != (self->depth + 1 < self->plain_length))
            self->difference = "whether its last choice is legal";
        if (self->difference || !legal) {
            self->depth++;
            return BT_OK;
        }
    }
}

static bt_status run(diagnosis *self, const experiment *plan, bt_error *error)
{
    bt_walker fresh;
    BT_TRY(bt_inquiry_poll(self->tree->inquiry, error));
    bt_status status = bt_walker_open(&fresh, self->tree->inquiry, self->tree->problem, error);
    if (status == BT_OK)
        status = follow(self, &fresh, plan, error);
    bt_walker_close(&fresh);
    return status;
}

/* --- Verdicts --- */

static bt_status add_disputed_example(diagnosis *self, size_t length, bt_error *error)
{
    bt_inquiry *inquiry = self->tree->inquiry;
    bt_inquiry_cut(inquiry, 0);
    for (size_t i = 0; i < length; i++)
        BT_TRY(bt_inquiry_push(inquiry, self->choices.items[i], error));
    return bt_inquiry_add_example(inquiry, "the state that differs", error);
}

static bt_status blame_choices(diagnosis *self, size_t length, const char *evidence,
                               bt_error *error)
{
    BT_TRY(add_disputed_example(self, length, error));
    return BT_ACCUSE(self->tree->inquiry, "choices",
                     "a state differs in %s, %s; the rules must depend on the state alone",
                     self->difference ? self->difference : "what the rules answer", evidence);
}

static bt_status blame_detour(diagnosis *self, uint32_t node, bt_error *error)
{
    bt_inquiry *inquiry = self->tree->inquiry;
    bool undoes = self->was_legal && !inquiry->options.copies_states;
    BT_TRY(bt_check_tree_set_path(self->tree, node, error));
    BT_TRY(bt_inquiry_push(inquiry, self->tried, error));
    BT_TRY(bt_inquiry_add_example(inquiry, self->was_legal ? "made and taken back" : "rejected",
                                  error));
    BT_TRY(add_disputed_example(self, self->depth, error));
    return BT_ACCUSE(inquiry, undoes ? "undo" : "apply",
                     "once the choice %s has been %s, a state differs in %s; %s",
                     bt_problem_spell(self->tree->problem, &self->tried, 1).text,
                     self->was_legal ? "made and taken back" : "rejected", self->difference,
                     undoes            ? "undo must restore all that apply changes"
                     : self->was_legal ? "without undo, apply must change nothing but its new state"
                                       : "apply must change nothing when it rejects a choice");
}

/* Breadth first from the disputed way. */
static bt_status try_detours(diagnosis *self, bt_error *error)
{
    for (size_t i = 0; i < self->way.length; i++)
        BT_TRY(bt_choices_add(&self->queue, self->way.items[i], error));
    for (size_t i = 0; i < self->queue.length; i++) {
        experiment plan = {.has_detour = true, .node = (uint32_t)self->queue.items[i]};
        const bt_check_node *own = &self->tree->nodes[plan.node];
        for (self->offered = 1; plan.choice < self->offered; plan.choice++) {
            self->offered = 0;
            BT_TRY(run(self, &plan, error));
            if (self->difference && plan.choice < self->offered)
                return blame_detour(self, plan.node, error);
        }
        for (uint32_t child = own->first_child; child < own->first_child + own->children; child++)
            if (self->tree->nodes[child].expanded && branching_depth(self, child) <= own->depth)
                BT_TRY(bt_choices_add(&self->queue, child, error));
    }
    return BT_END;
}

static bt_status make_experiments(diagnosis *self, bt_error *error)
{
    self->choices.length = self->disputed_length;
    self->plain_length = self->queue.length = 0;
    bt_inquiry_allow(self->tree->inquiry, 0.4);
    BT_TRY(run(self, NULL, error));
    BT_TRY(run(self, &(experiment){0}, error));
    if (self->difference)
        return blame_choices(self, self->depth,
                             "when the same choices are made again from the start", error);
    BT_TRY(run(self, &(experiment){.asks_often = true}, error));
    if (self->difference)
        return blame_choices(self, self->depth, "when the rules are asked again", error);
    return try_detours(self, error);
}

static bt_status diagnose(diagnosis *self, bt_error *error)
{
    const bt_check_tree *tree = self->tree;
    BT_TRY(bt_check_tree_way(tree, tree->disputed, &self->way, error));
    for (size_t depth = 1; depth < self->way.length; depth++)
        BT_TRY(bt_choices_add(&self->choices, tree->nodes[self->way.items[depth]].choice, error));
    if (tree->disputes_choice)
        BT_TRY(bt_choices_add(&self->choices, tree->disputed_choice, error));
    self->disputed_length = self->choices.length;
    if (!(self->plain = calloc(self->disputed_length + MOST_FURTHER + 1, sizeof *self->plain)))
        return bt_fail_memory(error);
    for (const int *way = (const int[]){0, -1, 1}, *end = way + 3; way < end; way++) {
        self->further = *way;
        BT_TRY(bt_inquiry_go_on(make_experiments(self, error)));
    }
    self->difference = NULL;
    return blame_choices(self, self->disputed_length, "depending on what was searched before it",
                         error);
}

bt_status bt_check_diagnose(bt_check_tree *tree, bt_error *error)
{
    diagnosis self = {.tree = tree};
    bt_status status = diagnose(&self, error);
    free(self.way.items);
    free(self.choices.items);
    free(self.detour.items);
    free(self.queue.items);
    free(self.plain);
    return status;
}

/* --- Claims that a detour has spoilt --- */

static bt_claim blamed_claim(const char *fault)
{
    if (strcmp(fault, "key") == 0 || strcmp(fault, "subproblem") == 0)
        return BT_CLAIM_KEY;
    return strcmp(fault, "bound") == 0          ? BT_CLAIM_BOUND
           : strcmp(fault, "choice_bound") == 0 ? BT_CLAIM_CHOICE_BOUND
                                                : BT_NO_CLAIM;
}

static bt_status claims_otherwise(const bt_check_tree *tree, const bt_walker *fresh, bt_claim claim,
                                  const bt_check_node *own, bool *differs, bt_error *error)
{
    bt_key key;
    uint32_t number = BT_NO_NODE;
    double bound = own->bound;
    if (claim == BT_CLAIM_KEY) {
        BT_TRY(bt_walker_key(fresh, &key, error));
        *differs = key.bytes &&
                   !bt_intern_table_find_bytes(&tree->keys, 0, key.bytes, key.length, &number);
        *differs |= number != own->key;
        return BT_OK;
    }
    if (claim == BT_CLAIM_BOUND && !own->repeats)
        BT_TRY(bt_state_bound(&fresh->state, &bound, error));
    *differs = bt_cost_differs(bound, own->bound, tree->size);
    return BT_OK;
}

/* Disputes the first node of the example whose claim is another in a fresh state. */
static bt_status replay_claims(bt_check_tree *tree, bt_walker *fresh, bt_claim claim,
                               const bt_check_example *example, bt_error *error)
{
    bool legal = true, differs;
    for (uint32_t node = 0, depth = 0; legal && depth < example->length; depth++) {
        bt_choice choice = example->choices[depth];
        uint32_t child = bt_check_tree_child(tree, node, choice);
        bt_answers unused;
        assert(child != BT_NO_NODE);
        const bt_check_node *own = &tree->nodes[child];
        BT_TRY(bt_walker_ask(fresh, &unused, error));
        if (claim == BT_CLAIM_CHOICE_BOUND &&
            bt_cost_differs(bt_walker_choice_bound(fresh, choice), own->choice_bound, tree->size))
            return bt_check_tree_dispute(tree, node, NULL);
        BT_TRY(bt_walker_take(fresh, choice, &legal, error));
        BT_TRY(claims_otherwise(tree, fresh, claim, own, &differs, error));
        if (legal && differs)
            return bt_check_tree_dispute(tree, own->repeats ? node : child, NULL);
        node = child;
    }
    return BT_OK;
}

/* The first report stands unless one detour is found to be the cause. */
static bt_status diagnose_claim(bt_check_tree *tree, bt_claim claim, bt_error *error)
{
    bt_check_report *report = tree->inquiry->report, first = *report;
    memset(report->examples, 0, sizeof report->examples);
    tree->inquiry->watched = claim;
    bt_status status = bt_check_diagnose(tree, error);
    bool stands = status == BT_FAULT_FOUND && strcmp(report->fault, "choices") == 0;
    bt_check_report_close(stands ? report : &first);
    if (stands)
        *report = first;
    return status;
}

bt_status bt_check_trace_claim(bt_check_tree *tree, bt_error *error)
{
    const bt_check_report *report = tree->inquiry->report;
    bt_claim claim = blamed_claim(report->fault);
    for (size_t i = 0; claim != BT_NO_CLAIM && i < BT_CHECK_EXAMPLES; i++) {
        bt_walker fresh;
        bt_status status = bt_walker_open(&fresh, tree->inquiry, tree->problem, error);
        if (status == BT_OK)
            status = replay_claims(tree, &fresh, claim, &report->examples[i], error);
        bt_walker_close(&fresh);
        BT_TRY(status == BT_FAULT_FOUND ? diagnose_claim(tree, claim, error) : status);
    }
    return BT_FAULT_FOUND;
}
