/* Watches a script's use of the clock, random numbers and temporary files. */
#ifndef BT_SCRIPT_NONDETERMINISM_H
#define BT_SCRIPT_NONDETERMINISM_H

#include <lua.h>

/* Replaces those functions in a new interpreter. It may raise a Lua error. */
void nondeterminism_open(lua_State *lua);

#endif
