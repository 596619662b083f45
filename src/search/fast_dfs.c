/* Depth-first backtracking over an explicit stack, with a visitor if one is given. The loop is
 * written once and built for each mode, so that a plain count pays for nothing else.
 *
 * Invariant: when a node is entered or left, every level stands at a choice that has been made. A
 * node whose level is shared has solutions in other tasks, so it is never left as whole. */
#include "search/fast_dfs.h"

#include "base/array.h"
#include "base/machine.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { NODES_PER_POLL = 4096 };

typedef enum mode { COUNTING, COUNTING_LEAVES, REPORTING, VISITING } mode;

bt_status bt_dfs_open(bt_dfs *dfs, const bt_problem *problem, bt_dfs_host host, bt_error *error)
{
    assert(host.visitor || !(host.random || host.sorts));
    host.nodes_per_poll = host.nodes_per_poll ? host.nodes_per_poll : NODES_PER_POLL;
    *dfs = (bt_dfs){.host = host};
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

static bt_choice choice_at(const bt_dfs *self, size_t level)
{
    assert(level < self->stack.depth);
    assert(self->stack.levels[level].next > self->stack.levels[level].first);
    return self->stack.choices.items[self->stack.levels[level].next - 1];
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

/* The stack is charged to the memory budget at each poll, but at once after a node with more
 * choices than the first of these, or when its visitor has grown by the second. */
enum { WIDE_NODE = 256, UNCHARGED_BYTES = 1 << 16 };

static size_t stack_bytes(const bt_dfs *self)
{
    return self->stack.choices.capacity * sizeof(bt_choice) +
           self->stack.capacity * sizeof(bt_level) +
           (self->host.visitor ? self->host.visitor->bytes : 0);
}

static bt_status charge_stack(bt_dfs *self, bt_error *error)
{
    size_t bytes = bt_max(stack_bytes(self), self->bytes);
    if (!bt_memory_budget_take(self->host.memory, bytes - self->bytes))
        return bt_fail_depth(error, self->stack.depth);
    self->bytes = bytes;
    return BT_OK;
}

/* BT_END if nothing below the node needs searching. */
BT_INLINE bt_status enter(bt_dfs *self, mode how, uint64_t *solutions, bt_error *error)
{
    if (how == VISITING)
        return self->host.visitor->methods->enter(self->host.visitor, self, error);
    bool solved = self->state.problem.solved(self->state.own);
    *solutions += solved; /* one at a time, so centuries short of wrapping */
    return how == REPORTING && solved ? self->host.found(self->host.context, 1, 0, error) : BT_OK;
}

/* --- The stack --- */

/* The rules could change any memory for all that the compiler knows. So the loop keeps a copy of
 * the top level's place, which can stay in registers, and writes it back before it is needed. */
typedef struct cursor {
    bt_level *top;
    size_t next, end;
    bt_choice choice; /* the one before `next`, once that has been made */
} cursor;

/* BT_END if the node has no choices. */
BT_INLINE bt_status push(bt_dfs *self, cursor *at, bt_error *error)
{
    bt_stack *stack = &self->stack;
    size_t first = stack->choices.length;
    BT_TRY(bt_state_choices(&self->state, &stack->choices, error));
    size_t end = stack->choices.length;
    if (end == first)
        return BT_END;
    if (end - first > WIDE_NODE)
        BT_TRY(charge_stack(self, error));
    BT_TRY(BT_RESERVE(stack->levels, stack->capacity, stack->depth + 1, error));
    *at = (cursor){&stack->levels[stack->depth++], first, end, 0};
    at->top->first = first;
    at->top->end = end;
    self->tries += end - first;
    return BT_OK;
}

BT_INLINE cursor resume(bt_dfs *self, bt_level *top)
{
    return (cursor){top, top->next, top->end, self->stack.choices.items[top->next - 1]};
}

static void shuffle(bt_dfs *self, const cursor *at)
{
    bt_choice *items = self->stack.choices.items;
    for (size_t i = at->next + 1; i < at->end; i++) {
        size_t other = at->next + bt_random_next(self->host.random) % (i - at->next + 1);
        bt_choice moved = items[i];
        items[i] = items[other];
        items[other] = moved;
    }
}

BT_INLINE void prepare_level(bt_dfs *self, const cursor *at)
{
    at->top->effort_before = self->effort;
    if (self->host.random)
        shuffle(self, at);
    if (self->host.sorts)
        bt_choices_sort(&(bt_choices){.items = self->stack.choices.items + at->next,
                                      .length = at->end - at->next});
}

/* Says whether the level was this task's alone. */
BT_INLINE bool pop(bt_dfs *self, cursor *at)
{
    assert(self->stack.depth > 0 && self->stack.shared <= self->stack.depth);
    bt_stack *stack = &self->stack;
    bt_level *top = &stack->levels[--stack->depth];
    stack->choices.length = top->first;
    if (stack->depth)
        *at = resume(self, top - 1);
    if (stack->depth >= stack->shared)
        return true;
    stack->shared = stack->depth;
    return false;
}

/* For the level that has just been popped. */
static bool is_worth_remembering(bt_dfs *self)
{
    uint64_t before = self->stack.levels[self->stack.depth].effort_before;
    const atomic_uint *least = self->host.least_effort;
    if (least && self->effort - before < atomic_load_explicit(least, memory_order_relaxed))
        return false;
    self->effort = before;
    return true;
}

/* BT_END on leaving the root. */
BT_INLINE bt_status leave(bt_dfs *self, mode how, const cursor *at, bool whole, bt_error *error)
{
    size_t depth = self->stack.depth;
    if (how == VISITING) {
        BT_TRY(self->host.visitor->methods->leave(self->host.visitor, self,
                                                  whole && is_worth_remembering(self), error));
        if (stack_bytes(self) > self->bytes + UNCHARGED_BYTES)
            BT_TRY(charge_stack(self, error));
    }
    if (!depth)
        return BT_END;
    if (how == VISITING || how == REPORTING)
        self->unchanged = bt_min(self->unchanged, depth - 1);
    bt_state_undo(&self->state, at->choice);
    return BT_OK;
}

/* Makes the next legal choice, popping as far as it must. BT_END when the stack is empty. */
BT_INLINE bt_status advance(bt_dfs *self, mode how, cursor *at, bt_error *error)
{
    for (;;) {
        while (at->next == at->end)
            BT_TRY(leave(self, how, at, pop(self, at), error));
        assert(at->next < at->end);
        bt_verdict verdict = {.legal = true};
        at->choice = self->stack.choices.items[at->next++];
        BT_TRY(bt_rules_status(
            self->state.problem.apply(self->state.own, at->choice, &verdict, error), error));
        if (verdict.legal) {
            at->top->next = at->next;
            return BT_OK;
        }
    }
}

BT_INLINE bool is_set(const atomic_bool *flag)
{
    return atomic_load_explicit(flag, memory_order_relaxed);
}

BT_INLINE bool is_due(const bt_dfs *self, mode how, uint64_t nodes)
{
    uint64_t mask = how == VISITING ? self->host.nodes_per_poll - 1 : NODES_PER_POLL - 1;
    bool due = ((nodes & mask) == 0) | (is_set(self->host.stop) + is_set(self->host.wanted));
    return __builtin_expect(due, 0) && self->stack.depth;
}

static bt_status poll(bt_dfs *self, bt_error *error)
{
    BT_TRY(charge_stack(self, error));
    return self->host.poll(self->host.context, error);
}

/* These stay in registers while a task runs. */
typedef struct tally {
    uint64_t solutions, nodes;
} tally;

/* Starts by entering the root if the stack is empty. Gives BT_END when it is done. */
BT_INLINE bt_status explore(bt_dfs *self, mode how, cursor at, tally *made, bt_error *error)
{
    if (self->stack.depth)
        BT_TRY(advance(self, how, &at, error));
    for (;;) {
        if (is_due(self, how, made->nodes + 1)) {
            self->nodes = made->nodes;
            BT_TRY(poll(self, error));
            at.end = at.top->end;
        }
        made->nodes++;
        bt_status status =
            how == COUNTING_LEAVES ? BT_OK : enter(self, how, &made->solutions, error);
        if (status == BT_OK)
            status = push(self, &at, error);
        if (how == VISITING)
            self->effort++;
        if (status == BT_OK && how == VISITING)
            prepare_level(self, &at);
        if (status == BT_END && how == COUNTING_LEAVES)
            enter(self, how, &made->solutions, error);
        if (status != BT_OK)
            BT_TRY(status == BT_END ? leave(self, how, &at, false, error) : status);
        BT_TRY(advance(self, how, &at, error));
    }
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
static bt_status load_level(bt_dfs *self, const bt_choice **at, cursor *place, bt_error *error)
{
    bt_stack *stack = &self->stack;
    size_t depth = stack->depth;
    if (self->host.keeps_base && !depth) {
        BT_TRY(bt_stack_start(stack, at, error));
    } else {
        uint64_t tries = self->tries;
        bt_status status = push(self, place, error);
        self->tries = tries;
        if (status == BT_END || (status == BT_OK && !bt_stack_narrow(stack, at)))
            return fail_replay(self, depth, error);
        BT_TRY(status);
    }
    bt_level *top = &stack->levels[depth];
    *place = (cursor){top, top->first, top->end, 0};
    return BT_OK;
}

/* Builds the stack that a task describes. */
static bt_status load(bt_dfs *self, const bt_task *task, cursor *place, bt_error *error)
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
        BT_TRY(load_level(self, &at, place, error));
        if (at == task->items + task->length)
            return BT_OK;
        assert(place->top);
        place->top->next = place->next + 1;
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

BT_INLINE bt_status dispatch_mode(bt_dfs *self, cursor at, tally *made, bt_error *error)
{
    if (self->host.visitor)
        return explore(self, VISITING, at, made, error);
    if (self->host.found)
        return explore(self, REPORTING, at, made, error);
    return self->state.problem.never_extends ? explore(self, COUNTING_LEAVES, at, made, error)
                                             : explore(self, COUNTING, at, made, error);
}

bt_status bt_dfs_run(bt_dfs *dfs, const bt_task *task, bt_count *total, bt_error *error)
{
    bt_dfs_visitor *visitor = dfs->host.visitor;
    tally made = {.nodes = dfs->nodes};
    cursor at = {0};
    assert(!dfs->stack.depth && !dfs->stack.shared && "the last task was finished");
    BT_TRY(load(dfs, task, &at, error));
    bt_status status = dispatch_mode(dfs, at, &made, error);
    dfs->nodes = made.nodes;
    if (status != BT_END)
        return status;
    return visitor ? visitor->methods->collect(visitor, total, error)
                   : bt_count_add_u64(total, made.solutions, error);
}
