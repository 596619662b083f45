/* The solutions that a turn of the board leaves unchanged, for Burnside's lemma. */
#ifndef BT_QUEENS_TURNS_H
#define BT_QUEENS_TURNS_H

#include "queens/symmetry.h"

typedef struct bt_turns {
    bt_squares squares; /* which the turn must keep */
    int turn;           /* BT_HALF_TURN or BT_QUARTER_TURN */
} bt_turns;

/* `turns` must outlive the problem. */
bt_problem bt_turns_problem(const bt_turns *turns);

#endif
