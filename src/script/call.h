/* Calls one of a script's functions: call_begin, then the arguments, then call_run or call_try. */
#ifndef BT_SCRIPT_CALL_H
#define BT_SCRIPT_CALL_H

#include "script/interpreter.h"

#include <assert.h>

/* Pushes the function, for its arguments to follow. What the last call left is dropped. */
static inline void call_begin(interpreter *self, function called)
{
    assert(called >= START && called < FUNCTIONS_END);
    assert(lua_gettop(self->lua) >= HELD);
    lua_settop(self->lua, HELD);
    lua_pushvalue(self->lua, (int)called);
}

/* False after a failure, which it has passed to script_fail. */
bool call_run(interpreter *self, int arguments, int results);
/* The same, but an error in the script is only given in `error`. */
bt_status call_try(interpreter *self, int arguments, int results, bt_error *error);

#endif
