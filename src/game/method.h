/* The ways to solve a position. A solver chooses its own; forcing one is for checking it. */
#ifndef BT_GAME_METHOD_H
#define BT_GAME_METHOD_H

#include <backtrack/solver.h>

typedef enum bt_method {
    BT_METHOD_ANY,
    BT_METHOD_SEARCH,     /* alpha-beta alone */
    BT_METHOD_RETROGRADE, /* visits every reachable position */
    BT_METHOD_SWEEP,      /* a built-in game's own */
} bt_method;

/* For all later questions. */
void bt_solver_force(bt_solver *solver, bt_method method);

#endif
