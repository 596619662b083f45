/* A drawing on the terminal. */
#ifndef BT_CLI_TERMINAL_SCREEN_BOARD_H
#define BT_CLI_TERMINAL_SCREEN_BOARD_H

#include "cli/terminal/screen.h"

/* Draws it as large as `room` allows. If it is too large, shows the part where it differs from
 * `earlier`. Returns the columns taken. */
int screen_board(screen *surface, area room, const bt_drawing *drawing, const bt_drawing *earlier);

#endif
