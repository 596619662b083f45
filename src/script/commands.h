/* Watches the commands that a script runs. */
#ifndef BT_SCRIPT_COMMANDS_H
#define BT_SCRIPT_COMMANDS_H

#include <lua.h>

/* Replaces those functions in a new interpreter. It may raise a Lua error. */
void commands_open(lua_State *lua);

#endif
