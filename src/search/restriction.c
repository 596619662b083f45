/* Restricts a problem to simple paths and a window of costs, by wrapping each of its functions.
 *
 * A state keeps the subproblems of its path in a table, numbered in order. A level's `lowest` is
 * the lowest number that a choice at or under it has returned to. If that is not above its own, the
 * level lies on a cycle. What is found under it then depends on the path, so it has no key. */
#include "search/restriction.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHARGED_AT_ONCE = 1 << 10 };

typedef struct level {
    uint32_t number, lowest;
    bt_choice choice; /* that led to it */
    double cost;
    bool solved; /* under a window */
    bool blocked;
} level;

typedef struct path {
    bt_restriction *rules;
    bt_state state;
    level *levels; /* from the root's */
    size_t depth, capacity, charged;
    bt_intern_table subproblems;
    bool returned; /* the last choice was rejected for that */
    size_t returned_to;
    char *key;
    size_t key_capacity;
} path;

static bool is_windowed(const bt_restriction *rules)
{
    return !bt_cost_window_is_open(rules->options.window);
}

static size_t path_bytes(const path *self)
{
    return self->depth * sizeof(level) + bt_intern_table_bytes(&self->subproblems);
}

static bt_status charge(path *self, bt_error *error)
{
    size_t bytes = path_bytes(self);
    if (bytes <= self->charged + CHARGED_AT_ONCE)
        return BT_OK;
    if (!bt_memory_budget_take(&self->rules->memory, bytes - self->charged))
        return bt_fail_depth(error, self->depth);
    self->charged = bytes;
    return BT_OK;
}

/* --- Arriving at a state --- */

static bt_status ask_cost(const path *self, level *own, bt_error *error)
{
    const bt_restriction *rules = self->rules;
    own->solved = is_windowed(rules) && bt_state_solved(&self->state);
    if (!own->solved && !(rules->original.subproblem && rules->options.asks_costs))
        return BT_OK;
    BT_TRY(bt_state_cost(&self->state, &own->cost, error));
    own->solved &= bt_cost_window_has(rules->options.window, own->cost);
    return rules->options.whole_costs ? bt_cost_check_whole(&rules->original, own->cost, error)
                                      : BT_OK;
}

/* Describes the state in the level at `depth`. `is_new` says that its subproblem is. */
static bt_status arrive(path *self, size_t depth, bool *is_new, bt_error *error)
{
    BT_TRY(BT_RESERVE(self->levels, self->capacity, depth + 1, error));
    level *own = &self->levels[depth];
    size_t known = self->subproblems.count;
    *own = (level){.lowest = self->rules->options.forgets ? 0 : UINT32_MAX};
    *is_new = true;
    BT_TRY(ask_cost(self, own, error));
    if (!self->rules->original.subproblem)
        return BT_OK;
    bt_key key;
    BT_TRY(bt_state_subproblem(&self->state, &key, error));
    BT_TRY(bt_intern_table_add_bytes(&self->subproblems, depth < self->rules->options.first_level,
                                     key.bytes, key.length, &own->number, error));
    *is_new = own->number == known;
    return BT_OK;
}

