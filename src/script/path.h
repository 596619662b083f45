/* Where an interpreter stands in a problem: the choices made, and the state before each. A function
 * that returns false has passed its failure to script_fail. */
#ifndef BT_SCRIPT_PATH_H
#define BT_SCRIPT_PATH_H

#include "base/array.h"
#include "base/machine.h"
#include "script/call.h"
#include "script/values.h"

#include <assert.h>

BT_INLINE bool path_ask(interpreter *self, function called)
{
    call_begin(self, called);
    lua_pushvalue(self->lua, STATE);
    return call_run(self, 1, 1);
}

BT_INLINE bool path_ask_about(interpreter *self, function called, bt_choice choice, int results)
{
    call_begin(self, called);
    lua_pushvalue(self->lua, STATE);
    values_push(self, choice, WIDE_SYMBOLS);
    return call_run(self, 2, results);
}

/* After `apply` has accepted the choice. */
BT_INLINE bool path_extend(interpreter *self, bt_choice choice)
{
    assert(lua_gettop(self->lua) == HELD + 2);
    lua_State *lua = self->lua;
    if (BT_RESERVE(self->path, self->path_capacity, self->depth + 1, NULL) != BT_OK)
        return values_fail_memory(self);
    self->path[self->depth] = choice;
    lua_pushvalue(lua, STATE);
    lua_rawseti(lua, EARLIER_STATES, (lua_Integer)++self->depth);
    if (!lua_isboolean(lua, HELD + 1) || lua_isboolean(lua, STATE)) {
        lua_copy(lua, HELD + 1, STATE);
        return true;
    }
    lua_settop(lua, HELD + 1);
    return self->undoes || interpreter_expected(self, APPLY, "the next state, or nil");
}

/* Without `undo`, a table that `apply` gave back must have been changed for good. */
BT_INLINE void path_retract(interpreter *self, bt_choice choice)
{
    assert(self->depth > 0);
    assert(self->path[self->depth - 1] == choice || self->script->failure != BT_OK);
    lua_State *lua = self->lua;
    if (self->undoes)
        path_ask_about(self, UNDO, choice, 0);
    if (lua_rawgeti(lua, EARLIER_STATES, (lua_Integer)self->depth--) == LUA_TTABLE &&
        !self->undoes && lua_rawequal(lua, -1, STATE))
        interpreter_blame(self, APPLY,
                          "apply returned the table that it was given; return a new one, or add "
                          "undo(state, choice)");
    lua_replace(lua, STATE);
}

#endif
