/* `tostring` and `string.format` name a table, a function or a coroutine by its serial number, and
 * not by its address. So no two objects ever share a name, and those of the script's setup have the
 * same names in every interpreter. */
#include "script/object_names.h"

#include "script/allocator.h"
#include "script/library.h"

#include <string.h>

static void name_object(lua_State *lua, int index)
{
    int type = lua_type(lua, index), top = lua_gettop(lua);
    if (type == LUA_TUSERDATA)
        interpreter_suspect(interpreter_of(lua), "an address");
    if ((type == LUA_TTABLE || type == LUA_TFUNCTION || type == LUA_TTHREAD) &&
        luaL_getmetafield(lua, index, "__tostring") == LUA_TNIL) {
        bool named = luaL_getmetafield(lua, index, "__name") == LUA_TSTRING;
        char digits[24];
        snprintf(digits, sizeof digits, "%012llx",
                 (unsigned long long)allocator_serial(lua, index));
        lua_pushfstring(lua, "%s: 0x%s", named ? lua_tostring(lua, -1) : lua_typename(lua, type),
                        digits);
        lua_replace(lua, index);
    }
    lua_settop(lua, top);
}

static int to_string(lua_State *lua)
{
    name_object(lua, 1);
    return library_call_original(lua);
}

static int format(lua_State *lua)
{
    const char *at = luaL_checkstring(lua, 1);
    for (int argument = 2; (at = strchr(at, '%')); at += *at != '\0') {
        at += 1 + strspn(at + 1, "-+ #.0123456789");
        if (*at == 's')
            name_object(lua, argument);
        else if (*at == 'p')
            interpreter_suspect(interpreter_of(lua), "an address");
        argument += *at != '%' && argument <= lua_gettop(lua);
    }
    return library_call_original(lua);
}

void object_names_open(lua_State *lua)
{
    library_replace(lua, "_G", "tostring", to_string);
    library_replace(lua, "string", "format", format);
}
