/*
 * Connect Four's hints to the solver, for any board and any length of line.
 * Positions take two words a player.
 */
#ifndef BT_GAME_RULES_CONNECT4_HINTS_ANY_H
#define BT_GAME_RULES_CONNECT4_HINTS_ANY_H

#include <backtrack/game.h>

void bt_connect4_hints_any(bt_game_hints *hints);

#endif
