/*
 * Checks a problem's definition, grows, sorts and spells lists of choices, and
 * words the errors for rules that contradict themselves.
 */
#include "search/problem.h"

#include "base/array.h"
#include "base/character.h"
#include "base/reserved.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

bt_status bt_problem_validate(const bt_problem *problem, bt_error *error)
{
    BT_TRY(BT_CHECK_RESERVED_PAST(5, bt_problem, problem, error));
    BT_TRY(BT_CHECK_RESERVED(bt_problem_words, &problem->text, error));
    if (problem->goal != BT_GOAL_MIN && problem->goal != BT_GOAL_MAX)
        return bt_fail(error, BT_BAD_INPUT, "a problem's goal must be BT_GOAL_MIN or BT_GOAL_MAX");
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

bt_choices_text bt_problem_spell(const bt_problem *problem, const bt_choice *choices, size_t length)
{
    bt_choices_text made = {""};
    size_t room = sizeof made.text - sizeof " ...";
    for (size_t i = 0, used = 0; i < length; i++) {
        char own[BT_TEXT_SIZE], digits[24];
        const char *name =
            problem->text.name ? problem->text.name(problem->rules, choices[i], own) : NULL;
        snprintf(digits, sizeof digits, "%" PRId64, choices[i]);
        bt_excerpt word = bt_text_quote(name ? name : digits);
        bool fits = used + 1 + strlen(word.text) <= room;
        used += (size_t)sprintf(made.text + used, "%s%s", i ? " " : "", fits ? word.text : "...");
        if (!fits)
            break;
    }
    return made;
}

bt_status bt_problem_fail_subproblem(const bt_problem *problem, const char *evidence,
                                     bt_error *error)
{
    BT_TRY(bt_problem_fault(problem, error));
    bt_fail(error, BT_BAD_INPUT,
            "%s; a subproblem must hold all that decides the further choices and costs, and a "
            "field 'subproblem' that means something else must be renamed",
            evidence);
    return BT_BAD_INPUT;
}
