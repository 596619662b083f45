/* Runs the tasks of a depth-first search: it builds the stack that a task describes, hands it to
 * the loop of dfs_loop.h, and splits or suspends it on request. */
#include "search/fast_dfs.h"

#include "base/array.h"

#define BT_LOOP_INLINES 0
#include "search/dfs_loop.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NODES_PER_LOOK = 256 };

/* --- The loop, for rules that are called through pointers --- */

BT_INLINE void *bt_loop_state(bt_dfs *dfs)
{
    return dfs->state.own;
}

BT_INLINE bt_status bt_loop_choices(bt_dfs *dfs, bt_loop_place *at, size_t *end, bt_error *error)
{
    bt_choices *choices = &dfs->stack.choices;
    choices->length = at->end;
    BT_TRY(bt_state_choices(&dfs->state, choices, error));
    at->items = choices->items;
    *end = choices->length;
    return BT_OK;
}

BT_INLINE bt_status bt_loop_apply(bt_dfs *dfs, bt_loop_place *at, bool *legal, bt_error *error)
{
    bt_verdict verdict;
    BT_TRY(bt_state_apply(&dfs->state, at->choice, &verdict, error));
    *legal = verdict.legal;
    return BT_OK;
}

BT_INLINE void bt_loop_undo(bt_dfs *dfs, bt_loop_place *at)
{
    bt_state_undo(&dfs->state, at->choice);
}

BT_INLINE bool bt_loop_solved(bt_dfs *dfs, const bt_loop_place *at)
{
    (void)at;
    return bt_state_solved(&dfs->state);
}

BT_INLINE bt_status bt_loop_bound(bt_dfs *dfs, const bt_loop_place *at, double *bound,
                                  bt_error *error)
{
    (void)at;
    return bt_state_bound(&dfs->state, bound, error);
}

BT_INLINE double bt_loop_choice_bound(bt_dfs *dfs, const bt_loop_place *at)
{
    const bt_problem *problem = &dfs->state.problem;
    return problem->choice_bound
               ? bt_cost_orient(problem, problem->choice_bound(dfs->state.own, at->choice))
               : NAN;
}

BT_DEFINE_LOOP(count, BT_DFS_COUNTING)
BT_DEFINE_LOOP(count_leaves, BT_DFS_COUNTING_LEAVES)
BT_DEFINE_LOOP(report, BT_DFS_REPORTING)
BT_DEFINE_LOOP(visit, BT_DFS_VISITING)
BT_DEFINE_LOOP(bound, BT_DFS_BOUNDING)

static bt_dfs_loop *choose_loop(const bt_dfs *self)
{
    static const struct bt_compiled_loop OWN = {{count, count_leaves, report, visit, bound}};
    const bt_problem *problem = &self->state.problem;
    const bt_dfs_visitor *visitor = self->host.visitor;
    bt_dfs_mode mode = visitor ? (visitor->methods->enter ? BT_DFS_VISITING : BT_DFS_BOUNDING)
                       : self->host.found       ? BT_DFS_REPORTING
                       : problem->never_extends ? BT_DFS_COUNTING_LEAVES
                                                : BT_DFS_COUNTING;
    return (problem->loop && problem->loop->modes[mode] ? problem->loop : &OWN)->modes[mode];
}

/* --- What the loop calls --- */

static bt_status charge_stack(bt_dfs *self, bt_error *error)
{
    size_t bytes = bt_max(bt_dfs_stack_bytes(self), self->bytes);
    if (!bt_memory_budget_take(self->host.memory, bytes - self->bytes))
        return bt_fail_depth(error, self->stack.depth);
    self->bytes = bytes;
    return BT_OK;
}

static void find_ends(bt_dfs *self)
{
    self->levels_end = self->stack.levels + self->stack.capacity;
    self->shared_end = self->stack.levels + self->stack.shared;
}

static bt_choice choice_at(const bt_dfs *self, size_t level)
{
    assert(level < self->stack.depth);
    assert(self->stack.levels[level].next > self->stack.levels[level].first);
    return self->stack.choices.items[self->stack.levels[level].next - 1];
}

/* The host wants every level to stand at a choice that has been made. So this makes the next legal
 * one, if there is any, and takes it back afterwards. */
static bt_status poll(bt_dfs *self, bt_error *error)
{
    size_t top = self->stack.depth - 1;
    bt_level *level = &self->stack.levels[top];
    for (bt_verdict verdict = {0}; !verdict.legal;) {
        if (level->next == level->end)
            return BT_OK;
        BT_TRY(bt_state_apply(&self->state, self->stack.choices.items[level->next++], &verdict,
                              error));
    }
    self->next_poll =
        self->nodes + self->host.nodes_per_poll - (self->nodes + 1) % self->host.nodes_per_poll;
    self->stack.shared = (size_t)(self->shared_end - self->stack.levels);
    BT_TRY(charge_stack(self, error));
    BT_TRY(self->host.poll(self->host.context, error));
    find_ends(self);
    bt_state_undo(&self->state, choice_at(self, top));
    self->unchanged = bt_min(self->unchanged, top);
    level->next--;
    return BT_OK;
}

