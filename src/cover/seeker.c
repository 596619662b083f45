/* A seeker's tasks, and its search by lists. */
#include "cover/seeker.h"

#include "base/array.h"

#include <stdlib.h>

enum {
    WORK_PER_POLL = 40000,
    NODE_WORK = 100,
    WORK_PER_DEATH = 20,
    RESTLESS_OPTIONS = 150,
    RESTLESS_WORK = 3000,
    MOST_COPIES = 4 << 20,
    BISECTED_CHILDREN = 2048, /* at least, and at least this part of the live options: */
    BISECTED_SHARE = 64,
};

bt_status bt_seeker_open(bt_seeker *seeker, const bt_cover_index *index, bt_seeker_host host,
                         bt_error *error)
{
    seeker->host = host;
    seeker->most_for_matrix = host.engine == BT_COVER_LISTS ? 0
                              : host.engine == BT_COVER_RESTLESS
                                  ? bt_min(index->options / 4 * 3, RESTLESS_OPTIONS)
                                  : BT_MATRIX_OPTIONS;
    BT_TRY(bt_cover_state_open(&seeker->state, index, error));
    seeker->state.modern &= host.engine != BT_COVER_PORTABLE;
    seeker->copy_bytes = bt_cover_copy_bytes(&seeker->state);
    if (index->options > seeker->most_for_matrix ||
        !bt_matrix_suits(index->options, seeker->state.needy))
        return BT_OK;
    bt_status status =
        bt_matrix_build(&seeker->matrix, &seeker->state, true, host.matrix_memory, error);
    return status == BT_END ? BT_OK : status;
}

void bt_seeker_close(bt_seeker *seeker)
{
    bt_recall_close(&seeker->recall);
    bt_cover_state_close(&seeker->state);
    bt_matrix_close(&seeker->matrix);
    free(seeker->list_levels);
    free(seeker->copies);
    free(seeker->unsorted);
    free(seeker->chosen.items);
    free(seeker->solution.items);
}

bool bt_seeker_check(bt_seeker *seeker, bt_status status)
{
    if (status != BT_OK && seeker->status == BT_OK) {
        seeker->status = status;
        seeker->bit_floor = seeker->list_floor = SIZE_MAX;
    }
    return seeker->status == BT_OK;
}

static bt_status poll(bt_seeker *self)
{
    size_t bytes = self->list_capacity * sizeof(bt_list_level) + bt_recall_bytes(&self->recall);
    if (bytes > self->bytes && !bt_memory_budget_take(self->host.memory, bytes - self->bytes))
        return bt_fail(self->error, BT_OUT_OF_MEMORY, "the memory budget ran out at depth %zu",
                       self->list_depth);
    self->bytes = bt_max(self->bytes, bytes);
    BT_TRY(bt_recall_settle(&self->recall, self->error));
    return self->host.poll(self->host.context, self->error);
}

void bt_seeker_poll(bt_seeker *seeker, size_t bit_depth)
{
    seeker->poll_at = seeker->recall.work +
                      (seeker->host.engine == BT_COVER_RESTLESS ? RESTLESS_WORK : WORK_PER_POLL);
    seeker->bit_depth = bit_depth;
    if (seeker->status == BT_OK)
        bt_seeker_check(seeker, poll(seeker));
}

/* --- Entering a node --- */

/* A subtree must be likely to repay the making of its matrix. */
static bool tries_matrix(bt_seeker *self, const bt_node_class *kind)
{
    const bt_cover_state *state = &self->state;
    size_t live = state->usable - state->trail_length;
    if (self->matrix.whole)
        return true;
    if (!live || live > self->most_for_matrix || !bt_matrix_suits(live, state->needy))
        return false;
    size_t cost = 2 * state->index->items + state->index->words + 60 * live;
    bool is_half = self->list_depth && self->list_levels[self->list_depth - 1].bisects;
    if (self->host.engine != BT_COVER_RESTLESS && !is_half && kind->work < (int64_t)cost)
        return false;
    self->recall.work += cost;
    bt_status status =
        bt_matrix_build(&self->matrix, state, false, self->host.matrix_memory, self->error);
    if (status == BT_END)
        self->most_for_matrix = live / 4 * 3;
    return status != BT_END && bt_seeker_check(self, status);
}

static bt_status look_up(bt_seeker *self, bt_node_class *kind)
{
    const bt_cover_state *state = &self->state;
    const bt_cover_index *index = state->index;
    BT_TRY(bt_key_begin(&self->recall, index->words + index->ranged_count, self->error));
    bt_key_put_words(&self->recall, 0, state->live, index->words);
    bt_key_end_words(&self->recall);
    for (const uint32_t *item = index->ranged; item < index->ranged + index->ranged_count; item++) {
        uint32_t live = bt_cover_live_count(state, *item);
        uint32_t room = index->cover->items[*item].most - state->used[*item];
        if (live)
            bt_key_put_item(&self->recall, *item, bt_cover_need(state, *item),
                            (uint32_t)bt_min(room, live));
    }
    return bt_recall_enter(&self->recall, kind, index->words + 4 * index->ranged_count,
                           self->error);
}

/* Copies are a help, and are done without when their room is used up. */
static void copy_state(bt_seeker *self, const bt_list_level *top)
{
    size_t end = top->copy + self->copy_bytes;
    if (end == top->copy || end > bt_min(MOST_COPIES, self->host.matrix_memory / 4) ||
        BT_RESERVE(self->copies, self->copies_capacity, end, NULL) != BT_OK)
        return;
    self->copies_length = end;
    bt_cover_copy(&self->state, self->copies + top->copy);
}

