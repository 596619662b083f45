/* What the views need of a game's recursion, beyond its public functions. */
#ifndef BT_GAME_RECURSION_H
#define BT_GAME_RECURSION_H

#include <backtrack/solver.h>

/* From now on, a position whose own value has been found is not searched again, as far as this much
 * memory goes. */
bt_status bt_recursion_remember(bt_recursion *recursion, size_t memory, bt_error *error);

/* Whether the last event is a value that was recalled. */
bool bt_recursion_has_recalled(const bt_recursion *recursion);

#endif
