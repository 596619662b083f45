/* Gives `pairs` and `next` the same order in every interpreter. */
#ifndef BT_SCRIPT_KEY_ORDER_H
#define BT_SCRIPT_KEY_ORDER_H

#include <lua.h>

/* Replaces those functions in a new interpreter. It may raise a Lua error. */
void key_order_open(lua_State *lua);

#endif