static bool is_worth_bisecting(const bt_seeker *self, size_t children)
{
    const bt_cover_state *state = &self->state;
    if (self->host.engine == BT_COVER_RESTLESS)
        return children > 2;
    return children >= BISECTED_CHILDREN && state->index->cover->shades.count &&
           children * BISECTED_SHARE >= state->usable - state->trail_length;
}

/* A level on the same item as the one under it goes on from where that one stands. */
static void push(bt_seeker *self, bt_list_level level)
{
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
        self->recall.work += WORK_PER_DEATH * (level.excluded - level.entered);
        copy_state(self, &level);
    } else if (self->list_depth && self->list_levels[self->list_depth - 1].item == level.item) {
        level.place = self->list_levels[self->list_depth - 1].place;
    }
    self->list_levels[self->list_depth++] = level;
}

/* Pushes a level, unless the node can be settled at once. */
static void enter(bt_seeker *self)
{
    bt_recall *recall = &self->recall;
    int32_t children;
    uint32_t item = bt_cover_pick(&self->state, &children);
    size_t trail = self->state.trail_length;
    bt_list_level level = {item, BT_NO_OPTION, children, self->copies_length,
                           0,    trail,        trail,    .work = recall->work};
    if (children <= 0)
        return;
    if (children > 1 && trail < self->state.usable)
        level.kind = &recall->classes[self->state.needs % BT_NODE_CLASSES];
    if (level.kind && tries_matrix(self, level.kind)) {
        bt_seeker_search_matrix(self);
        if (!self->matrix.whole)
            bt_node_class_note(level.kind, 4 * (recall->work - level.work));
        return;
    }
    level.remembered = level.kind && level.kind->credit > 0 && self->status == BT_OK;
    bt_status status = level.remembered ? look_up(self, level.kind) : BT_OK;
    if (status == BT_OK)
        status =
            BT_RESERVE(self->list_levels, self->list_capacity, self->list_depth + 1, self->error);
    if (status != BT_END && bt_seeker_check(self, status))
        push(self, level);
}

static void pop(bt_seeker *self)
{
    const bt_list_level *top = &self->list_levels[--self->list_depth];
    bool whole = self->list_depth >= self->list_floor;
    self->copies_length = top->copy;
    if (whole && top->item == BT_NO_ITEM)
        bt_seeker_found(self, 0);
    if (whole && top->kind)
        bt_node_class_note(top->kind, self->recall.work - top->work);
    if (top->remembered && self->status == BT_OK)
        bt_seeker_check(self, bt_recall_leave(&self->recall, whole, self->error));
}

/* Takes the top level's option back, and moves on to the next. False if there is none. Options come
 * back to life only when a level goes on, so a level that ends leaves that to one under it. */
static bool shift(bt_seeker *self, bt_list_level *top)
{
    bt_cover_state *state = &self->state;
    if (top->option != BT_NO_OPTION) {
        bt_cover_unchoose(state, top->option);
        if (self->list_depth <= self->list_floor || !top->children)
            return false;
        if (self->copies_length > top->copy && state->trail_length > top->excluded)
            bt_cover_revive_from(state, top->excluded, self->copies + top->copy);
        else
            bt_cover_revive(state, top->excluded);
        if (!top->covered && !bt_cover_exclude(state, top->option))
            return false;
    }
    if (top->covered) {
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
static bool shift_half(bt_seeker *self, bt_list_level *top, bool *alive)
{
    if (!top->children || (top->children == 1 && self->list_depth <= self->list_floor))
        return false;
    bt_cover_revive(&self->state, top->entered);
    *alive = bt_bisection_narrow(&top->halves, &self->state, !--top->children);
    top->excluded = self->state.trail_length;
    self->recall.work += WORK_PER_DEATH * (top->excluded - top->entered);
    return true;
}

static void search(bt_seeker *self)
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
        self->recall.work +=
            NODE_WORK + WORK_PER_DEATH * (self->state.trail_length - top->excluded);
        if (self->recall.work >= self->poll_at)
            bt_seeker_poll(self, 0);
        if (alive && self->status == BT_OK)
            enter(self);
    }
}

bt_status bt_seeker_run(bt_seeker *seeker, const bt_task *task, bt_count *total, bt_error *error)
{
    bt_cover_state *state = &seeker->state;
    size_t trail = state->trail_length;
    bool alive = true;
    seeker->task = task;
    seeker->error = error;
    seeker->list_floor = seeker->bit_floor = 0;
    seeker->chosen.length = 0;
    for (size_t i = 0; i < task->length; i++)
        if (task->items[i] > 0)
            BT_TRY(bt_choices_add(&seeker->chosen, task->items[i], error));
    for (size_t i = 0; i < task->length; i++)
        if (task->items[i] > 0)
            alive &= bt_cover_choose(state, (uint32_t)task->items[i] - 1, true);
        else if (bt_cover_is_live(state, (uint32_t)-task->items[i] - 1))
            alive &= bt_cover_exclude(state, (uint32_t)-task->items[i] - 1);
    if (alive)
        search(seeker);
    BT_TRY(seeker->status);
    bt_cover_revive(state, trail);
    for (size_t i = 0; i < seeker->chosen.length; i++)
        bt_cover_unchoose(state, (uint32_t)seeker->chosen.items[i] - 1);
    bt_seeker_poll(seeker, 0);
    BT_TRY(seeker->status);
    BT_TRY(bt_count_add(total, seeker->recall.pending->solutions, error));
    bt_count_set(seeker->recall.pending->solutions, 0);
    return BT_OK;
}
