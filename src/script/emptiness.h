/* Finding a table's least key means looking at all of them, which would make Lua's usual test for
 * an empty table slow. So the script's lines are marked on which every `next` is such a test:
 * `next(t) == nil`, `next(t) ~= nil`, `not next(t)`, or all of the condition of an `if` or a
 * `while`. */
#ifndef BT_SCRIPT_EMPTINESS_H
#define BT_SCRIPT_EMPTINESS_H

#include "script/interpreter.h"

bt_status emptiness_mark_lines(script *shared, bt_error *error);

/* For `next`, about its caller. */
bool emptiness_is_tested(lua_State *lua);

#endif
