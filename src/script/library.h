/* Replacing a function of Lua's standard library, while keeping the original within reach. */
#ifndef BT_SCRIPT_LIBRARY_H
#define BT_SCRIPT_LIBRARY_H

#include "script/interpreter.h"

#include <assert.h>

#define LIBRARY_ORIGINAL lua_upvalueindex(2)

/* Replaces the function on top of the stack. The replacement shares its one upvalue, if any. */
static inline void library_wrap(lua_State *lua, lua_CFunction replacement)
{
    assert(lua_iscfunction(lua, -1));
    if (!lua_getupvalue(lua, -1, 1))
        lua_pushnil(lua);
    lua_insert(lua, -2);
    lua_pushcclosure(lua, replacement, 2);
}

static inline void library_replace(lua_State *lua, const char *table, const char *name,
                                   lua_CFunction replacement)
{
    lua_getglobal(lua, table);
    lua_getfield(lua, -1, name);
    library_wrap(lua, replacement);
    lua_setfield(lua, -2, name);
    lua_pop(lua, 1);
}

/* Runs it on the replacement's own stack, which keeps its name in messages. */
static inline int library_call_original(lua_State *lua)
{
    return lua_tocfunction(lua, LIBRARY_ORIGINAL)(lua);
}

/* Unless `status` is BT_OK, ends the run with a Lua error that no pcall can undo. */
void library_check(lua_State *lua, bt_status status, const bt_error *error);

#endif
