/* Connect Four's hints to the solver, for boards of 9 to 16 columns, which take two words. */
#ifndef BT_GAME_RULES_CONNECT4_HINTS128_H
#define BT_GAME_RULES_CONNECT4_HINTS128_H

#include <backtrack/game.h>

void bt_connect4_hints128(bt_game_hints *hints);

#endif
