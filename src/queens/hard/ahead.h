/* Lists solutions in order, with look-ahead. */
#ifndef BT_QUEENS_HARD_AHEAD_H
#define BT_QUEENS_HARD_AHEAD_H

#include "queens/symmetry.h"
#include "run/settings.h"

/* As bt_queens_list, for a board that is not doomed. `group` may be NULL. `eager` is for tests: it
 * takes few solutions at a time, and is passed on to each hunt. */
bt_status bt_ahead_list(const bt_queens *board, const bt_group *group, bool eager,
                        const bt_settings *settings, bt_solution_visit *visit, void *context,
                        bt_error *error);

#endif
