/* The table of schemes, and the opening of a board under one of them. No scheme includes this. */
#ifndef BT_QUEENS_SCHEMES_SELECTION_H
#define BT_QUEENS_SCHEMES_SELECTION_H

#include "queens/schemes/scheme.h"

/* In the order that breaks a tie of costs. It ends in NULL. */
extern const bt_queens_scheme *const bt_queens_schemes[];

/* Opens the board under the scheme called `name`. If that is NULL, unknown or does not apply, it
 * takes the cheapest scheme that applies. The board must outlive the counter. */
bt_status bt_queens_counter_new(const bt_queens *board, const bt_queens_options *options,
                                const char *name, const bt_settings *settings,
                                bt_queens_counter **counter, bt_error *error);
void bt_queens_counter_free(bt_queens_counter *counter);

#endif
