/* A state of a problem that is under check, and what the rules answer about it. Only one walker
 * moves at a time, and it keeps the inquiry's path. */
#ifndef BT_CHECK_WALKER_H
#define BT_CHECK_WALKER_H

#include "check/inquiry.h"
#include "search/cost.h"

typedef struct bt_walker {
    bt_inquiry *inquiry;
    bt_state state;
    bt_choices offered; /* when it last asked */
} bt_walker;

/* What must be the same whenever the same choices have been made. Keys and bounds need not be. */
typedef struct bt_answers {
    bt_choice choices; /* their signature */
    bool solved;
    double cost; /* where it has a meaning, and otherwise 0 */
    bt_claim watched;
    double claim; /* a bound, the sum of the choices' bounds, or a key's hash */
} bt_answers;

/* Close it even if it fails to open. It may be closed at any depth. */
bt_status bt_walker_open(bt_walker *self, bt_inquiry *inquiry, const bt_problem *problem,
                         bt_error *error);
void bt_walker_close(bt_walker *self);

/* The subproblem, or else the key. It has no bytes if there is neither. */
bt_status bt_walker_key(const bt_walker *self, bt_key *key, bt_error *error);
/* As bt_state_bound. */
double bt_walker_choice_bound(const bt_walker *self, bt_choice choice);
bt_status bt_walker_ask(bt_walker *self, bt_answers *answers, bt_error *error);
/* A choice that was not offered when it last asked is not legal, and is not tried. */
bt_status bt_walker_take(bt_walker *self, bt_choice choice, bool *legal, bt_error *error);
/* For a choice that is known to be offered. */
bt_status bt_walker_try(bt_walker *self, bt_choice choice, bool *legal, bt_error *error);
bt_status bt_walker_undo(bt_walker *self, bt_error *error);

/* Sums of fractions may differ by rounding. `size` is that of the largest cost that has been met.
 */
bool bt_cost_differs(double cost, double other, double size);
/* NULL if they agree, and otherwise words for the first answer that differs. */
const char *bt_answers_difference(const bt_answers *one, const bt_answers *other, double size);

#endif
