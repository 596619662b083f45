/* Gives tables, functions and coroutines names that do not depend on their addresses. */
#ifndef BT_SCRIPT_OBJECT_NAMES_H
#define BT_SCRIPT_OBJECT_NAMES_H

#include <lua.h>

/* Replaces those functions in a new interpreter. It may raise a Lua error. */
void object_names_open(lua_State *lua);

#endif
