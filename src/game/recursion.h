/* What the views need of a game's recursion, beyond its public functions. */
#ifndef BT_GAME_RECURSION_H
#define BT_GAME_RECURSION_H

#include <backtrack/solver.h>

/* From now on, a position whose own value has been found is not searched again, as far as this much
 * memory goes. */
bt_status bt_recursion_remember(bt_recursion *recursion, size_t memory, bt_error *error);

/* Whether the last event is a value that was recalled. */
bool bt_recursion_has_recalled(const bt_recursion *recursion);

/* From now on, the solver gives the true value of each position at the limit of depth. */
bt_status bt_recursion_solve_leaves(bt_recursion *recursion, bt_run *run, bt_error *error);
bool bt_recursion_has_solved(const bt_recursion *recursion);

#endif