/* The depth of the level that has this subproblem, or SIZE_MAX if it is blocked. */
static size_t depth_of(const path *self, uint32_t number)
{
    size_t low = 0, high = self->depth;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (self->levels[middle].number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return self->levels[low].number == number ? low : SIZE_MAX;
}

static bt_key key_of(const bt_intern_table *table, uint32_t number)
{
    return (bt_key){.bytes = bt_intern_table_text(table, number),
                    .length = bt_intern_table_length(table, number)};
}

static bool is_improving(const path *self, const level *repeat)
{
    const bt_restriction *rules = self->rules;
    if (!rules->options.seeks_best || self->returned_to == SIZE_MAX)
        return false;
    uint32_t unused;
    bt_key key = key_of(&self->subproblems, repeat->number);
    return bt_bound_exceeds(self->levels[self->returned_to].cost, repeat->cost) &&
           !bt_intern_table_find_bytes(&rules->dead, 0, key.bytes, key.length, &unused);
}

static bt_status record_cycle(const path *self, const level *repeat, bt_error *error)
{
    struct bt_improving_cycle *cycle = &self->rules->cycle;
    bt_key key = key_of(&self->subproblems, repeat->number);
    uint32_t unused;
    cycle->start = self->returned_to;
    cycle->gain = self->levels[self->returned_to].cost - repeat->cost;
    for (const level *at = self->levels + 1; at <= repeat; at++)
        BT_TRY(bt_choices_add(&cycle->way, at->choice, error));
    return bt_intern_table_add_bytes(&cycle->returned_to, 0, key.bytes, key.length, &unused, error);
}

/* A blocked subproblem may lead back to any level. */
static bt_status meet_cycle(path *self, const level *repeat, bt_error *error)
{
    bt_restriction *rules = self->rules;
    level *top = &self->levels[self->depth];
    self->returned_to = depth_of(self, repeat->number);
    bool is_loop = self->returned_to == self->depth;
    if (!is_loop) {
        top->lowest =
            (uint32_t)bt_min(top->lowest, self->returned_to == SIZE_MAX ? 0 : repeat->number);
        if (!rules->met_cycle)
            rules->met_cycle = true;
    }
    bt_on_cycle policy = rules->options.on_cycle;
    if (policy == BT_CYCLE_GOES_ON ||
        ((is_loop || policy == BT_CYCLE_FAILS_IF_IMPROVING) && !is_improving(self, repeat)))
        return BT_OK;
    if (!atomic_exchange(&rules->failed, true) && policy == BT_CYCLE_FAILS_IF_IMPROVING)
        BT_TRY(record_cycle(self, repeat, error));
    return bt_fail(error, BT_CANCELLED, "the search met a cycle");
}

/* --- The problem --- */

static void finish(void *state)
{
    path *self = state;
    bt_state_close(&self->state);
    bt_memory_budget_return(&self->rules->memory, self->charged);
    bt_intern_table_close(&self->subproblems);
    free(self->levels);
    free(self->key);
    free(self);
}

static bt_status start(const void *rules, void **state, bt_error *error)
{
    path *self = *state = malloc(sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    *self = (path){.rules = (bt_restriction *)rules};
    bool is_new;
    bt_status status = bt_state_open(&self->state, &self->rules->original, error);
    if (status == BT_OK)
        status = arrive(self, 0, &is_new, error);
    if (status != BT_OK)
        finish(self);
    return status;
}

/* A cycle behind a cut would go unseen, and a count that rests on it could be recalled on a path
 * that it crosses. */
static bt_status choices(void *state, bt_choices *list, bt_error *error)
{
    path *self = state;
    const bt_restriction_options *options = &self->rules->options;
    double bound = -INFINITY;
    if (is_windowed(self->rules))
        BT_TRY(bt_state_bound(&self->state, &bound, error));
    if (bound < INFINITY && !bt_bound_exceeds(bound, options->window.ceiling))
        return bt_state_choices(&self->state, list, error);
    if (bound < INFINITY && !options->cuts_are_safe)
        self->levels[self->depth].lowest = 0;
    return BT_OK;
}

static bt_status apply(void *state, bt_choice choice, bt_verdict *verdict, bt_error *error)
{
    path *self = state;
    bool is_new;
    self->returned = false;
    BT_TRY(bt_state_apply(&self->state, choice, verdict, error));
    if (!verdict->legal)
        return BT_OK;
    BT_TRY(arrive(self, self->depth + 1, &is_new, error));
    self->levels[self->depth + 1].choice = choice;
    if (is_new) {
        self->depth++;
        return charge(self, error);
    }
    bt_state_undo(&self->state, choice);
    self->returned = true;
    BT_TRY(meet_cycle(self, &self->levels[self->depth + 1], error));
    *verdict = (bt_verdict){.conflict = self->returned_to == SIZE_MAX ? 0 : self->returned_to};
    return BT_OK;
}

static void undo(void *state, bt_choice choice)
{
    path *self = state;
    assert(self->depth > 0);
    level *left = &self->levels[self->depth--];
    left[-1].lowest = (uint32_t)bt_min(left[-1].lowest, left->lowest);
    if (!left->blocked)
        bt_intern_table_truncate(&self->subproblems, left->number);
    bt_state_undo(&self->state, choice);
}

/* The path itself must always find room, so blocked subproblems take only a part of it. */
void bt_restriction_block(void *state)
{
    path *self = state;
    assert(!is_windowed(self->rules));
    self->levels[self->depth].blocked = path_bytes(self) < self->rules->options.memory / 4;
}

static bool solved(void *state)
{
    const path *self = state;
    return is_windowed(self->rules) ? self->levels[self->depth].solved
                                    : bt_state_solved(&self->state);
}

static bt_status cost(void *state, double *value, bt_error *error)
{
    const path *self = state;
    const bt_restriction *rules = self->rules;
    if (!rules->options.asks_costs)
        return rules->original.cost(self->state.own, value, error);
    *value = bt_cost_orient(&rules->original, self->levels[self->depth].cost);
    return BT_OK;
}

static bt_status bound(void *state, double *value, bt_error *error)
{
    const path *self = state;
    return self->state.problem.bound(self->state.own, value, error);
}

static double choice_bound(void *state, bt_choice choice)
{
    const path *self = state;
    return self->state.problem.choice_bound(self->state.own, choice);
}

/* Under a window, the solutions depend on the cost so far too. */
static bt_status key(void *state, bt_key *made, bt_error *error)
{
    path *self = state;
    const level *top = &self->levels[self->depth];
    *made = top->lowest > top->number ? key_of(&self->subproblems, top->number) : (bt_key){0};
    if (!made->bytes || !is_windowed(self->rules))
        return BT_OK;
    BT_TRY(BT_RESERVE(self->key, self->key_capacity, made->length + sizeof top->cost, error));
    memcpy(self->key, made->bytes, made->length);
    memcpy(self->key + made->length, &top->cost, sizeof top->cost);
    *made = (bt_key){.bytes = self->key, .length = made->length + sizeof top->cost};
    return BT_OK;
}

static size_t memory(void *state)
{
    const path *self = state;
    const bt_problem *original = &self->state.problem;
    return path_bytes(self) + (original->memory ? original->memory(self->state.own) : 0);
}

static bt_status fault(const void *rules, bt_error *error)
{
    return bt_problem_fault(&((const bt_restriction *)rules)->original, error);
}

static const char *name(const void *rules, bt_choice choice, char *text)
{
    const bt_problem *original = &((const bt_restriction *)rules)->original;
    return original->text.name(original->rules, choice, text);
}

static void object(void *state, bt_choice choice, char *text)
{
    const path *self = state;
    const bt_problem_words *words = &self->state.problem.text;
    if (self->returned && !self->returned_to)
        snprintf(text, BT_TEXT_SIZE, "that returns to the subproblem of the start");
    else if (self->returned)
        snprintf(text, BT_TEXT_SIZE, "that returns to the subproblem of %s %zu",
                 words->level ? words->level : "level", self->returned_to);
    else if (words->object)
        words->object(self->state.own, choice, text);
}

/* The original has not rejected a choice that closes a cycle, so it cannot draw it as such. */
static bt_status draw(void *state, const bt_choice *rejected, bt_drawing *drawing, bt_error *error)
{
    const path *self = state;
    return self->state.problem.text.draw(self->state.own, self->returned ? NULL : rejected, drawing,
                                         error);
}

bt_restriction_options bt_restriction_defaults(size_t memory)
{
    return (bt_restriction_options){.window = BT_ANY_COST, .memory = memory};
}

void bt_restriction_init(bt_restriction *self, const bt_problem *original,
                         bt_restriction_options options)
{
    bool windowed = !bt_cost_window_is_open(options.window);
    assert(original->cost || !(windowed || options.asks_costs));
    options.asks_costs |= windowed;
    *self = (bt_restriction){.problem = *original,
                             .original = *original,
                             .options = options,
                             .memory = {options.memory}};
    if (!original->subproblem && !windowed)
        return;
    self->problem = (bt_problem){
        .rules = self,
        .start = start,
        .finish = finish,
        .choices = choices,
        .apply = apply,
        .undo = undo,
        .solved = solved,
        .never_rejects = original->never_rejects && !original->subproblem,
        .never_extends = original->never_extends,
        .cost = original->cost ? cost : NULL,
        .bound = original->bound ? bound : NULL,
        .key = original->subproblem ? key : NULL,
        .fault = fault,
        .text = {.level = original->text.level,
                 .choice = original->text.choice,
                 .name = original->text.name ? name : NULL,
                 .object = object,
                 .draw = original->text.draw ? draw : NULL},
    };
    self->problem.memory = memory;
    self->problem.goal = original->goal;
    self->problem.choice_bound = original->choice_bound ? choice_bound : NULL;
    self->problem.ordered_by_bound = original->ordered_by_bound;
}

bt_status bt_restriction_excuse_cycle(bt_restriction *self, bt_error *error)
{
    assert(self->failed && self->cycle.returned_to.count == 1);
    bt_key key = key_of(&self->cycle.returned_to, 0);
    uint32_t unused;
    BT_TRY(bt_intern_table_add_bytes(&self->dead, 0, key.bytes, key.length, &unused, error));
    bt_intern_table_truncate(&self->cycle.returned_to, 0);
    self->cycle.way.length = 0;
    self->failed = false;
    return BT_OK;
}

void bt_restriction_close(bt_restriction *self)
{
    free(self->cycle.way.items);
    bt_intern_table_close(&self->cycle.returned_to);
    bt_intern_table_close(&self->dead);
}
