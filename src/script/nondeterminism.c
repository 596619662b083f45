/* The functions whose results cannot be made the same in every interpreter. Using one makes an
 * interpreter suspect, and a twin is given other results on purpose: see twin.h. */
#include "script/library.h"

#include <time.h>

/* Every field of a date differs, and so do the last digits of both clocks. */
enum { TWIN_DATE_SHIFT = 34304461 };
static const double TWIN_CLOCK_SHIFT = 7.654321;

static interpreter *suspect(lua_State *lua, const char *cause)
{
    interpreter_suspect(interpreter_of(lua), cause);
    return interpreter_of(lua);
}

static lua_Integer read_date(lua_State *lua)
{
    return (lua_Integer)time(NULL) + (suspect(lua, "the clock")->is_twin ? TWIN_DATE_SHIFT : 0);
}

static int os_time(lua_State *lua)
{
    if (!lua_isnoneornil(lua, 1))
        return library_call_original(lua);
    lua_pushinteger(lua, read_date(lua));
    return 1;
}

static int os_date(lua_State *lua)
{
    if (lua_isnoneornil(lua, 2)) {
        lua_settop(lua, 1);
        lua_pushinteger(lua, read_date(lua));
    }
    return library_call_original(lua);
}

static int os_clock(lua_State *lua)
{
    library_call_original(lua);
    double shift = suspect(lua, "the clock")->is_twin ? TWIN_CLOCK_SHIFT : 0;
    lua_pushnumber(lua, lua_tonumber(lua, -1) + shift);
    return 1;
}

static int os_tmpname(lua_State *lua)
{
    suspect(lua, "a temporary file");
    return library_call_original(lua);
}

static int math_randomseed(lua_State *lua)
{
    if (lua_isnone(lua, 1))
        suspect(lua, "a seed from the clock");
    return library_call_original(lua);
}

/* Even one thread would get no count of any one problem from such a draw. */
static int math_random(lua_State *lua)
{
    interpreter *self = interpreter_of(lua);
    if (self->started && !self->is_twin && !self->suspicion)
        self->suspicion = "a random number that was drawn after start";
    return library_call_original(lua);
}

void nondeterminism_open(lua_State *lua)
{
    library_replace(lua, "os", "time", os_time);
    library_replace(lua, "os", "date", os_date);
    library_replace(lua, "os", "clock", os_clock);
    library_replace(lua, "os", "tmpname", os_tmpname);
    library_replace(lua, "math", "randomseed", math_randomseed);
    library_replace(lua, "math", "random", math_random);
}
