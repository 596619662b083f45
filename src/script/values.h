/* Choices and moves, between Lua and the engine. A reader takes what `source`
 * returned from the top of the stack, and returns false after a failure. */
#ifndef BT_SCRIPT_VALUES_H
#define BT_SCRIPT_VALUES_H

#include "script/interpreter.h"

/* Up to here a double holds every integer. */
#define EXACT_MAX (INT64_C(1) << 53)

/* Of the value on top of the stack. A float that large may have lost digits, and is refused. */
static inline bool values_to_integer(lua_State *lua, int64_t *number)
{
    int whole = 0;
    *number = lua_tointegerx(lua, -1, &whole);
    return whole && ((-EXACT_MAX < *number && *number < EXACT_MAX) || lua_isinteger(lua, -1));
}

/* As interpreter_expected, where an integer would have done. */
bool values_expected(interpreter *self, function source, const char *expected);
bool values_fail_memory(interpreter *self);

void values_push_symbol(interpreter *self, int64_t number);

/* `first` is the first symbol of the value's width. */
static inline void values_push(interpreter *self, int64_t number, int64_t first)
{
    if (number < first)
        lua_pushinteger(self->lua, number);
    else
        values_push_symbol(self, number);
}

/* Adds to `list`. */
bool values_read_list(interpreter *self, function source, int64_t first, bt_choices *list);
/* NULL for an integer that stands for itself. */
const char *values_name(script *shared, int64_t number, int64_t first);

#endif
