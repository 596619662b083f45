/* Adds costs, pruning and recalls to the events of the stepped search.
 *
 * A state that has been entered is first looked up in the memo, then reported if it is a solution,
 * and then pruned if its bound is no better than the best cost so far. The memo keeps, for each
 * subproblem, its number of solutions and the least further cost of those and of the bounds that
 * were pruned. If a bound is the least, that is no solution's cost, and it can only prune again. */
#include "view/model/problem_steps.h"

#include "base/count.h"
#include "search/cost.h"
#include "search/memo.h"
#include "search/stepped_dfs.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

typedef enum phase { RECALLING, SOLVING, PRUNING, SEARCHING } phase;

/* What has been found under a node. Its costs are minimised. */
typedef struct outcome {
    double cheapest, least_pruned;
    double measured_at; /* in the memo: the cost so far that was taken off them */
} outcome;

typedef struct node {
    double cost, bound;
    outcome under;
    bt_count *solutions;
    bool partial; /* the limit on the depth was met under it */
} node;

/* A value in the memo is an outcome, less the cost so far, and then the limbs of a count. */
enum { OUTCOME_WORDS = sizeof(outcome) / sizeof(bt_limb) };

struct bt_problem_steps {
    const bt_view *shown;
    bt_search *search;
    const bt_state *state;
    bt_memo *memo;
    node *nodes; /* by depth, plus one: the first stands for the whole search */
    size_t depth, node_count, capacity;
    phase phase;
    double best;
    char *total;
};

static node *top(const bt_problem_steps *self)
{
    return &self->nodes[self->depth + 1];
}

static double shown_cost(const bt_problem_steps *self, double cost)
{
    return isfinite(cost) ? bt_cost_orient(self->shown->problem, cost) : NAN;
}

static bool has_running_cost(const bt_problem_steps *self)
{
    return self->shown->problem->cost && self->shown->problem->subproblem;
}

static bt_status begin_node(bt_problem_steps *self, size_t place, bt_error *error)
{
    BT_TRY(BT_RESERVE(self->nodes, self->capacity, place + 1, error));
    if (place == self->node_count) {
        if (!(self->nodes[place].solutions = bt_count_new()))
            return bt_fail_memory(error);
        self->node_count++;
    }
    self->nodes[place] = (node){.under = {.cheapest = INFINITY, .least_pruned = INFINITY},
                                .solutions = self->nodes[place].solutions};
    return BT_OK;
}

static bt_status enter(bt_problem_steps *self, bt_step *step, bt_error *error)
{
    BT_TRY(begin_node(self, self->depth + 1, error));
    node *own = top(self);
    own->partial = self->depth == self->shown->depth;
    own->bound = -INFINITY;
    self->phase = RECALLING;
    if (has_running_cost(self)) {
        BT_TRY(bt_state_cost(self->state, &own->cost, error));
        step->cost = shown_cost(self, own->cost);
    }
    if (self->state->problem.cost)
        BT_TRY(bt_state_bound(self->state, &own->bound, error));
    step->bound = own->bound > -INFINITY ? bt_cost_orient(self->shown->problem, own->bound) : NAN;
    return BT_OK;
}

static bt_status leave(bt_problem_steps *self, bt_error *error)
{
    node *own = top(self), *parent = own - 1;
    parent->under.cheapest = bt_cost_min(parent->under.cheapest, own->under.cheapest);
    parent->under.least_pruned = bt_cost_min(parent->under.least_pruned, own->under.least_pruned);
    parent->partial |= own->partial;
    self->depth--;
    return bt_count_move(parent->solutions, own->solutions, error);
}

/* --- The memo --- */

/* A key that is no subproblem says nothing of costs, so with costs it is kept only for a dead end.
 */
static bt_status remember(bt_problem_steps *self, bt_error *error)
{
    const node *own = top(self);
    bt_key key = {0};
    outcome further = {.cheapest = own->under.cheapest - own->cost,
                       .least_pruned = own->under.least_pruned - own->cost,
                       .measured_at = own->cost};
    bool dead = further.cheapest == INFINITY && further.least_pruned == INFINITY;
    if (self->memo && !own->partial &&
        (dead || has_running_cost(self) || !self->state->problem.cost))
        BT_TRY(bt_state_key(self->state, &key, error));
    if (!key.bytes)
        return BT_OK;
    bt_memo_value value = {.length = OUTCOME_WORDS + own->solutions->length};
    if (!(value.words = calloc(value.length, sizeof *value.words)))
        return bt_fail_memory(error);
    memcpy(value.words, &further, sizeof further);
    memcpy(value.words + OUTCOME_WORDS, own->solutions->limbs,
           own->solutions->length * sizeof *value.words);
    bt_memo_write(self->memo, key, value);
    free(value.words);
    return BT_OK;
}

/* BT_END if what is known does not settle the node. */
static bt_status read_outcome(void *context, bt_memo_value value, bt_error *error)
{
    bt_problem_steps *self = context;
    node *own = top(self);
    outcome known;
    memcpy(&known, value.words, sizeof known);
    known.cheapest += own->cost;
    known.least_pruned += own->cost;
    double least = bt_cost_min(known.cheapest, known.least_pruned);
    if (known.least_pruned < bt_cost_min(known.cheapest, self->best) ||
        bt_cost_is_too_coarse(known.measured_at, bt_cost_max(fabs(own->cost), fabs(least))))
        return BT_END;
    own->under = known;
    own->partial = false;
    bt_count solutions = {.limbs = value.words + OUTCOME_WORDS,
                          .length = value.length - OUTCOME_WORDS};
    return bt_count_add(own->solutions, &solutions, error);
}

