/* Connect Four's hints to the solver, for boards of up to 8 columns, which fit one word. */
#ifndef BT_GAME_RULES_CONNECT4_HINTS64_H
#define BT_GAME_RULES_CONNECT4_HINTS64_H

#include <backtrack/game.h>

void bt_connect4_hints64(bt_game_hints *hints);

#endif
