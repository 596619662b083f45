/* Starts and finishes one thread's state of a problem. Only a state that has started is
 * finished. */
#include "search/state.h"

bt_status bt_state_open(bt_state *state, const bt_problem *problem, bt_error *error)
{
    *state = (bt_state){.problem = *problem};
    BT_TRY(bt_problem_check(problem, error));
    BT_TRY(bt_rules_status(problem->start(problem->rules, &state->own, error), error));
    state->started = true;
    return BT_OK;
}

void bt_state_close(bt_state *state)
{
    if (state->started)
        state->problem.finish(state->own);
}
