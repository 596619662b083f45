/* The steps of a problem's search or of a game's recursion, in one form. */
#ifndef BT_VIEW_MODEL_STEPPER_H
#define BT_VIEW_MODEL_STEPPER_H

#include "view/view.h"

#include "run/progress.h"

typedef enum bt_step_kind {
    BT_STEP_START, /* before the first event */
    BT_STEP_PUSH,
    BT_STEP_SHIFT,
    BT_STEP_POP,
    BT_STEP_SOLUTION,
    BT_STEP_VALUE,
    BT_STEP_END,
} bt_step_kind;

typedef struct bt_step {
    bt_step_kind kind;
    size_t depth, filled;      /* as in bt_event */
    uint64_t tries, solutions; /* so far, this step included */
    bt_choice choice;          /* push and shift only */
    bt_verdict verdict;        /* push and shift only; a move is always legal */
    bt_choice former;          /* shift and pop only: what the level held before */
    int mover;                 /* games only: 1 or 2, after this step */
    bt_outcome outcome;        /* a game's value and end only */
    bool provisional;          /* as in bt_game_event */
    bool stopped;              /* end only: the limit on solutions came first */
} bt_step;

/* As in a trace. */
const char *bt_step_name(bt_step_kind kind);

static inline bool bt_step_is_try(const bt_step *at)
{
    return at->kind == BT_STEP_PUSH || at->kind == BT_STEP_SHIFT;
}

/* The levels on the stack after a step. */
static inline size_t bt_step_height(const bt_step *at)
{
    return at->depth - (at->kind == BT_STEP_POP);
}

/* A draw may rest on a repetition or on the limit of depth. A win or a loss never does. */
static inline bool bt_step_is_settled(const bt_step *at)
{
    return !at->provisional || at->outcome.value != BT_DRAW;
}

typedef struct bt_stepper {
    const bt_view *shown;
    bt_search *search;
    bt_recursion *recursion;
    bt_progress_tracker progress;
    bt_choice *stack;
    size_t stack_capacity;
    bt_step now;
} bt_stepper;

/* Close it even if it fails to open. */
bt_status bt_stepper_open(bt_stepper *self, const bt_view *shown, bt_error *error);
void bt_stepper_close(bt_stepper *self);

/* Replaces `now`. It keeps the run's budgets, and reports progress. */
bt_status bt_stepper_next(bt_stepper *self, bt_error *error);

/* Who is to move, 1 or 2, in a position that lies `depth` moves from the view's first. */
int bt_view_mover(const bt_game *game, const bt_word *position, size_t depth);

#endif
