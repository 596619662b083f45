/* One thread's state of a problem. */
#ifndef BT_SEARCH_STATE_H
#define BT_SEARCH_STATE_H

#include "base/array.h"
#include "base/fail.h"
#include "base/machine.h"
#include "search/problem.h"

#include <assert.h>

typedef struct bt_state {
    bt_problem problem;
    void *own; /* what the rules' functions take */
    bool started;
} bt_state;

/* Close it even if it fails to open. */
bt_status bt_state_open(bt_state *state, const bt_problem *problem, bt_error *error);
void bt_state_close(bt_state *state);

/* Every status from the rules goes through this. To a search BT_END means that a subtree is
 * finished, so from the rules it would make a partial count look final. */
BT_INLINE bt_status bt_rules_status(bt_status status, bt_error *error)
{
    if (__builtin_expect(status == BT_OK, 1) || status != BT_END)
        return status;
    bt_fail(error, BT_BAD_INPUT,
            "a function of the rules returned BT_END; return BT_OK or a failure");
    return BT_BAD_INPUT;
}

static inline bt_status bt_state_choices(bt_state *state, bt_choices *choices, bt_error *error)
{
    return bt_rules_status(state->problem.choices(state->own, choices, error), error);
}

static inline bt_status bt_state_key(const bt_state *state, bt_key *key, bt_error *error)
{
    return bt_rules_status(state->problem.key(state->own, key, error), error);
}

static inline bt_status bt_state_subproblem(const bt_state *state, bt_key *key, bt_error *error)
{
    *key = (bt_key){0};
    BT_TRY(bt_rules_status(state->problem.subproblem(state->own, key, error), error));
    if (key->bytes)
        return BT_OK;
    bt_fail(error, BT_BAD_INPUT, "every state must have a subproblem");
    return BT_BAD_INPUT;
}

static inline bool bt_state_solved(const bt_state *state)
{
    return state->problem.solved(state->own);
}

static inline bt_status bt_state_apply(bt_state *state, bt_choice choice, bt_verdict *verdict,
                                       bt_error *error)
{
    assert(state->started);
    *verdict = (bt_verdict){.legal = true};
    return bt_rules_status(state->problem.apply(state->own, choice, verdict, error), error);
}

static inline void bt_state_undo(bt_state *state, bt_choice choice)
{
    state->problem.undo(state->own, choice);
}

/* Makes a choice that is known to be legal at this depth. Rules may count on being asked for their
 * choices first, so it asks, into `scratch`, which it finds and leaves empty. */
bt_status bt_state_replay(bt_state *state, bt_choice choice, size_t depth, bt_choices *scratch,
                          bt_error *error);

#endif
