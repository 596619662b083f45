/* Knuth's Algorithm X with colours and multiplicities, over an explicit stack. It branches on the
 * item that gives the fewest children, and undoes its steps from a trail. A task that succeeds
 * leaves the state as it found it. */
#include "cover/list_search.h"

#include "base/array.h"
#include "cover/bitset_search.h"
#include "cover/search_path.h"

#include <assert.h>

enum {
    NODE_WORK = 100,
    WORK_PER_REMOVAL = 20,
    MOST_COPIES = 4 << 20,
    BISECTED_CHILDREN = 2048, /* at least, and at least this part of the live options: */
    BISECTED_SHARE = 64,
};

/* --- Entering a node --- */

/* A subtree must be likely to repay the making of its matrix. */
static bool tries_matrix(bt_cover_worker *self, const bt_node_class *kind)
{
    const bt_cover_state *state = &self->state;
    size_t live = state->usable - state->trail_length;
    if (self->matrix.whole)
        return true;
    if (!live || live > self->most_for_matrix || !bt_matrix_suits(live, state->uncovered))
        return false;
    size_t cost = 2 * state->index->items + state->index->words + 60 * live;
    bool is_half = self->list_depth && self->list_levels[self->list_depth - 1].bisects;
    if (self->host.engine != BT_COVER_STRESS_TEST && !is_half && kind->work < (int64_t)cost)
        return false;
    self->memo_policy.work += cost;
    bool fits;
    if (!bt_cover_worker_check(self, bt_matrix_build(&self->matrix, state, false,
                                                     self->host.matrix_memory, &fits, self->error)))
        return false;
    if (!fits)
        self->most_for_matrix = live / 4 * 3;
    return fits;
}

static bt_status look_up(bt_cover_worker *self, bt_node_class *kind, bool *hit)
{
    const bt_cover_state *state = &self->state;
    const bt_cover_index *index = state->index;
    BT_TRY(bt_cover_key_begin(&self->memo_policy, index->words + index->ranged_count, self->error));
    bt_cover_key_put_words(&self->memo_policy, 0, state->live, index->words);
    bt_cover_key_end_words(&self->memo_policy);
    for (const uint32_t *item = index->ranged; item < index->ranged + index->ranged_count; item++) {
        uint32_t live = bt_cover_live_count(state, *item);
        uint32_t room = index->cover->items[*item].most - state->used[*item];
        if (live)
            bt_cover_key_put_item(&self->memo_policy, *item, bt_cover_need(state, *item),
                                  (uint32_t)bt_min(room, live));
    }
    return bt_memo_policy_enter(&self->memo_policy, kind, index->words + 4 * index->ranged_count,
                                hit, self->error);
}

/* Copies are a help, and are done without when their room is used up. */
static void copy_state(bt_cover_worker *self, const bt_list_level *top)
{
    size_t end = top->copy + self->copy_bytes;
    if (end == top->copy || end > bt_min(MOST_COPIES, self->host.matrix_memory / 4) ||
        BT_RESERVE(self->copies, self->copies_capacity, end, NULL) != BT_OK)
        return;
    self->copies_length = end;
    bt_cover_copy(&self->state, self->copies + top->copy);
}

static bool is_worth_bisecting(const bt_cover_worker *self, size_t children)
{
    const bt_cover_state *state = &self->state;
    if (self->host.engine == BT_COVER_STRESS_TEST)
        return children > 2;
    return children >= BISECTED_CHILDREN && state->index->cover->item_colour_count &&
           children * BISECTED_SHARE >= state->usable - state->trail_length;
}

/* A level on the same item as the one under it goes on from where that one stands. */
static void push(bt_cover_worker *self, bt_list_level level)
{
    assert(self->list_depth < self->list_capacity && level.children > 0);
    bt_cover_state *state = &self->state;
    level.covered = level.item != BT_NO_ITEM && level.children > 1 &&
                    state->index->cover->items[level.item].most == state->used[level.item] + 1;
    level.bisects = level.covered && is_worth_bisecting(self, (size_t)level.children) &&
                    bt_bisection_find(state, level.item, &level.halves);
    if (level.bisects) {
        level.covered = false;
        level.children = 2;
    } else if (level.covered) {
        bt_cover_cover(state, level.item);
        level.place = level.entered;
        level.excluded = state->trail_length;
        self->memo_policy.work += WORK_PER_REMOVAL * (level.excluded - level.entered);
        copy_state(self, &level);
    } else if (self->list_depth && self->list_levels[self->list_depth - 1].item == level.item) {
        level.place = self->list_levels[self->list_depth - 1].place;
    }
    self->list_levels[self->list_depth++] = level;
}

/* Pushes a level, unless the node can be settled at once. */
static void enter(bt_cover_worker *self)
{
    bt_memo_policy *memo_policy = &self->memo_policy;
    int32_t children;
    uint32_t item = bt_cover_pick(&self->state, &children);
    size_t trail = self->state.trail_length;
    bt_list_level level = {.item = item,
                           .option = BT_NO_OPTION,
                           .children = children,
                           .copy = self->copies_length,
                           .place = 0,
                           .entered = trail,
                           .excluded = trail,
                           .work = memo_policy->work};
    if (children <= 0)
        return;
    if (children > 1 && trail < self->state.usable)
        level.kind = &memo_policy->classes[self->state.needs % BT_NODE_CLASSES];
    if (level.kind && tries_matrix(self, level.kind)) {
        bt_cover_worker_search_matrix(self);
        if (!self->matrix.whole)
            bt_node_class_note(level.kind, 4 * (memo_policy->work - level.work));
        return;
    }
    level.remembered = level.kind && level.kind->credit > 0 && self->status == BT_OK;
    bool hit = false;
    bt_status status = level.remembered ? look_up(self, level.kind, &hit) : BT_OK;
    if (status == BT_OK && !hit)
        status =
            BT_RESERVE(self->list_levels, self->list_capacity, self->list_depth + 1, self->error);
    if (bt_cover_worker_check(self, status) && !hit)
        push(self, level);
}

