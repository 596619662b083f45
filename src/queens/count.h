/* What ledgers need of a count of queens, beyond the public interface. */
#ifndef BT_QUEENS_COUNT_H
#define BT_QUEENS_COUNT_H

#include <backtrack/queens.h>

#include "queens/schemes/selection.h"

/* As bt_queens_units, under the scheme that the request leads to. */
bt_status bt_queens_cut(const bt_queens *board, const bt_queens_options *options,
                        bt_scheme_request request, uint64_t wanted, bt_run *run, bt_units **units,
                        bt_error *error);

/* As bt_units_check_total, where only a record of the units is at hand. It looks for the empty
 * board whose units have that fingerprint. The total of anything else passes. */
bt_status bt_queens_check_stored_total(const char *scheme, const char *fingerprint, uint64_t wanted,
                                       const bt_count *total, bt_run *run, bt_error *error);

#endif
