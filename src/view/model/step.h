/* One step of a problem's search or of a game's recursion. */
#ifndef BT_VIEW_MODEL_STEP_H
#define BT_VIEW_MODEL_STEP_H

#include <backtrack/search.h>
#include <backtrack/solver.h>

typedef enum bt_step_kind {
    BT_STEP_START, /* before the first event */
    BT_STEP_PUSH,
    BT_STEP_SHIFT,
    BT_STEP_POP,
    BT_STEP_SOLUTION,
    BT_STEP_PRUNE,  /* a bound shows that nothing under the state is wanted */
    BT_STEP_RECALL, /* the state's subproblem has been searched before */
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
    int32_t margin;            /* likewise */
    bool provisional;          /* as in bt_game_event */
    bool stopped;              /* end only: the limit on solutions came first */
    bool at_limit; /* of depth: a game's value is the solver's; a problem's end has met it */
    bool recalled; /* a game's value only: it was known from before */

    /* These are in the rules' terms, and NAN where there is none. */
    double cost;  /* of a state that is entered, or of a solution; of a recall, the best under it */
    double bound; /* of a state that is entered or pruned */
    double best;  /* so far, this step included */
    bool improves;               /* a solution or a recall: it is the new best */
    uint64_t recalled_solutions; /* a recall only; UINT64_MAX stands for more */
    const char *total;           /* a problem's end only: all of them, recalled or not, in digits */
} bt_step;

/* As in a trace. */
static inline const char *bt_step_name(bt_step_kind kind)
{
    static const char *const NAMES[] = {"start", "push",   "shift", "pop", "solution",
                                        "prune", "recall", "value", "end"};
    return NAMES[kind];
}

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

#endif
