/* The solutions that a turn of the board leaves unchanged, for Burnside's lemma. */
#ifndef BT_QUEENS_ROTATION_INVARIANT_H
#define BT_QUEENS_ROTATION_INVARIANT_H

#include "queens/symmetry.h"

typedef struct bt_rotation_invariant {
    bt_squares squares; /* which the turn must keep */
    int turn;           /* BT_HALF_TURN or BT_QUARTER_TURN */
} bt_rotation_invariant;

/* `rotation` must outlive the problem. */
bt_problem bt_rotation_invariant_problem(const bt_rotation_invariant *rotation);

#endif
