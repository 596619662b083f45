/* Checks the count of an empty board against its symmetric solutions. */
#ifndef BT_QUEENS_CONGRUENCE_H
#define BT_QUEENS_CONGRUENCE_H

#include "queens/board.h"
#include "run/settings.h"

/* Fails with BT_SYSTEM_ERROR if `total` cannot be the number of all its solutions. Any board that
 * is not empty, or has under two rows, passes. */
bt_status bt_queens_check_congruence(const bt_queens *board, const bt_count *total,
                                     const bt_settings *settings, bt_error *error);

#endif
