/* Checks a problem's definition, grows and sorts lists of choices, and words the error for rules
 * that do not repeat themselves. */
#include "search/problem.h"

#include "base/array.h"
#include "base/reserved.h"

#include <stdlib.h>

bt_status bt_choices_grow(bt_choices *choices, bt_error *error)
{
    return BT_RESERVE(choices->items, choices->capacity, choices->length + 1, error);
}

static int compare_choices(const void *a, const void *b)
{
    return (*(const bt_choice *)a > *(const bt_choice *)b) -
           (*(const bt_choice *)a < *(const bt_choice *)b);
}

void bt_choices_sort(bt_choices *choices)
{
    for (size_t i = 1; i < choices->length; i++)
        if (choices->items[i - 1] > choices->items[i]) {
            qsort(choices->items, choices->length, sizeof *choices->items, compare_choices);
            return;
        }
}

bt_status bt_problem_check(const bt_problem *problem, bt_error *error)
{
    BT_TRY(BT_CHECK_RESERVED(bt_problem, problem, error));
    BT_TRY(BT_CHECK_RESERVED(bt_problem_words, &problem->text, error));
    if (problem->start && problem->finish && problem->choices && problem->apply && problem->undo &&
        problem->solved)
        return BT_OK;
    return bt_fail(error, BT_BAD_INPUT,
                   "a problem needs start, finish, choices, apply, undo and solved");
}

bt_status bt_problem_fail_replay(const bt_problem *problem, size_t depth, bt_error *error)
{
    BT_TRY(bt_problem_fault(problem, error));
    return bt_fail(error, BT_BAD_INPUT,
                   "the same choices led to a different state at depth %zu when they were made "
                   "again; choices and apply must depend on the state alone, and undo must restore "
                   "it exactly",
                   depth);
}
