/*
 * The steps of a problem's search: plain backtracking, with branch and bound
 * if the rules have bounds, and with a memo if the view asks for one.
 */
#ifndef BT_VIEW_MODEL_PROBLEM_STEPS_H
#define BT_VIEW_MODEL_PROBLEM_STEPS_H

#include "view/model/step.h"
#include "view/view.h"

typedef struct bt_problem_steps bt_problem_steps;

/* Gives `first` the cost and the bound of the start. Free them even after a failure. */
bt_status bt_problem_steps_new(const bt_view *shown, size_t memory, bt_problem_steps **steps,
                               bt_step *first, bt_error *error);
void bt_problem_steps_free(bt_problem_steps *steps);

/* Fills in all of `next` but its tries, its solutions and its former choice. Its `total` lasts as
 * long as the steps. */
bt_status bt_problem_steps_next(bt_problem_steps *steps, const bt_step *last, bt_step *next,
                                bt_error *error);

#endif
