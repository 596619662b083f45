/* Draws a solution of queens for --show. */
#ifndef BT_CLI_SUBJECTS_QUEENS_GRID_H
#define BT_CLI_SUBJECTS_QUEENS_GRID_H

#include "cli/output.h"

/* A grid that reads back as a board file; a chessboard on a terminal that can show one. */
bool queens_draw(output *out, const bt_queens *board, const bt_choice *columns);

#endif
