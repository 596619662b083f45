/* Builds the tree of a search from its steps, with the nodes in preorder. Limits on its nodes,
 * tries and height make sure that a tree too large to show is refused quickly. */
#include "view/export/tree.h"

#include "base/array.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TRIES_MAX = 3000000, HEIGHT_MAX = 1000 };

bt_status bt_tree_open(bt_tree *self, const bt_view *shown, bt_error *error)
{
    *self = (bt_tree){.shown = shown};
    bt_progress_start(&self->progress, shown->run);
    return bt_replay_open(&self->stack, shown, error);
}

void bt_tree_close(bt_tree *self)
{
    bt_replay_close(&self->stack);
    free(self->nodes);
}

static bt_status add_node(bt_tree *self, size_t *top, const bt_step *now, bt_error *error)
{
    assert(!self->count || now->depth == self->nodes[*top].depth + 1);
    BT_TRY(BT_RESERVE(self->nodes, self->capacity, self->count + 1, error));
    bool legal = now->verdict.legal;
    self->nodes[self->count] = (bt_tree_node){.parent = *top,
                                              .depth = now->depth,
                                              .end = self->count + 1,
                                              .choice = now->choice,
                                              .rejected = !legal,
                                              .cost = now->cost,
                                              .bound = now->bound,
                                              .recalled_cost = NAN,
                                              .cut = legal && now->depth == self->shown->depth};
    self->height = bt_max(self->height, now->depth);
    *top = self->count++;
    return BT_OK;
}

static void note_value(bt_tree_node *at, const bt_step *before, const bt_step *now)
{
    assert(at->depth == now->depth);
    at->outcome = now->outcome;
    at->margin = now->margin;
    at->unsettled = now->provisional;
    at->remembered = now->recalled;
    at->cut &= now->provisional;
    at->repeats = now->provisional && before->kind != BT_STEP_POP && !at->cut;
}

static void note_finding(bt_tree_node *at, const bt_step *now)
{
    assert(at->depth == now->depth);
    at->improves |= now->improves;
    at->solution |= now->kind == BT_STEP_SOLUTION;
    at->pruned = now->kind == BT_STEP_PRUNE;
    at->remembered = now->kind == BT_STEP_RECALL;
    at->cut = false;
    at->recalled_solutions = now->recalled_solutions;
    if (now->kind == BT_STEP_SOLUTION)
        at->cost = now->cost;
    if (at->remembered)
        at->recalled_cost = now->cost;
    if (!isnan(now->bound))
        at->bound = now->bound;
}

/* `top` is the deepest node on the stack. */
static bt_status take_step(bt_tree *self, size_t *top, const bt_step *before, const bt_step *now,
                           bt_error *error)
{
    if (now->kind == BT_STEP_SHIFT || now->kind == BT_STEP_POP)
        while (self->nodes[*top].depth >= now->depth)
            *top = self->nodes[*top].parent;
    if (bt_step_is_try(now) && (now->verdict.legal || self->shown->rejected))
        return add_node(self, top, now, error);
    if (now->kind == BT_STEP_SOLUTION || now->kind == BT_STEP_PRUNE || now->kind == BT_STEP_RECALL)
        note_finding(&self->nodes[*top], now);
    self->solutions = (size_t)now->solutions;
    self->best = now->best;
    if (now->kind == BT_STEP_VALUE)
        note_value(&self->nodes[*top], before, now);
    return BT_OK;
}

static bt_status take_steps(bt_tree *self, bt_stepper *steps, size_t most, bt_error *error)
{
    size_t top = 0;
    self->count = self->height = self->solutions = 0;
    bt_step start = steps->now;
    start.verdict.legal = true;
    BT_TRY(add_node(self, &top, &start, error));
    while (steps->now.kind != BT_STEP_END) {
        bt_step before = steps->now;
        BT_TRY(bt_stepper_next(steps, error));
        BT_TRY(take_step(self, &top, &before, &steps->now, error));
        if (self->count > most || steps->now.tries > TRIES_MAX || self->height > HEIGHT_MAX)
            return BT_LIMIT_REACHED;
    }
    return BT_OK;
}

/* BT_LIMIT_REACHED if the tree is too large at this depth. */
static bt_status grow(bt_tree *self, size_t depth, size_t most, bt_error *error)
{
    bt_view limited = *self->shown;
    limited.depth = depth;
    limited.each_move = true;
    bt_stepper steps;
    bt_status status = bt_stepper_open(&steps, &limited, error);
    if (status == BT_OK)
        status = take_steps(self, &steps, most, error);
    bt_stepper_close(&steps);
    return status;
}

/* Going down a level at a time meets the limit only once, so it costs least where trees are wide.
 */
