/* The functions whose results cannot be made the same in every interpreter. Using one makes an
 * interpreter suspect, and a twin is given other results on purpose: see twin.h. */
#include "script/nondeterminism.h"

#include "base/array.h"
#include "base/hash.h"
#include "script/library.h"

#include <time.h>

/* Every field of a date differs, and so do the last digits of both clocks. */
enum { TWIN_DATE_SHIFT = 34304461 };
static const double TWIN_CLOCK_SHIFT = 0.123457;

static interpreter *suspect(lua_State *lua, const char *cause)
{
    interpreter_suspect(interpreter_of(lua), cause);
    return interpreter_of(lua);
}

/* The first readings of a setup are those of the first interpreter, so that threads agree. */
static double read_clock(lua_State *lua, double now, double shift)
{
    interpreter *self = suspect(lua, "the clock");
    script *shared = self->script;
    if (!self->started && self->clock_readings < BT_LENGTH(shared->clock_readings)) {
        double first = 0;
        _Atomic double *kept = &shared->clock_readings[self->clock_readings++];
        now = atomic_compare_exchange_strong(kept, &first, now) ? now : first;
    }
    return self->is_twin ? now + shift : now;
}

static lua_Integer read_date(lua_State *lua)
{
    return (lua_Integer)read_clock(lua, (double)time(NULL), TWIN_DATE_SHIFT);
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
    lua_pushnumber(lua, read_clock(lua, lua_tonumber(lua, -1), TWIN_CLOCK_SHIFT));
    return 1;
}

/* The registry notes the name, since a twin may change only files of its own. */
static int os_tmpname(lua_State *lua)
{
    suspect(lua, "a temporary file");
    library_call_original(lua);
    lua_pushvalue(lua, -1);
    lua_pushboolean(lua, true);
    lua_rawset(lua, LUA_REGISTRYINDEX);
    return 1;
}

static int math_randomseed(lua_State *lua)
{
    if (lua_isnone(lua, 1))
        suspect(lua, "a seed from the clock");
    interpreter *self = interpreter_of(lua);
    lua_Number seed[] = {lua_isnone(lua, 1) ? self->is_twin + 0.5 : lua_tonumber(lua, 1),
                         lua_tonumber(lua, 2)};
    self->seed = bt_hash_bytes(seed, sizeof seed);
    return library_call_original(lua);
}

/* Even one thread would get no count of any one problem from such a draw. */
static int math_random(lua_State *lua)
{
    interpreter *self = interpreter_of(lua);
    if (!self->started)
        self->setup_draws = bt_hash_word(self->setup_draws + self->seed + 1);
    else if (!self->is_twin && !self->suspicion)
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