static void pop(bt_cover_worker *self)
{
    assert(self->list_depth > 0);
    const bt_list_level *top = &self->list_levels[--self->list_depth];
    bool whole = self->list_depth >= self->list_floor;
    self->copies_length = top->copy;
    if (whole && top->item == BT_NO_ITEM)
        bt_cover_worker_found(self, 0);
    if (whole && top->kind)
        bt_node_class_note(top->kind, self->memo_policy.work - top->work);
    if (top->remembered && self->status == BT_OK)
        bt_cover_worker_check(self, bt_memo_policy_leave(&self->memo_policy, whole, self->error));
}

/* Takes the top level's option back, and moves on to the next. False if there is none. Options are
 * restored only when a level goes on, so a level that ends leaves that to one under it. */
static bool shift(bt_cover_worker *self, bt_list_level *top)
{
    bt_cover_state *state = &self->state;
    if (top->option != BT_NO_OPTION) {
        bt_cover_unchoose(state, top->option);
        if (self->list_depth <= self->list_floor || !top->children)
            return false;
        if (self->copies_length > top->copy && state->trail_length > top->excluded)
            bt_cover_restore_from(state, top->excluded, self->copies + top->copy);
        else
            bt_cover_restore(state, top->excluded);
        if (!top->covered && !bt_cover_exclude(state, top->option))
            return false;
    }
    if (top->covered) {
        assert(top->place < top->excluded && top->excluded <= state->trail_length);
        top->option = state->trail[top->place++];
        top->children--;
        return true;
    }
    top->excluded = state->trail_length;
    top->option = bt_cover_next_option(state, top->item, &top->place);
    if (top->option != BT_NO_OPTION && --top->children)
        copy_state(self, top);
    return top->option != BT_NO_OPTION;
}

/* The same for a level that bisects. `*alive` is false if the half is a dead end. */
static bool shift_half(bt_cover_worker *self, bt_list_level *top, bool *alive)
{
    assert(top->children <= 2 && top->option == BT_NO_OPTION);
    if (!top->children || (top->children == 1 && self->list_depth <= self->list_floor))
        return false;
    bt_cover_restore(&self->state, top->entered);
    *alive = bt_bisection_narrow(&top->halves, &self->state, !--top->children);
    top->excluded = self->state.trail_length;
    self->memo_policy.work += WORK_PER_REMOVAL * (top->excluded - top->entered);
    return true;
}

static void search(bt_cover_worker *self)
{
    for (enter(self); self->list_depth && self->status == BT_OK;) {
        bt_list_level *top = &self->list_levels[self->list_depth - 1];
        bool alive = true;
        if (!(top->bisects ? shift_half(self, top, &alive) : shift(self, top))) {
            pop(self);
            continue;
        }
        if (!top->bisects)
            alive = bt_cover_choose(&self->state, top->option, false);
        self->tries++;
        self->memo_policy.work +=
            NODE_WORK + WORK_PER_REMOVAL * (self->state.trail_length - top->excluded);
        if (self->memo_policy.work >= self->poll_at)
            bt_cover_worker_poll(self, 0);
        if (alive && self->status == BT_OK)
            enter(self);
    }
}

bt_status bt_cover_worker_run(bt_cover_worker *worker, const bt_task *task, bt_count *total,
                              bt_error *error)
{
    assert(worker->status == BT_OK);
    bt_cover_state *state = &worker->state;
    size_t trail = state->trail_length;
    bool alive = true;
    worker->task = task;
    worker->error = error;
    worker->list_floor = worker->bit_floor = 0;
    worker->chosen.length = 0;
    for (size_t i = 0; i < task->length; i++)
        if (task->items[i] > 0)
            BT_TRY(bt_choices_add(&worker->chosen, task->items[i], error));
    for (size_t i = 0; i < task->length; i++)
        if (task->items[i] > 0)
            alive &= bt_cover_choose(state, (uint32_t)task->items[i] - 1, true);
        else if (bt_cover_is_live(state, (uint32_t)-task->items[i] - 1))
            alive &= bt_cover_exclude(state, (uint32_t)-task->items[i] - 1);
    if (alive)
        search(worker);
    BT_TRY(worker->status);
    assert(!worker->list_depth && !worker->copies_length);
    assert(!worker->memo_policy.depth && !worker->memo_policy.keys_length);
    bt_cover_restore(state, trail);
    for (size_t i = 0; i < worker->chosen.length; i++)
        bt_cover_unchoose(state, (uint32_t)worker->chosen.items[i] - 1);
    bt_cover_worker_poll(worker, 0);
    BT_TRY(worker->status);
    BT_TRY(bt_count_add(total, worker->memo_policy.pending->solutions, error));
    bt_count_set(worker->memo_policy.pending->solutions, 0);
    return BT_OK;
}
