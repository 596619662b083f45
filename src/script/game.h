/* Presents a Lua script to the engines as a bt_game. */
#ifndef BT_SCRIPT_GAME_H
#define BT_SCRIPT_GAME_H

#include "script/interpreter.h"

/* Fills in `user.game` from the functions that the interpreter has. False after a failure. */
bool script_as_game(script *self, interpreter *lua);

/* Once its interpreter has been given back: plays a few random games, to spot-check the rules and
 * to choose how many words its positions and keys get. */
bt_status script_sample_game(script *self, bt_error *error);

#endif
