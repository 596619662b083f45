/*
 * Costs and bounds as the searches see them. Every search minimises, so under
 * the goal BT_GOAL_MAX they are negated on the way in and on the way out.
 */
#ifndef BT_SEARCH_COST_H
#define BT_SEARCH_COST_H

#include "search/state.h"

#include <math.h>

/* Up to here a double holds every integer. */
#define BT_COST_EXACT_MAX 0x1p53

/* The costs that are wanted, with both ends. */
typedef struct bt_cost_window {
    double floor, ceiling;
} bt_cost_window;

#define BT_ANY_COST ((bt_cost_window){.floor = -INFINITY, .ceiling = INFINITY})

static inline bool bt_cost_window_is_open(bt_cost_window window)
{
    return window.floor == -INFINITY && window.ceiling == INFINITY;
}

static inline bool bt_cost_window_has(bt_cost_window window, double cost)
{
    return window.floor <= cost && cost <= window.ceiling;
}

/* The further costs that are wanted, after this much. */
static inline bt_cost_window bt_cost_window_after(bt_cost_window window, double cost)
{
    return (bt_cost_window){.floor = window.floor - cost, .ceiling = window.ceiling - cost};
}

static inline double bt_cost_min(double a, double b)
{
    return b < a ? b : a;
}

static inline double bt_cost_max(double a, double b)
{
    return b > a ? b : a;
}

/* From the rules' terms to those of a search, or back. */
static inline double bt_cost_orient(const bt_problem *problem, double cost)
{
    return problem->goal == BT_GOAL_MAX ? 0 - cost : cost;
}

/* A bound that is no number says nothing. */
static inline double bt_bound_orient(bt_goal goal, double bound)
{
    return isnan(bound) ? -INFINITY : goal == BT_GOAL_MAX ? 0 - bound : bound;
}

static inline bool bt_cost_is_whole(double cost)
{
    return fabs(cost) <= BT_COST_EXACT_MAX && cost == (double)(int64_t)cost;
}

/* Sums of fractions may differ in their last bits. */
static inline bool bt_bound_exceeds(double bound, double cost)
{
    return bound > cost && ((bt_cost_is_whole(bound) && bt_cost_is_whole(cost)) ||
                            !(bound - cost <= 1e-12 * (1 + fabs(cost))));
}

/* Whether a further cost that was found as a difference at the cost so far `measured_at` is too
 * coarse for use among costs of this size. A large cost may be whole only because it was rounded.
 */
static inline bool bt_cost_is_too_coarse(double measured_at, double size)
{
    return fabs(measured_at) > 64 * fabs(size) &&
           (fabs(measured_at) > 0x1p32 || !bt_cost_is_whole(measured_at));
}

/* A search that only speculates expands no state whose bound is over this, where `proved` bounds
 * the best cost. Costs that multiply would soon overflow, in states that no answer needs. */
static inline double bt_bound_speculation_limit(double proved)
{
    return bt_cost_max(0x1p40, isfinite(proved) ? 1024 * fabs(proved) : 0);
}

bt_status bt_state_cost(const bt_state *state, double *cost, bt_error *error);
/* A solution's cost in the rules' own terms, or 0 if they have no costs. */
static inline bt_status bt_state_own_cost(const bt_state *state, double *cost, bt_error *error)
{
    *cost = 0;
    if (!state->problem.cost)
        return BT_OK;
    BT_TRY(bt_state_cost(state, cost, error));
    *cost = bt_cost_orient(&state->problem, *cost);
    return BT_OK;
}

/* Minus infinity where the rules have no bound. */
bt_status bt_state_bound(const bt_state *state, double *bound, bt_error *error);

bt_status bt_cost_check_limits(double least, double most, bt_error *error);

/* For the questions that rounding would decide. */
bt_status bt_cost_check_whole(const bt_problem *problem, double cost, bt_error *error);

/* A wrong bound could cut off the best solution, so one that is caught out is an error. `bound` is
 * that of a state above the solution. */
bt_status bt_cost_check_bound(const bt_problem *problem, double cost, double bound, size_t depth,
                              bt_error *error);

/* The choices of `way` from `start` on are a cycle that gains this much. */
bt_status bt_cost_fail_cycle(const bt_problem *problem, const bt_choices *way, size_t start,
                             double gain, bt_error *error);

/* Reads a plain decimal, in any locale. `*cost` is NAN if the text is anything else. */
bt_status bt_cost_parse(const char *text, double *cost, bt_error *error);

/* The fewest digits that read back as the same number. */
typedef struct bt_cost_text {
    char text[32];
} bt_cost_text;
bt_cost_text bt_cost_format(double cost);

#endif
