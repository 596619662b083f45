/* The checks on a problem and its rules that every search shares. */
#ifndef BT_SEARCH_PROBLEM_H
#define BT_SEARCH_PROBLEM_H

#include <backtrack/search.h>

void bt_choices_sort(bt_choices *choices);

/* Whether it has the functions that it needs. */
bt_status bt_problem_check(const bt_problem *problem, bt_error *error);

static inline bt_status bt_problem_fault(const bt_problem *problem, bt_error *error)
{
    return problem->fault ? problem->fault(problem->rules, error) : BT_OK;
}

/* For rules that have answered one question in two ways. */
bt_status bt_problem_fail_replay(const bt_problem *problem, size_t depth, bt_error *error);

#endif
