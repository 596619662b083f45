/* The steps of a problem's search or of a game's recursion, in one form. */
#ifndef BT_VIEW_MODEL_STEPPER_H
#define BT_VIEW_MODEL_STEPPER_H

#include "view/view.h"

#include "run/progress.h"

typedef enum step_kind {
    STEP_START, /* before the first event */
    STEP_PUSH,
    STEP_SHIFT,
    STEP_POP,
    STEP_SOLUTION,
    STEP_VALUE,
    STEP_END,
} step_kind;

typedef struct step {
    step_kind kind;
    size_t depth, filled;      /* as in bt_event */
    uint64_t tries, solutions; /* so far, this step included */
    bt_choice choice;          /* push and shift only */
    bt_verdict verdict;        /* push and shift only; a move is always legal */
    bt_choice former;          /* shift and pop only: what the level held before */
    int mover;                 /* games only: 1 or 2, after this step */
    bt_outcome outcome;        /* a game's value and end only */
    bool provisional;          /* as in bt_game_event */
    bool stopped;              /* end only: the limit on solutions came first */
} step;

/* As in a trace. */
const char *step_name(step_kind kind);

static inline bool step_is_try(const step *at)
{
    return at->kind == STEP_PUSH || at->kind == STEP_SHIFT;
}

/* The levels on the stack after a step. */
static inline size_t step_height(const step *at)
{
    return at->depth - (at->kind == STEP_POP);
}

/* A draw may rest on a repetition or on the limit of depth. A win or a loss never does. */
static inline bool step_is_settled(const step *at)
{
    return !at->provisional || at->outcome.value != BT_DRAW;
}

typedef struct stepper {
    const view *shown;
    bt_search *search;
    bt_recursion *recursion;
    bt_progress_tracker progress;
    bt_choice *stack;
    size_t stack_capacity;
    step now;
} stepper;

/* Close it even if it fails to open. */
bt_status stepper_open(stepper *self, const view *shown, bt_error *error);
void stepper_close(stepper *self);

/* Replaces `now`. It keeps the run's budgets, and reports progress. */
bt_status stepper_next(stepper *self, bt_error *error);

/* Who is to move, 1 or 2, in a position that lies `depth` moves from the view's first. */
int game_mover(const bt_game *game, const bt_word *position, size_t depth);

#endif