static void note_cost(bt_problem_steps *self, double cost, bt_step *step)
{
    if (!self->state->problem.cost)
        return;
    step->cost = shown_cost(self, cost);
    step->improves = cost < self->best;
    self->best = bt_cost_min(self->best, cost);
}

/* BT_END if the node is not recalled. */
static bt_status recall(bt_problem_steps *self, bt_step *step, bt_error *error)
{
    bt_key key = {0};
    bool hit = false;
    if (self->memo)
        BT_TRY(bt_state_key(self->state, &key, error));
    if (key.bytes)
        BT_TRY(bt_memo_read(self->memo, key, read_outcome, self, &hit, error));
    if (!hit)
        return BT_END;
    const node *own = top(self);
    step->kind = BT_STEP_RECALL;
    step->recalled_solutions = bt_count_clipped(own->solutions);
    if (own->under.cheapest <= own->under.least_pruned)
        note_cost(self, own->under.cheapest, step);
    else
        step->bound = shown_cost(self, own->under.least_pruned);
    return BT_OK;
}

/* --- Steps --- */

static bt_status take_solution(bt_problem_steps *self, bt_step *step, bt_error *error)
{
    node *own = top(self);
    own->under.cheapest = 0;
    if (self->state->problem.cost)
        BT_TRY(bt_state_cost(self->state, &own->under.cheapest, error));
    note_cost(self, own->under.cheapest, step);
    return bt_count_add_u64(own->solutions, 1, error);
}

static bt_status finish(bt_problem_steps *self, bt_step *step, bt_error *error)
{
    bt_count *total = bt_count_new();
    bt_status status = total ? BT_OK : bt_fail_memory(error);
    for (size_t place = 1; status == BT_OK && place <= self->depth + 1; place++)
        status = bt_count_add(total, self->nodes[place].solutions, error);
    if (status == BT_OK && !self->total && !(self->total = bt_count_to_text(total)))
        status = bt_fail_memory(error);
    bt_count_free(total);
    step->kind = BT_STEP_END;
    step->total = self->total;
    step->at_limit = self->nodes[1].partial;
    return status;
}

/* A node is left as soon as the search has taken its choice back. After a pop, the state is the
 * node whose choices have all been tried. */
static bt_status take_event(bt_problem_steps *self, bt_step *step, bt_error *error)
{
    static const bt_step_kind KINDS[] = {BT_STEP_PUSH, BT_STEP_SHIFT, BT_STEP_POP, BT_STEP_SOLUTION,
                                         BT_STEP_END};
    const bt_event *event;
    BT_TRY(bt_search_step(self->search, &event, error));
    step->kind = KINDS[event->kind];
    step->depth = event->depth;
    step->filled = event->filled;
    step->choice = event->choice;
    step->verdict = event->verdict;
    if (event->kind == BT_EVENT_SOLUTION)
        return take_solution(self, step, error);
    if (event->kind == BT_EVENT_END)
        return finish(self, step, error);
    if (self->depth >= event->depth)
        BT_TRY(leave(self, error));
    if (event->kind == BT_EVENT_POP)
        return remember(self, error);
    self->depth += event->verdict.legal;
    return event->verdict.legal ? enter(self, step, error) : BT_OK;
}

static bt_status take_step(bt_problem_steps *self, bt_step *step, bt_error *error)
{
    node *own = top(self);
    if (self->phase == RECALLING) {
        bt_status status = recall(self, step, error);
        self->phase = status == BT_END ? SOLVING : SEARCHING;
        if (status == BT_OK)
            bt_search_skip(self->search);
        if (status != BT_END)
            return status;
    }
    bool prunes = self->phase != SEARCHING && own->bound >= self->best;
    if (self->phase == SOLVING && self->state->problem.bound && bt_state_solved(self->state)) {
        self->phase = PRUNING;
        return take_event(self, step, error);
    }
    self->phase = SEARCHING;
    if (!prunes)
        return take_event(self, step, error);
    step->kind = BT_STEP_PRUNE;
    step->bound = bt_cost_orient(self->shown->problem, own->bound);
    own->under.least_pruned = own->bound;
    own->partial = false;
    bt_search_skip(self->search);
    return BT_OK;
}

bt_status bt_problem_steps_next(bt_problem_steps *steps, const bt_step *last, bt_step *next,
                                bt_error *error)
{
    *next = (bt_step){.depth = last->depth, .filled = last->filled, .cost = NAN, .bound = NAN};
    next->stopped = steps->shown->limit && last->solutions == steps->shown->limit;
    BT_TRY((next->stopped ? finish : take_step)(steps, next, error));
    next->best = shown_cost(steps, steps->best);
    return BT_OK;
}

bt_status bt_problem_steps_new(const bt_view *shown, size_t memory, bt_problem_steps **steps,
                               bt_step *first, bt_error *error)
{
    bt_problem_steps *self = *steps = malloc(sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    *self = (bt_problem_steps){.shown = shown, .best = INFINITY};
    BT_TRY(bt_search_new(shown->problem, &self->search, error));
    bt_search_limit_depth(self->search, shown->depth);
    bt_search_limit_memory(self->search, memory / 8);
    self->state = bt_search_state(self->search);
    assert(!shown->remember || self->state->problem.key);
    if (shown->remember && !(self->memo = bt_memo_new(memory / 2, 1)))
        return bt_fail_memory(error);
    BT_TRY(begin_node(self, 0, error));
    return enter(self, first, error);
}

void bt_problem_steps_free(bt_problem_steps *steps)
{
    if (!steps)
        return;
    bt_search_free(steps->search);
    bt_memo_free(steps->memo);
    for (size_t place = 0; place < steps->node_count; place++)
        bt_count_free(steps->nodes[place].solutions);
    free(steps->nodes);
    free(steps->total);
    free(steps);
}
