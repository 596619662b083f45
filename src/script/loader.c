/* Makes a Lua state, runs the script in it, and leaves the script's functions and its first state
 * at their fixed places on the stack. */
#include "script/loader.h"

#include "base/fail.h"
#include "script/allocator.h"
#include "script/call.h"
#include "script/environment.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Only the system's refusal of memory between two calls comes here, and Lua cannot go on. */
static int panic(lua_State *lua)
{
    interpreter_of(lua)->script->setting.on_panic();
    return 0;
}

/* Lua names a place itself, unless the error is not a string or asks it not to. */
static int place_error(lua_State *lua)
{
    const char *message = luaL_tolstring(lua, 1, NULL);
    lua_Debug frame;
    for (int level = 1; lua_getstack(lua, level, &frame); level++) {
        lua_getinfo(lua, "Sl", &frame);
        if (frame.currentline <= 0)
            continue;
        if (!strstr(message, frame.short_src))
            lua_pushfstring(lua, "%s:%d: %s", frame.short_src, frame.currentline, message);
        break;
    }
    return 1;
}

/* Where the script returns, as nearly as can be told. */
static int find_last_line(lua_State *lua)
{
    lua_Debug unused;
    lua_Integer last = 1;
    lua_pushvalue(lua, -1);
    lua_getinfo(lua, ">L", &unused);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
        last = lua_tointeger(lua, -2) > last ? lua_tointeger(lua, -2) : last;
    lua_pop(lua, 1);
    return (int)last;
}

/* Returns the functions in their order, and then the script's value. */
static int run_script(lua_State *lua)
{
    interpreter *self = interpreter_of(lua);
    const script *shared = self->script;
    environment_open(self);
    assert(lua_gettop(lua) == 0);
    int outcome = luaL_loadbufferx(lua, shared->source, shared->source_length,
                                   lua_pushfstring(lua, "@%s", shared->user.argv[0]), "t");
    if (outcome != LUA_OK)
        return lua_error(lua);
    self->last_line = find_last_line(lua);
    luaL_checkstack(lua, shared->user.argc + FUNCTIONS_END, "too many arguments");
    for (int i = 1; i < shared->user.argc; i++)
        lua_pushstring(lua, shared->user.argv[i]);
    lua_call(lua, shared->user.argc - 1, 1);
    int table = lua_gettop(lua);
    for (int i = START; i < FUNCTIONS_END; i++)
        if (lua_istable(lua, table))
            lua_getfield(lua, table, FUNCTION_NAMES[i]);
        else
            lua_pushnil(lua);
    lua_pushvalue(lua, table);
    return SCRIPT_TABLE - ERROR_HANDLER;
}

/* A script for release 1.0.0 may use these for its own ends, so they are checked where they count.
 */
static bool is_new_name(function field)
{
    return field == SUBPROBLEM || field == GOAL || field == SCORE || field == HORIZON;
}

static bool load(interpreter *self)
{
    lua_State *lua = self->lua;
    *(interpreter **)lua_getextraspace(lua) = self;
    lua_atpanic(lua, panic);
    luaL_checkstack(lua, HELD + LUA_MINSTACK, NULL);
    lua_pushcfunction(lua, place_error);
    lua_pushcfunction(lua, run_script);
    if (!call_run(self, 0, SCRIPT_TABLE - ERROR_HANDLER))
        return false;
    assert(lua_gettop(lua) == SCRIPT_TABLE);
    if (!lua_istable(lua, SCRIPT_TABLE))
        return interpreter_blame(self, 0, "the script must return a table of functions, not %s",
                                 interpreter_describe_top(lua));
    for (int i = START; i < FUNCTIONS_END; i++)
        if (!lua_isnil(lua, i) && !lua_isfunction(lua, i) && !is_new_name((function)i)) {
            lua_pushvalue(lua, i);
            return interpreter_blame(self, 0, "%s must be a function, not %s", FUNCTION_NAMES[i],
                                     interpreter_describe_top(lua));
        }
    self->undoes = interpreter_has(self, UNDO);
    lua_newtable(lua);
    lua_settop(lua, HELD);
    return true;
}

/* Objects that are made from here on are this interpreter's own, and get numbers to match. */
static bool start(interpreter *self)
{
    assert(!self->started);
    if (interpreter_has(self, START)) {
        call_begin(self, START);
        if (!call_run(self, 0, 1))
            return false;
        lua_replace(self->lua, STATE);
    }
    self->objects = ALLOCATOR_LATE * ++self->script->interpreters;
    if (self->is_twin)
        environment_seed(self->lua, -1);
    self->kilobytes_at_start = (size_t)lua_gc(self->lua, LUA_GCCOUNT);
    return self->started = true;
}

interpreter *loader_new_interpreter(script *shared, bool is_twin)
{
    interpreter *self = calloc(1, sizeof *self);
    if (self) {
        self->script = shared;
        self->is_twin = is_twin;
        self->lua = lua_newstate(allocator_resize, self);
    }
    bt_error error;
    if (self && self->lua ? load(self) && start(self)
                          : script_fail(shared, bt_fail_memory(&error), &error))
        return self;
    interpreter_free(self);
    return NULL;
}