/* A task's nodes may each take long, so its first looks come close together. */
static bt_status look(bt_dfs *self, bt_error *error)
{
    bool called = bt_dfs_is_called(self);
    if (called || self->nodes >= self->next_poll)
        BT_TRY(poll(self, error));
    uint64_t gap = bt_min(MOST_NODES_PER_LOOK, 1 + (self->nodes - self->task_began) / 32);
    self->next_look = bt_min(self->next_poll, self->nodes + gap);
    return BT_OK;
}

static bt_status make_room(bt_dfs *self, bt_error *error)
{
    bt_stack *stack = &self->stack;
    stack->shared = (size_t)(self->shared_end - stack->levels);
    BT_TRY(BT_RESERVE(stack->levels, stack->capacity, stack->depth + 1, error));
    find_ends(self);
    return charge_stack(self, error);
}

static void reorder(bt_dfs *self, bt_choice *choices, size_t length)
{
    for (size_t i = 1; self->host.random && i < length; i++) {
        size_t other = bt_random_next(self->host.random) % (i + 1);
        bt_choice moved = choices[i];
        choices[i] = choices[other];
        choices[other] = moved;
    }
    if (self->host.sorts)
        bt_choices_sort(&(bt_choices){.items = choices, .length = length});
}

static const bt_dfs_calls CALLS = {
    .look = look, .charge = charge_stack, .make_room = make_room, .reorder = reorder};

/* --- A search --- */

bt_status bt_dfs_open(bt_dfs *dfs, const bt_problem *problem, bt_dfs_host host, bt_error *error)
{
    assert(host.visitor || !(host.random || host.sorts));
    host.nodes_per_poll = host.nodes_per_poll ? host.nodes_per_poll : BT_DFS_NODES_PER_POLL;
    *dfs = (bt_dfs){.host = host,
                    .calls = &CALLS,
                    .next_poll = host.nodes_per_poll - 1,
                    .cut_ends_level = problem->ordered_by_bound && !host.random && !host.sorts};
    BT_TRY(BT_RESERVE(dfs->stack.levels, dfs->stack.capacity, 1, error));
    BT_TRY(bt_state_open(&dfs->state, problem, error));
    for (size_t i = 0; host.prefix && i < host.prefix->length; i++)
        BT_TRY(bt_state_replay(&dfs->state, host.prefix->items[i], i, &dfs->stack.choices, error));
    return BT_OK;
}

void bt_dfs_close(bt_dfs *dfs)
{
    bt_state_close(&dfs->state);
    if (dfs->host.visitor)
        dfs->host.visitor->methods->free(dfs->host.visitor);
    free(dfs->path.items);
    free(dfs->base.items);
    free(dfs->stack.levels);
    free(dfs->stack.choices.items);
}

bt_status bt_dfs_find_path(bt_dfs *dfs, bt_error *error)
{
    assert(!dfs->base.length && "a path would lack the levels under the stack");
    bt_choices *path = &dfs->path;
    BT_TRY(BT_RESERVE(path->items, path->capacity, dfs->stack.depth + 1, error));
    dfs->path_kept = dfs->host.visitor || dfs->host.found ? dfs->unchanged : 0;
    assert(dfs->path_kept <= dfs->stack.depth);
    for (path->length = dfs->path_kept; path->length < dfs->stack.depth; path->length++)
        path->items[path->length] = choice_at(dfs, path->length);
    dfs->unchanged = path->length;
    return BT_OK;
}

void bt_dfs_unwind(bt_dfs *dfs)
{
    for (size_t level = dfs->stack.depth; level--;)
        bt_state_undo(&dfs->state, choice_at(dfs, level));
}

static bt_status replay(bt_dfs *self, size_t level, bt_error *error)
{
    bt_verdict verdict;
    BT_TRY(bt_state_apply(&self->state, choice_at(self, level), &verdict, error));
    return verdict.legal ? BT_OK : bt_problem_fail_replay(&self->state.problem, level, error);
}

bt_status bt_dfs_rewind(bt_dfs *dfs, bt_error *error)
{
    for (size_t level = 0; level < dfs->stack.depth; level++)
        BT_TRY(replay(dfs, level, error));
    return BT_OK;
}

/* --- Tasks --- */

/* In a task, a level that only leads on: its signature, a count of one, and its choice. */
enum { STEP = 3 };

static bt_status fail_replay(const bt_dfs *self, size_t depth, bt_error *error)
{
    return bt_problem_fail_replay(&self->state.problem, self->base.length / STEP + depth, error);
}

/* Asks for the choices of the state under the stack, unless that has been done since it was made.
 */
