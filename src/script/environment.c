/* Lua's standard libraries, changed in three ways. Every interpreter sees the same standard input
 * and random numbers, so that each builds the same problem. The files that it reads are noted. And
 * nothing that a script prints or does can pass for an answer. */
#include "script/environment.h"

#include "base/array.h"
#include "script/watchdog.h"

#include <lualib.h>
#include <string.h>
#include <unistd.h>

enum { READ_BYTES = 1 << 16 };

/* Needs the lock. False on failure. */
static bool read_more(script *shared)
{
    if (BT_RESERVE(shared->input, shared->input_capacity, shared->input_length + READ_BYTES, NULL))
        return false;
    ssize_t length = read(STDIN_FILENO, shared->input + shared->input_length, READ_BYTES);
    shared->input_ended = length == 0;
    shared->input_length += length > 0 ? (size_t)length : 0;
    return length >= 0 && bt_account_take(&shared->memory, (size_t)length);
}

static const bt_error UNREADABLE = {
    "standard input cannot be read, or does not fit the memory budget"};

bt_status environment_finish_input(script *shared, bt_error *error)
{
    while (shared->input_length && !shared->input_ended)
        if (!read_more(shared))
            return bt_fail(error, BT_SYSTEM_ERROR, "%s", UNREADABLE.message);
    return BT_OK;
}

static ssize_t read_input(void *context, char *bytes, size_t room)
{
    interpreter *self = context;
    script *shared = self->script;
    pthread_mutex_lock(&shared->lock);
    bool readable =
        self->input_used < shared->input_length || shared->input_ended || read_more(shared);
    size_t length = bt_min(room, shared->input_length - self->input_used);
    if (length)
        memcpy(bytes, shared->input + self->input_used, length);
    self->input_used += length;
    pthread_mutex_unlock(&shared->lock);
    return readable || script_fail(shared, BT_SYSTEM_ERROR, &UNREADABLE) ? (ssize_t)length : -1;
}

static void redirect(lua_State *lua, const char *name, FILE *file)
{
    lua_getglobal(lua, "io");
    lua_getfield(lua, -1, name);
    ((luaL_Stream *)lua_touserdata(lua, -1))->f = file;
    lua_pop(lua, 2);
}

static void note_file(lua_State *lua, int at)
{
    script *shared = interpreter_of(lua)->script;
    if (lua_type(lua, at) != LUA_TSTRING)
        return;
    pthread_mutex_lock(&shared->lock);
    bool noted = sources_add(&shared->read, lua_tostring(lua, at));
    pthread_mutex_unlock(&shared->lock);
    if (!noted)
        luaL_error(lua, "there is no memory to note a file");
}

/* Stands in for a function whose first argument is a file, and whose second may be a mode. Calling
 * the real one directly keeps its name in messages. */
static int read_noting(lua_State *lua)
{
    if (!lua_toboolean(lua, lua_upvalueindex(2)) || *luaL_optstring(lua, 2, "r") == 'r')
        note_file(lua, 1);
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

/* Stands in for one of `require`'s searchers, whose second result is the file. */
static int search_noting(lua_State *lua)
{
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_pushvalue(lua, 1);
    lua_call(lua, 1, 2);
    note_file(lua, -1);
    return 2;
}

static void note_reading(lua_State *lua)
{
    static const char *const READERS[][2] = {
        {"io", "open"}, {"io", "lines"}, {"io", "input"}, {"_G", "dofile"}, {"_G", "loadfile"}};
    for (size_t i = 0; i < BT_LENGTH(READERS); i++) {
        lua_getglobal(lua, READERS[i][0]);
        lua_getfield(lua, -1, READERS[i][1]);
        lua_pushboolean(lua, i == 0);
        lua_pushcclosure(lua, read_noting, 2);
        lua_setfield(lua, -2, READERS[i][1]);
        lua_pop(lua, 1);
    }
    lua_getglobal(lua, "package");
    lua_getfield(lua, -1, "searchers");
    for (lua_Integer i = 2; i <= luaL_len(lua, -1); i++) {
        lua_rawgeti(lua, -1, i);
        lua_pushcclosure(lua, search_noting, 1);
        lua_rawseti(lua, -2, i);
    }
    lua_pop(lua, 2);
}

static int print_remark(lua_State *lua)
{
    luaL_Buffer text;
    int count = lua_gettop(lua);
    luaL_buffinit(lua, &text);
    for (int i = 1; i <= count; i++) {
        luaL_addstring(&text, i > 1 ? "\t" : "");
        luaL_tolstring(lua, i, NULL);
        luaL_addvalue(&text);
    }
    luaL_addchar(&text, '\n');
    fwrite(luaL_buffaddr(&text), 1, luaL_bufflen(&text), stderr);
    return 0;
}

static int refuse_exit(lua_State *lua)
{
    return luaL_error(lua, "the script called os.exit; to give a reason, call error");
}

static void set_arguments(lua_State *lua, const script *shared)
{
    lua_newtable(lua);
    for (int i = 0; i < shared->own.argc; i++) {
        lua_pushstring(lua, shared->own.argv[i]);
        lua_rawseti(lua, -2, i);
    }
    lua_setglobal(lua, "arg");
}

/* `require` looks beside the script first. */
static void set_path(lua_State *lua, const char *file)
{
    const char *slash = strrchr(file, '/');
    lua_getglobal(lua, "package");
    lua_pushlstring(lua, file, slash ? (size_t)(slash - file + 1) : 0);
    lua_pushliteral(lua, "?.lua;");
    lua_getfield(lua, -3, "path");
    lua_concat(lua, 3);
    lua_setfield(lua, -2, "path");
    lua_pop(lua, 1);
}

void environment_open(interpreter *self)
{
    lua_State *lua = self->lua;
    luaL_openlibs(lua);
    watchdog_open(lua);
    note_reading(lua);
    set_arguments(lua, self->script);
    set_path(lua, self->script->own.argv[0]);
    if (!(self->input = fopencookie(self, "r", (cookie_io_functions_t){.read = read_input})))
        luaL_error(lua, "there is no memory for standard input");
    redirect(lua, "stdin", self->input);
    redirect(lua, "stdout", stderr);
    lua_register(lua, "print", print_remark);
    lua_getglobal(lua, "os");
    lua_pushcfunction(lua, refuse_exit);
    lua_setfield(lua, -2, "exit");
    lua_getglobal(lua, "math");
    lua_getfield(lua, -1, "randomseed");
    lua_pushinteger(lua, 0);
    lua_call(lua, 1, 0);
    lua_pop(lua, 2);
}
