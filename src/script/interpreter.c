/* Every call into a script is protected, and none succeeds once the script has failed. */
#include "script/interpreter.h"

#include "base/array.h"
#include "base/text.h"
#include "script/allocator.h"
#include "script/environment.h"
#include "script/watchdog.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

const char *const FUNCTION_NAMES[FUNCTIONS_END] = {
    [START] = "start", "choices", "apply", "solved", "undo", "cost", "bound", "key", "show",
    "moves",           "result",  "turn",  "format", "parse"};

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

static bt_status explain(interpreter *self, int outcome, bt_error *error)
{
    BT_TRY(script_fault(self->script, error));
    if (outcome == LUA_ERRMEM)
        return script_out_of_memory(self->script, error);
    const char *message = lua_tostring(self->lua, -1);
    return bt_fail(error, BT_BAD_INPUT, "%s", message ? message : "an error without a message");
}

/* A failure counts even if the script has caught its error. */
static inline int call(interpreter *self, int arguments, int results)
{
    _Atomic bt_status *failure = &self->script->failure;
    if (atomic_load_explicit(failure, memory_order_relaxed) != BT_OK)
        return LUA_ERRRUN;
    self->calling = true;
    self->calls++;
    watchdog_enter(self);
    int outcome = lua_pcall(self->lua, arguments, results, ERROR_HANDLER);
    watchdog_leave();
    self->calling = false;
    if (self->refused)
        allocator_fail(self);
    return atomic_load_explicit(failure, memory_order_relaxed) == BT_OK ? outcome : LUA_ERRRUN;
}

bt_status interpreter_try(interpreter *self, int arguments, int results, bt_error *error)
{
    int outcome = call(self, arguments, results);
    return outcome == LUA_OK ? BT_OK : explain(self, outcome, error);
}

__attribute__((cold, noinline)) static bool fail_call(interpreter *self, int outcome)
{
    bt_error error;
    return script_fail(self->script, explain(self, outcome, &error), &error);
}

bool interpreter_call(interpreter *self, int arguments, int results)
{
    int outcome = call(self, arguments, results);
    return outcome == LUA_OK || fail_call(self, outcome);
}

bool interpreter_blame(interpreter *self, function guilty, const char *format, ...)
{
    lua_Debug place = {.linedefined = -1};
    if (guilty && lua_isfunction(self->lua, (int)guilty)) {
        lua_pushvalue(self->lua, (int)guilty);
        lua_getinfo(self->lua, ">S", &place);
    }
    bt_error error;
    char message[sizeof error.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    bool known = place.linedefined > 0;
    bt_fail(&error, BT_BAD_INPUT, "%s:%d: %s", known ? place.short_src : self->script->user.argv[0],
            known ? place.linedefined : self->last_line, message);
    return script_fail(self->script, BT_BAD_INPUT, &error);
}

static const char *describe_top(lua_State *lua)
{
    int type = lua_type(lua, -1);
    if (type == LUA_TSTRING)
        return lua_pushfstring(lua, "the string '%s'",
                               bt_text_excerpt(lua_tostring(lua, -1), lua_rawlen(lua, -1)).text);
    if (type == LUA_TNIL || type == LUA_TBOOLEAN || type == LUA_TNUMBER)
        return luaL_tolstring(lua, -1, NULL);
    return lua_pushfstring(lua, "a %s", lua_typename(lua, type));
}

bool interpreter_expected(interpreter *self, function guilty, const char *expected)
{
    return interpreter_blame(self, guilty, "%s must return %s, not %s", FUNCTION_NAMES[guilty],
                             expected, describe_top(self->lua));
}

bool interpreter_require(interpreter *self, const function *needed, const char *kind)
{
    for (; *needed; needed++)
        if (!interpreter_has(self, *needed))
            return interpreter_blame(self, 0, "the script's table has no function '%s'; %s",
                                     FUNCTION_NAMES[*needed], kind);
    return true;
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

static bool load(interpreter *self)
{
    lua_State *lua = self->lua;
    *(interpreter **)lua_getextraspace(lua) = self;
    lua_atpanic(lua, panic);
    luaL_checkstack(lua, HELD + LUA_MINSTACK, NULL);
    lua_pushcfunction(lua, place_error);
    lua_pushcfunction(lua, run_script);
    if (!interpreter_call(self, 0, SCRIPT_TABLE - ERROR_HANDLER))
        return false;
    if (!lua_istable(lua, SCRIPT_TABLE))
        return interpreter_blame(self, 0, "the script must return a table of functions, not %s",
                                 describe_top(lua));
    for (int i = START; i < FUNCTIONS_END; i++)
        if (!lua_isnil(lua, i) && !lua_isfunction(lua, i)) {
            lua_pushvalue(lua, i);
            return interpreter_blame(self, 0, "%s must be a function, not %s", FUNCTION_NAMES[i],
                                     describe_top(lua));
        }
    self->undoes = interpreter_has(self, UNDO);
    lua_newtable(lua);
    lua_settop(lua, HELD);
    return true;
}

/* Objects that are made from here on are this interpreter's own, and get numbers to match. */
static bool start(interpreter *self)
{
    if (interpreter_has(self, START)) {
        interpreter_begin(self, START);
        if (!interpreter_call(self, 0, 1))
            return false;
        lua_replace(self->lua, STATE);
    }
    self->objects = ALLOCATOR_LATE * ++self->script->interpreters;
    if (self->is_twin)
        environment_seed(self->lua, -1);
    return self->started = true;
}

interpreter *interpreter_new(script *shared, bool is_twin)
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

static void free_one(interpreter *self)
{
    lua_State *lua = self->lua;
    self->lua = NULL;
    if (lua)
        lua_close(lua);
    if (self->input)
        fclose(self->input);
    if (self->discarded)
        fclose(self->discarded);
    bt_memory_budget_return(&self->script->memory, self->credit - bt_min(self->debt, self->credit));
    free(self->key);
    free(self->moves.items);
    free(self->path);
    free(self);
}

void interpreter_free(interpreter *self)
{
    if (self && self->twin)
        free_one(self->twin);
    if (self)
        free_one(self);
}
