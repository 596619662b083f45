/* The checks on a problem and its rules that every search shares. */
#ifndef BT_SEARCH_PROBLEM_H
#define BT_SEARCH_PROBLEM_H

#include <backtrack/search.h>

void bt_choices_sort(bt_choices *choices);

/* Whether it has the functions that it needs. */
bt_status bt_problem_validate(const bt_problem *problem, bt_error *error);

static inline bt_status bt_problem_fault(const bt_problem *problem, bt_error *error)
{
    return problem->fault ? problem->fault(problem->rules, error) : BT_OK;
}

/* For rules that have answered one question in two ways. */
bt_status bt_problem_fail_replay(const bt_problem *problem, size_t depth, bt_error *error);

/* For two states that have the same subproblem and should not. */
bt_status bt_problem_fail_subproblem(const bt_problem *problem, const char *evidence,
                                     bt_error *error);

/* The first choices of a list, for a message. */
typedef struct bt_choices_text {
    char text[256];
} bt_choices_text;
bt_choices_text bt_problem_spell(const bt_problem *problem, const bt_choice *choices,
                                 size_t length);

#endif