static bt_status confirm_base(bt_dfs *self, bt_choice signature, bt_error *error)
{
    bt_choices *all = &self->stack.choices;
    if (self->base_confirmed)
        return BT_OK;
    BT_TRY(bt_state_choices(&self->state, all, error));
    self->base_confirmed = bt_task_signature(all->items, all->length) == signature;
    all->length = 0;
    return self->base_confirmed ? BT_OK : fail_replay(self, 0, error);
}

/* Makes the base the levels at the start of a task that only lead on. */
static bt_status move_base(bt_dfs *self, const bt_task *task, bt_error *error)
{
    assert(!self->stack.depth && self->base.length % STEP == 0);
    bt_task *base = &self->base;
    size_t length = 0, common = 0;
    while (length + STEP < task->length && task->items[length + 1] == 1)
        length += STEP;
    while (common < bt_min(length, base->length) &&
           base->items[common + 2] == task->items[common + 2])
        common += STEP;
    for (; base->length > common; base->length -= STEP, self->base_confirmed = true)
        bt_state_undo(&self->state, base->items[base->length - 1]);
    BT_TRY(BT_RESERVE(base->items, base->capacity, length, error));
    for (; base->length < length; base->length += STEP, self->base_confirmed = false) {
        const bt_choice *step = task->items + base->length;
        bt_verdict verdict;
        BT_TRY(confirm_base(self, step[0], error));
        BT_TRY(bt_state_apply(&self->state, step[2], &verdict, error));
        if (!verdict.legal)
            return fail_replay(self, 0, error);
        memcpy(base->items + base->length, step, STEP * sizeof *step);
    }
    return task->length ? confirm_base(self, task->items[length], error) : BT_OK;
}

/* Pushes the level of a task at `*at`, and moves on from there. */
static bt_status load_level(bt_dfs *self, const bt_choice **at, bt_error *error)
{
    bt_stack *stack = &self->stack;
    size_t depth = stack->depth, first = stack->choices.length;
    if (self->host.keeps_base && !depth)
        return bt_stack_start(stack, at, error);
    BT_TRY(bt_state_choices(&self->state, &stack->choices, error));
    if (stack->choices.length - first > BT_DFS_WIDE_NODE)
        BT_TRY(charge_stack(self, error));
    BT_TRY(BT_RESERVE(stack->levels, stack->capacity, depth + 1, error));
    stack->levels[stack->depth++] = (bt_level){.first = first, .end = stack->choices.length};
    return bt_stack_narrow(stack, at) ? BT_OK : fail_replay(self, depth, error);
}

/* Builds the stack that a task describes. */
static bt_status load(bt_dfs *self, const bt_task *task, bt_error *error)
{
    bt_dfs_visitor *visitor = self->host.visitor;
    self->unchanged = 0;
    if (self->host.keeps_base)
        BT_TRY(move_base(self, task, error));
    if (!task->length)
        return BT_OK;
    for (const bt_choice *at = task->items + self->base.length;;) {
        if (visitor)
            BT_TRY(visitor->methods->pass(visitor, self, error));
        BT_TRY(load_level(self, &at, error));
        if (at == task->items + task->length)
            return BT_OK;
        bt_level *top = &self->stack.levels[self->stack.depth - 1];
        top->next = top->first + 1;
        BT_TRY(replay(self, self->stack.depth - 1, error));
    }
}

bt_status bt_dfs_suspend(bt_dfs *dfs, bt_task *task, bt_error *error)
{
    assert(!dfs->base.length);
    BT_TRY(bt_stack_save(&dfs->stack, task, error));
    bt_dfs_unwind(dfs);
    dfs->stack.depth = dfs->stack.shared = dfs->stack.choices.length = 0;
    return BT_END;
}

bt_status bt_dfs_split(bt_dfs *dfs, bt_task *task, bt_error *error)
{
    const bt_task *base = &dfs->base;
    BT_TRY(bt_stack_split(&dfs->stack, task, error));
    if (!task->length || !base->length)
        return BT_OK;
    BT_TRY(BT_RESERVE(task->items, task->capacity, task->length + base->length, error));
    memmove(task->items + base->length, task->items, task->length * sizeof *task->items);
    memcpy(task->items, base->items, base->length * sizeof *task->items);
    task->length += base->length;
    return BT_OK;
}

bt_status bt_dfs_run(bt_dfs *dfs, const bt_task *task, bt_count *total, bt_error *error)
{
    bt_dfs_visitor *visitor = dfs->host.visitor;
    uint64_t solutions;
    assert(!dfs->stack.depth && !dfs->stack.shared && "the last task was finished");
    BT_TRY(load(dfs, task, error));
    find_ends(dfs);
    dfs->next_look = dfs->task_began = dfs->nodes;
    bt_status status = choose_loop(dfs)(dfs, &solutions, error);
    if (status != BT_END)
        return status;
    dfs->stack.depth = dfs->stack.shared = dfs->stack.choices.length = 0;
    return visitor ? visitor->methods->collect(visitor, total, error)
                   : bt_count_add_u64(total, solutions, error);
}