static bt_status refuse(bt_tree *self, size_t most, bt_error *error)
{
    size_t fits = 0, nodes = 1;
    for (size_t depth = 1; depth <= HEIGHT_MAX; depth += 1 + depth / 32) {
        bt_status status = grow(self, depth, most, error);
        if (status == BT_LIMIT_REACHED)
            break;
        BT_TRY(status);
        fits = depth;
        nodes = self->count;
    }
    return bt_fail(error, BT_BAD_INPUT,
                   "the tree of %s is too large: the limits are %zu nodes in this format, %d tries "
                   "and %d levels; --depth %zu gives %zu node%s%s",
                   self->shown->title, most, TRIES_MAX, HEIGHT_MAX, fits, nodes,
                   nodes > 1 ? "s" : "", self->shown->game ? ", and solves each" : "");
}

bt_status bt_tree_visit(bt_tree *self, size_t index, bt_error *error)
{
    assert(index < self->count);
    self->progress.share = (double)index / (double)self->count;
    BT_TRY(bt_progress_poll(&self->progress, error));
    BT_TRY(bt_replay_set(&self->stack, self->nodes[index].depth, self->nodes[index].choice, error));
    return bt_replay_settle(&self->stack, error);
}

/* Where the recursion was cut short or met a repetition, the solver gives the true value. */
static bt_status solve_nodes(bt_tree *self, bt_solver *solver, bt_error *error)
{
    const bt_view *shown = self->shown;
    for (size_t i = 0; i < self->count; i++) {
        bt_tree_node *at = &self->nodes[i];
        bt_answer answer = {.outcome = at->outcome};
        answer.least_margin = at->margin;
        BT_TRY(bt_tree_visit(self, i, error));
        if (at->unsettled)
            BT_TRY(bt_solver_solve(solver, self->stack.positions + at->depth * shown->game->words,
                                   &(bt_question){.value_only = shown->value_only}, shown->run,
                                   &answer, error));
        at->margin = answer.least_margin;
        at->outcome =
            (bt_outcome){answer.outcome.value, shown->value_only ? -1 : answer.outcome.plies};
    }
    return BT_OK;
}

static bt_status finish(bt_tree *self, bt_error *error)
{
    for (size_t i = self->count; i--;) {
        bt_tree_node *at = &self->nodes[i], *parent = &self->nodes[at->parent];
        parent->end = bt_max(parent->end, at->end);
        self->cut |= at->cut;
    }
    if (!self->shown->game)
        return BT_OK;
    bt_solver *solver;
    BT_TRY(bt_solver_new(self->shown->game, &solver, error));
    bt_status status = solve_nodes(self, solver, error);
    bt_solver_free(solver);
    return status;
}

bt_status bt_tree_build(bt_tree *self, size_t most, bt_error *error)
{
    bt_status status = grow(self, self->shown->depth, most, error);
    BT_TRY(status == BT_LIMIT_REACHED ? refuse(self, most, error) : status);
    return finish(self, error);
}

static void add_words(bt_phrase *phrase, const char *first, const char *second)
{
    if (*first)
        sprintf(strchr(phrase->text, 0), "%s%s%s", *phrase->text ? ", " : "", first, second);
}

static void describe_state(const bt_tree *self, const bt_tree_node *at, bt_phrase *made)
{
    made->text[0] = '\0';
    add_words(made, at->solution ? "solution" : "", "");
    add_words(made, bt_narrate_costs(at->cost, at->bound).text, "");
    if (at->remembered && !isnan(at->recalled_cost))
        add_words(made, "remembered: its best costs ", bt_narrate_number(at->recalled_cost).text);
    else if (at->remembered && !self->shown->problem->bound)
        add_words(made, "remembered: ", bt_narrate_solutions(at->recalled_solutions).text);
    else if (at->remembered)
        add_words(made, "remembered", "");
    add_words(made, at->improves ? "a new best" : "", "");
    add_words(made, at->pruned ? "pruned" : "", "");
}

bt_phrase bt_tree_describe(bt_tree *self, size_t index)
{
    const bt_tree_node *at = &self->nodes[index];
    const char *reason = self->stack.reason;
    bt_phrase made;
    char plies[32] = "";
    if (at->outcome.plies > 0)
        snprintf(plies, sizeof plies, ": %s in %d", bt_value_name(at->outcome.value),
                 at->outcome.plies);
    if (bt_tree_has_margins(self) && at->margin)
        snprintf(plies, sizeof plies, ": %s by %d", bt_value_name(at->outcome.value),
                 abs(at->margin));
    if (self->shown->game)
        snprintf(made.text, sizeof made.text, "%s for %s%s%s", bt_value_label(at->outcome.value),
                 bt_replay_mover(&self->stack, at->depth), plies,
                 at->repeats      ? ", a repetition"
                 : at->remembered ? ", remembered"
                                  : "");
    else if (at->rejected)
        snprintf(made.text, sizeof made.text, "rejected%s%.2000s", *reason ? ": " : "", reason);
    else
        describe_state(self, at, &made);
    return made;
}
