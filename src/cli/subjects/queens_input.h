/* The boards that a command line names: by a size, a row of columns, a file or standard input. */
#ifndef BT_CLI_SUBJECTS_QUEENS_INPUT_H
#define BT_CLI_SUBJECTS_QUEENS_INPUT_H

#include "cli/options.h"

/* Exactly one board, with --start applied. The caller frees it, even on failure. */
bt_status queens_input_one(const command_options *options, const bt_run *run, bt_queens **board,
                           bt_error *error);

/* `line` is 0 for a board that is not from a file. Returning false ends the reading. */
typedef bool queens_visit(void *context, const bt_queens *board, uint64_t line);

/* Every board in turn, with --start applied. A bare number is a placement, unless --start is given.
 */
bt_status queens_input_each(const command_options *options, queens_visit *visit, void *context,
                            bt_error *error);

#endif
