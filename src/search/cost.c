/* Asks the rules for costs and bounds, checks them, and puts them into words. */
#include "search/cost.h"

#include <assert.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bt_status bt_state_cost(const bt_state *state, double *cost, bt_error *error)
{
    assert(state->problem.cost);
    *cost = 0;
    BT_TRY(bt_rules_status(state->problem.cost(state->own, cost, error), error));
    if (!isfinite(*cost))
        return bt_fail(error, BT_BAD_INPUT, "a cost must be finite, not %g", *cost);
    *cost = bt_cost_orient(&state->problem, *cost);
    return BT_OK;
}

bt_status bt_state_bound(const bt_state *state, double *bound, bt_error *error)
{
    double given = NAN;
    if (state->problem.bound)
        BT_TRY(bt_rules_status(state->problem.bound(state->own, &given, error), error));
    *bound = bt_bound_orient(state->problem.goal, given);
    return BT_OK;
}

bt_status bt_cost_check_limits(double least, double most, bt_error *error)
{
    return isnan(least) || isnan(most)
               ? bt_fail(error, BT_BAD_INPUT, "a limit on the cost must be a number")
               : BT_OK;
}

bt_status bt_cost_check_whole(const bt_problem *problem, double cost, bt_error *error)
{
    if (bt_cost_is_whole(cost))
        return BT_OK;
    return bt_fail(error, BT_BAD_INPUT,
                   "with subproblems this question needs whole costs within 2^53, since rounding "
                   "would decide ties, but a state costs %s; scale the costs to whole numbers",
                   bt_cost_format(bt_cost_orient(problem, cost)).text);
}

bt_status bt_cost_check_bound(const bt_problem *problem, double cost, double bound, size_t depth,
                              bt_error *error)
{
    if (!(bound - cost > 1e-12 * (1 + fabs(cost))))
        return BT_OK;
    return bt_fail(error, BT_BAD_INPUT,
                   "a solution at depth %zu costs %.15g, but a state above it has the bound %.15g; "
                   "a bound must not %s the cost of any solution below",
                   depth, bt_cost_orient(problem, cost), bt_cost_orient(problem, bound),
                   problem->goal == BT_GOAL_MAX ? "be under" : "exceed");
}

bt_status bt_cost_fail_cycle(const bt_problem *problem, const bt_choices *way, size_t start,
                             double gain, bt_error *error)
{
    assert(start < way->length && gain > 0);
    return bt_fail(error, BT_BAD_INPUT,
                   "there is no best solution: %s%s%s, the cycle '%s' returns to the same "
                   "subproblem and %s the cost by %.12g, and a solution lies beyond it",
                   start ? "after '" : "from the start",
                   bt_problem_spell(problem, way->items, start).text, start ? "'" : "",
                   bt_problem_spell(problem, way->items + start, way->length - start).text,
                   problem->goal == BT_GOAL_MAX ? "raises" : "lowers", gain);
}

bt_cost_text bt_cost_format(double cost)
{
    bt_cost_text made;
    bool whole = fabs(cost) < 1e16 && cost == (double)(int64_t)cost;
    snprintf(made.text, sizeof made.text, whole ? "%.0f" : "%.15g", cost + 0.0);
    if (strtod(made.text, NULL) != cost)
        snprintf(made.text, sizeof made.text, "%.17g", cost);
    return made;
}

bt_status bt_cost_parse(const char *text, double *cost, bt_error *error)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    char *end;
    if (!plain)
        return bt_fail_memory(error);
    *cost = strtod_l(text, &end, plain);
    freelocale(plain);
    if (!*text || *end || text[strspn(text, "0123456789.eE+-")] || !isfinite(*cost))
        *cost = NAN;
    return BT_OK;
}
