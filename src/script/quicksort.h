/* Makes `table.sort` deterministic. */
#ifndef BT_SCRIPT_QUICKSORT_H
#define BT_SCRIPT_QUICKSORT_H

#include <lua.h>

/* Replaces those functions in a new interpreter. It may raise a Lua error. */
void quicksort_open(lua_State *lua);

#endif
