/* Solves the first word of each line of a file, for `solve --positions`. */
#ifndef BT_CLI_VERBS_GAME_BATCH_H
#define BT_CLI_VERBS_GAME_BATCH_H

#include <backtrack/solver.h>

#include "cli/context.h"

/* `position` is room to work in. */
bt_status batch_solve(command_context *command, bt_solver *solver, const bt_question *question,
                      bt_word *position, bt_error *error);

#endif
