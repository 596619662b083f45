/*
 * The stack of a search that branches two ways on one option: it takes it or
 * excludes it, and later does the other. Unlike the search of worker.h, it may
 * try the options of an item in any order, and turn to another item after
 * each. Restarts and branch and bound both use it.
 *
 * It chooses items by dom/wdeg. Its tasks are those of worker.h.
 */
#ifndef BT_COVER_DECISIONS_H
#define BT_COVER_DECISIONS_H

#include "cover/state.h"
#include "search/failure_weights.h"
#include "search/stack.h"

typedef struct bt_decision {
    uint32_t option;
    bool taken, has_other;
    size_t trail_length; /* before it */
    double cost;         /* of the options taken, up to and with this decision */
} bt_decision;

typedef struct bt_decisions {
    bt_cover_state state;
    bt_decision *levels;
    size_t depth, capacity;
    uint64_t nodes, work; /* the second in about nanoseconds */
    bt_failure_weights weights;
    uint32_t *failed; /* the items that have ever failed */
    bool *has_failed;
    size_t failed_count;
} bt_decisions;

/* Close it even if it fails to open. */
bt_status bt_decisions_open(bt_decisions *self, const bt_cover_index *index, bt_error *error);
void bt_decisions_close(bt_decisions *self);
/* The most that one takes. */
size_t bt_decisions_bytes(const bt_cover_index *index);

static inline double bt_decisions_cost(const bt_decisions *self)
{
    return self->depth ? self->levels[self->depth - 1].cost : 0;
}

/* Takes or excludes a live option. */
bt_status bt_decisions_push(bt_decisions *self, uint32_t option, bool taken, bool has_other,
                            bt_error *error);
/* Undoes the decisions past that depth. */
void bt_decisions_cut(bt_decisions *self, size_t depth);
/* Moves to the other branch of the deepest decision that has one. False if there is none. */
bool bt_decisions_backtrack(bt_decisions *self);

/* Takes the forced options. At a dead end, it notes the item that has failed and clears `alive`.
 * Otherwise `item` gets the one with the fewest children, or BT_NO_ITEM if none is uncovered. */
bt_status bt_decisions_propagate(bt_decisions *self, uint32_t *item, bool *alive, bt_error *error);
/* Lower is better to branch on. For an uncovered item. */
static inline float bt_decisions_score(const bt_decisions *self, uint32_t item)
{
    float children = (float)self->state.scores[item];
    return children * children / self->weights.of[item];
}
/* The item with the best score, given that with the fewest children. */
uint32_t bt_decisions_pick(bt_decisions *self, uint32_t fewest);

/* Makes the decisions of a task, from depth 0. */
bt_status bt_decisions_replay(bt_decisions *self, const bt_task *task, bt_error *error);
/* Gives away the shallowest other branch. The task stays empty if there is none. */
bt_status bt_decisions_split(bt_decisions *self, bt_task *task, bt_error *error);
/* The options that are taken, numbered from 1 and ascending. */
bt_status bt_decisions_solution(const bt_decisions *self, bt_choices *options, bt_error *error);

#endif
