/* Lists the solutions of a board in lexicographic order, with the constraint solver as
 * look-ahead. */
#ifndef BT_QUEENS_CSP_LEX_ENUMERATE_H
#define BT_QUEENS_CSP_LEX_ENUMERATE_H

#include "queens/symmetry.h"
#include "run/settings.h"

/* As bt_queens_list, for a board that is not infeasible. `group` may be NULL. `stress_test` is for
 * tests: it takes few solutions at a time, and is passed on to the solver. */
bt_status bt_lex_enumerate(const bt_queens *board, const bt_group *group, bool stress_test,
                           const bt_settings *settings, bt_solution_visit *visit, void *context,
                           bt_error *error);

#endif
