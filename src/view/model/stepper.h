/* The steps of a problem's search or of a game's recursion, in one form. */
#ifndef BT_VIEW_MODEL_STEPPER_H
#define BT_VIEW_MODEL_STEPPER_H

#include "view/view.h"

#include "run/progress.h"
#include "view/model/problem_steps.h"

typedef struct bt_stepper {
    const bt_view *shown;
    bt_problem_steps *search;
    bt_recursion *recursion;
    bt_progress_tracker progress;
    bt_choice *stack;
    size_t stack_capacity;
    bt_step now;
} bt_stepper;

/* Close it even if it fails to open. */
bt_status bt_stepper_open(bt_stepper *self, const bt_view *shown, bt_error *error);
void bt_stepper_close(bt_stepper *self);

/* Replaces `now`. It keeps the run's budgets, and reports progress. */
bt_status bt_stepper_next(bt_stepper *self, bt_error *error);

/* Who is to move, 1 or 2, in a position that lies `depth` moves from the view's first. */
int bt_view_mover(const bt_game *game, const bt_word *position, size_t depth);

#endif
