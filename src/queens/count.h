/* Cuts the count of a board under a given scheme, as a ledger needs. */
#ifndef BT_QUEENS_COUNT_H
#define BT_QUEENS_COUNT_H

#include <backtrack/queens.h>

/* As bt_queens_units. `scheme` is as for bt_queens_counter_new. */
bt_status bt_queens_cut(const bt_queens *board, const bt_queens_options *options,
                        const char *scheme, uint64_t wanted, bt_run *run, bt_units **units,
                        bt_error *error);

#endif
