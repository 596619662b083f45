/* Presents a Lua script to the engines as a bt_game. */
#ifndef BT_SCRIPT_GAME_H
#define BT_SCRIPT_GAME_H

#include "script/interpreter.h"

/* Fills in `user.game` from the functions that the interpreter has. False after a failure. */
bool script_as_game(script *self, interpreter *lua);

#endif
