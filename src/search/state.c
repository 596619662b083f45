/*
 * Starts and finishes one thread's state of a problem, and makes known choices
 * in it. Only a state that has started is finished.
 */
#include "search/state.h"

bt_status bt_state_open(bt_state *state, const bt_problem *problem, bt_error *error)
{
    *state = (bt_state){.problem = *problem};
    BT_TRY(bt_problem_validate(problem, error));
    BT_TRY(bt_rules_status(problem->start(problem->rules, &state->own, error), error));
    state->started = true;
    return BT_OK;
}

void bt_state_close(bt_state *state)
{
    if (state->started)
        state->problem.finish(state->own);
}

bt_status bt_state_replay(bt_state *state, bt_choice choice, size_t depth, bt_choices *scratch,
                          bt_error *error)
{
    bt_verdict verdict = {0};
    size_t at = 0;
    assert(!scratch->length);
    BT_TRY(bt_state_choices(state, scratch, error));
    while (at < scratch->length && scratch->items[at] != choice)
        at++;
    bool offered = at < scratch->length;
    scratch->length = 0;
    if (offered)
        BT_TRY(bt_state_apply(state, choice, &verdict, error));
    if (verdict.legal)
        return BT_OK;
    if (!state->problem.subproblem)
        return bt_problem_fail_replay(&state->problem, depth, error);
    return bt_problem_fail_subproblem(
        &state->problem, "one state of a subproblem has a choice that another of it lacks", error);
}
