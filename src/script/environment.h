/* Sets up the globals and libraries that a script sees. */
#ifndef BT_SCRIPT_ENVIRONMENT_H
#define BT_SCRIPT_ENVIRONMENT_H

#include "script/interpreter.h"

/* It may raise a Lua error. */
void environment_open(interpreter *self);

/* Seeds math.random, whatever the script has done with its name. */
void environment_seed(lua_State *lua, lua_Integer seed);

#endif
