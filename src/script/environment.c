/* Lua's standard libraries, changed so that every interpreter has the same rules, and so that
 * nothing that a script prints or does can pass for an answer. */
#include "script/environment.h"

#include "script/commands.h"
#include "script/key_order.h"
#include "script/library.h"
#include "script/nondeterminism.h"
#include "script/object_names.h"
#include "script/quicksort.h"
#include "script/reading.h"
#include "script/watchdog.h"

#include <lualib.h>
#include <string.h>

static const char SEEDER[] = "backtrack.randomseed";

static void redirect(lua_State *lua, const char *name, FILE *file)
{
    lua_getglobal(lua, "io");
    lua_getfield(lua, -1, name);
    ((luaL_Stream *)lua_touserdata(lua, -1))->f = file;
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
    if (!interpreter_of(lua)->is_twin)
        fwrite(luaL_buffaddr(&text), 1, luaL_bufflen(&text), stderr);
    return 0;
}

static int refuse_exit(lua_State *lua)
{
    bt_error error;
    luaL_where(lua, 1);
    bt_fail(&error, BT_BAD_INPUT, "%sthe script called os.exit; to give a reason, call error",
            lua_tostring(lua, -1));
    library_check(lua, BT_BAD_INPUT, &error);
    return 0;
}

/* The locale is the whole process's, so it stays C. */
static int keep_locale(lua_State *lua)
{
    const char *name = luaL_optstring(lua, 1, "");
    bool plain = !*name || strcmp(name, "C") == 0 || strcmp(name, "POSIX") == 0;
    lua_pushstring(lua, plain ? "C" : NULL);
    return 1;
}

/* The temporary files of a twin's setup are written, since it may read them back. */
static int write_in_twin(lua_State *lua)
{
    if (interpreter_of(lua)->started)
        lua_settop(lua, luaL_testudata(lua, 1, LUA_FILEHANDLE) != NULL);
    return library_call_original(lua);
}

static void silence(interpreter *self)
{
    lua_State *lua = self->lua;
    if (!(self->discarded = fopen("/dev/null", "we")))
        luaL_error(lua, "cannot open /dev/null");
    redirect(lua, "stdout", self->discarded);
    redirect(lua, "stderr", self->discarded);
    library_replace(lua, "io", "write", write_in_twin);
    luaL_getmetatable(lua, LUA_FILEHANDLE);
    lua_getfield(lua, -1, "__index");
    lua_getfield(lua, -1, "write");
    library_wrap(lua, write_in_twin);
    lua_setfield(lua, -2, "write");
    lua_pop(lua, 2);
}

static void set_arguments(lua_State *lua, const script *shared)
{
    lua_newtable(lua);
    for (int i = 0; i < shared->user.argc; i++) {
        lua_pushstring(lua, shared->user.argv[i]);
        lua_rawseti(lua, -2, i);
    }
    lua_setglobal(lua, "arg");
}

/* `require` looks beside the script first. */
static void set_path(lua_State *lua, const char *file)
{
    lua_getglobal(lua, "package");
    lua_pushlstring(lua, file, sources_folder_length(file));
    lua_pushliteral(lua, "?.lua;");
    lua_getfield(lua, -3, "path");
    lua_concat(lua, 3);
    lua_setfield(lua, -2, "path");
    lua_pop(lua, 1);
}

void environment_seed(lua_State *lua, lua_Integer seed)
{
    lua_getfield(lua, LUA_REGISTRYINDEX, SEEDER);
    lua_pushinteger(lua, seed);
    lua_call(lua, 1, 0);
}

void environment_open(interpreter *self)
{
    lua_State *lua = self->lua;
    luaL_openlibs(lua);
    lua_getglobal(lua, "math");
    lua_getfield(lua, -1, "randomseed");
    lua_setfield(lua, LUA_REGISTRYINDEX, SEEDER);
    lua_pop(lua, 1);
    environment_seed(lua, 0);
    watchdog_open(lua);
    key_order_open(lua);
    object_names_open(lua);
    quicksort_open(lua);
    nondeterminism_open(lua);
    reading_open(lua);
    commands_open(lua);
    set_arguments(lua, self->script);
    set_path(lua, self->script->user.argv[0]);
    if (!(self->input = reading_open_standard_input(self)))
        luaL_error(lua, "there is no memory for standard input");
    redirect(lua, "stdin", self->input);
    redirect(lua, "stdout", stderr);
    lua_register(lua, "print", print_remark);
    library_replace(lua, "os", "exit", refuse_exit);
    library_replace(lua, "os", "setlocale", keep_locale);
    if (self->is_twin)
        silence(self);
}
