/* Reports the mistakes of a script, with the line to look at, and frees interpreters. */
#include "script/interpreter.h"

#include "base/array.h"
#include "base/text.h"

#include <assert.h>
#include <stdarg.h>
#include <stdlib.h>

const char *const FUNCTION_NAMES[FUNCTIONS_END] = {
    [START] = "start", "choices",    "apply",   "solved", "undo",   "cost",
    "bound",           "subproblem", "goal",    "key",    "show",   "moves",
    "result",          "score",      "horizon", "turn",   "format", "parse"};

bool interpreter_blame(interpreter *self, function source, const char *format, ...)
{
    lua_Debug place = {.linedefined = -1};
    if (source && lua_isfunction(self->lua, (int)source)) {
        lua_pushvalue(self->lua, (int)source);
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

const char *interpreter_describe_top(lua_State *lua)
{
    int type = lua_type(lua, -1);
    if (type == LUA_TSTRING)
        return lua_pushfstring(
            lua, "the string '%s'",
            bt_text_excerpt(lua_tostring(lua, -1), (size_t)lua_rawlen(lua, -1)).text);
    if (type == LUA_TNIL || type == LUA_TBOOLEAN || type == LUA_TNUMBER)
        return luaL_tolstring(lua, -1, NULL);
    return lua_pushfstring(lua, "a %s", lua_typename(lua, type));
}

bool interpreter_expected(interpreter *self, function source, const char *expected)
{
    assert(source >= START && source < FUNCTIONS_END);
    return interpreter_blame(self, source, "%s must return %s, not %s", FUNCTION_NAMES[source],
                             expected, interpreter_describe_top(self->lua));
}

bool interpreter_require(interpreter *self, const function *needed, const char *kind)
{
    for (; *needed; needed++)
        if (!interpreter_has(self, *needed))
            return interpreter_blame(self, 0, "the script's table has no function '%s'; %s",
                                     FUNCTION_NAMES[*needed], kind);
    return true;
}

static void free_one(interpreter *self)
{
    assert(!self->calling);
    assert(!self->is_twin || !self->twin);
    lua_State *lua = self->lua;
    self->lua = NULL;
    if (lua)
        lua_close(lua);
    for (size_t size_class = 0; size_class < SPARE_CLASSES; size_class++)
        for (void *block; (block = self->spare_blocks[size_class]); free(block))
            self->spare_blocks[size_class] = *(void **)block;
    if (self->input)
        fclose(self->input);
    if (self->discarded)
        fclose(self->discarded);
    bt_memory_budget_return(&self->script->memory, self->credit - bt_min(self->debt, self->credit));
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

bool interpreter_check_new_name(interpreter *self, function field)
{
    lua_pushvalue(self->lua, (int)field);
    return lua_isnil(self->lua, -1) || lua_isfunction(self->lua, -1) ||
           interpreter_blame(
               self, 0,
               "%s must be a function, not %s; if the field means something else, rename it",
               FUNCTION_NAMES[field], interpreter_describe_top(self->lua));
}
