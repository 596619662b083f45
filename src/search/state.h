/* One thread's state of a problem. */
#ifndef BT_SEARCH_STATE_H
#define BT_SEARCH_STATE_H

#include "base/array.h"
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

static inline bt_status bt_state_apply(bt_state *state, bt_choice choice, bt_verdict *verdict,
                                       bt_error *error)
{
    assert(state->started);
    *verdict = (bt_verdict){.legal = true};
    return state->problem.apply(state->own, choice, verdict, error);
}

static inline void bt_state_undo(bt_state *state, bt_choice choice)
{
    state->problem.undo(state->own, choice);
}

#endif
