/* Solves the first word of each line of a file, for `solve --positions`. */
#ifndef BT_CLI_VERBS_GAME_BATCH_H
#define BT_CLI_VERBS_GAME_BATCH_H

#include <backtrack/solver.h>

#include "cli/context.h"
#include "cli/subjects/game_output.h"

/* `position` is room to work in. */
bt_status batch_solve(command_context *command, bt_solver *solver, solved_position *solved,
                      bt_word *position, bt_error *error);

#endif
