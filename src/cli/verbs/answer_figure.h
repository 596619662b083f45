/* The answer of `solve` as a figure in SVG. */
#ifndef BT_CLI_VERBS_ANSWER_FIGURE_H
#define BT_CLI_VERBS_ANSWER_FIGURE_H

#include "cli/context.h"
#include "cli/subjects/game_output.h"

/* If none was found, the figure says that there is none. */
bt_status figure_of_solution(command_context *self, const bt_solution *best, bt_error *error);
bt_status figure_of_position(command_context *self, const solved_position *solved, bt_error *error);

#endif
