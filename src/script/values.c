/* Converts Lua's values to the engine's numbers and back, and checks what a script returns. A float
 * with a whole value, such as 2^3, counts as that integer. */
#include "script/values.h"

#include "base/array.h"

#include <assert.h>
#include <inttypes.h>
#include <lauxlib.h>
#include <math.h>
#include <string.h>

void values_push_symbol(interpreter *self, int64_t number)
{
    const symbol *found = symbols_find(self->script->symbols, &self->symbols, number);
    assert(found);
    if (found->is_integer)
        lua_stringtonumber(self->lua, found->text);
    else
        lua_pushlstring(self->lua, found->text, found->length);
}

const char *values_name(script *shared, int64_t number, int64_t first)
{
    return number < first ? NULL : symbols_find(shared->symbols, NULL, number)->text;
}

/* BT_BAD_INPUT, without a message, for a value of another type. */
static bt_status convert(interpreter *self, int type, int64_t first, int64_t *number)
{
    char digits[24];
    const char *text = digits;
    size_t length;
    if (type == LUA_TSTRING) {
        text = lua_tolstring(self->lua, -1, &length);
    } else {
        bool whole = values_to_integer(self->lua, number);
        if (!whole || (*number < first && (first == WIDE_SYMBOLS || *number >= -first)))
            return whole ? BT_OK : BT_BAD_INPUT;
        length = (size_t)snprintf(digits, sizeof digits, "%" PRId64, *number);
    }
    const symbol *made =
        symbols_add(self->script->symbols, &self->symbols, first, text, length, text == digits);
    *number = made ? made->number : 0;
    return made ? BT_OK : BT_OUT_OF_MEMORY;
}

bool values_expected(interpreter *self, function source, const char *expected)
{
    lua_State *lua = self->lua;
    if (lua_type(lua, -1) != LUA_TNUMBER || !(fabs(lua_tonumber(lua, -1)) >= (double)EXACT_MAX))
        return interpreter_expected(self, source, expected);
    return interpreter_blame(self, source,
                             "%s returned the float %.17g, which is too large to be exact; ^ and / "
                             "make floats, so write 1 << 56 for 2^56, and // for /",
                             FUNCTION_NAMES[source], lua_tonumber(lua, -1));
}

bool values_fail_memory(interpreter *self)
{
    bt_error error;
    return script_fail(self->script, script_out_of_memory(self->script, &error), &error);
}

/* The value is on top of the stack. */
static bool read_item(interpreter *self, function source, int64_t first, int64_t *number)
{
    lua_State *lua = self->lua;
    int type = lua_type(lua, -1);
    bt_status status = convert(self, type, first, number);
    if (status == BT_BAD_INPUT)
        return values_expected(self, source, "a list whose items are integers or strings");
    if (type == LUA_TSTRING && strlen(lua_tostring(lua, -1)) != lua_rawlen(lua, -1))
        return interpreter_expected(self, source, "strings without a zero byte");
    return status == BT_OK || values_fail_memory(self);
}

/* Whether a metatable may give the list other items than those that it holds. */
static bool has_hidden_items(lua_State *lua, size_t length)
{
    if (!lua_getmetatable(lua, HELD + 1))
        return false;
    int index = luaL_getmetafield(lua, HELD + 1, "__index");
    bool hidden =
        index == LUA_TFUNCTION ||
        (index == LUA_TTABLE && lua_rawgeti(lua, -1, (lua_Integer)length + 1) != LUA_TNIL) ||
        luaL_getmetafield(lua, HELD + 1, "__len") != LUA_TNIL;
    lua_settop(lua, HELD + 1);
    return hidden;
}

/* A set, or a list with holes or from 0, would silently lose choices. So it goes by the table's
 * keys, and not by its length alone. table.pack adds the key n. */
bool values_read_list(interpreter *self, function source, int64_t first, bt_choices *list)
{
    assert(lua_gettop(self->lua) == HELD + 1);
    lua_State *lua = self->lua;
    if (lua_type(lua, HELD + 1) != LUA_TTABLE)
        return interpreter_expected(self, source, "a list of integers or strings, or {} for none");
    size_t length = (size_t)lua_rawlen(lua, HELD + 1), found = 0;
    if (has_hidden_items(lua, length))
        return interpreter_expected(self, source, "a plain list, with no items from a metatable");
    if (BT_RESERVE(list->items, list->capacity, list->length + length, NULL) != BT_OK)
        return values_fail_memory(self);
    for (lua_pushnil(lua); lua_next(lua, HELD + 1); lua_settop(lua, HELD + 2)) {
        size_t place = lua_isinteger(lua, -2) ? (size_t)lua_tointeger(lua, -2) - 1 : SIZE_MAX;
        if (place < length) {
            if (!read_item(self, source, first, &list->items[list->length + place]))
                return false;
            found++;
        } else if (lua_type(lua, -2) != LUA_TSTRING || strcmp(lua_tostring(lua, -2), "n") != 0 ||
                   !lua_isinteger(lua, -1)) {
            lua_pop(lua, 1);
            return interpreter_expected(self, source, "a list, whose keys are 1, 2, 3 and so on");
        }
    }
    list->length += found == length ? length : 0;
    if (found == length)
        return true;
    lua_pushnil(lua);
    return interpreter_expected(self, source, "a list whose items are integers or strings");
}
