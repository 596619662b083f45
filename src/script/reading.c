/* Replaces the functions by which a script reads files, standard input and the environment. Every
 * interpreter gets the same from them, or the run fails; and what they give is recorded for ledgers
 * and clusters. */
#include "script/reading.h"

#include "base/array.h"
#include "base/file.h"
#include "script/input_record.h"
#include "script/library.h"
#include "script/standard_input.h"

#include <stdlib.h>

bt_status reading_check_output_clash(const script *shared, const char *name, bt_error *error)
{
    if (!bt_file_is_same(shared->setting.output, name))
        return BT_OK;
    return bt_fail(error, BT_BAD_INPUT,
                   "--output %s would replace a file that the script reads; name another file",
                   shared->setting.output);
}

/* --- Files --- */

static bt_status note_version(interpreter *self, const char *name, const struct stat *status,
                              bool writing, bt_error *error)
{
    script *shared = self->script;
    file_age age = file_versions_note(&shared->versions, name, status, writing);
    if (age == FILE_NO_MEMORY)
        return bt_fail_memory(error);
    if (writing)
        return BT_OK;
    if (age == FILE_CHANGED && !shared->has_run_commands)
        return bt_fail(error, BT_BAD_INPUT,
                       "%s has changed while the script was running; run this again", name);
    if (age == FILE_CHANGED || age == FILE_WRITTEN)
        interpreter_suspect(self, "a file that the script changes");
    if (shared->fingerprinted)
        return age == FILE_UNSEEN ? input_record_file(shared, self, name, error) : BT_OK;
    return self->is_twin || sources_add(&shared->read, name) ? BT_OK : bt_fail_memory(error);
}

/* Needs the lock. For a pipe, `name` becomes that of its capture. */
static bt_status note_file(interpreter *self, const char **name, bool writing, bt_error *error)
{
    script *shared = self->script;
    struct stat status = {0};
    const capture *kept;
    stat(*name, &status);
    mode_t kind = status.st_mode;
    BT_TRY(note_version(self, *name, S_ISREG(kind) ? &status : &(struct stat){0}, writing, error));
    if (writing)
        return BT_OK;
    BT_TRY(reading_check_output_clash(shared, *name, error));
    if (S_ISCHR(kind) && strcmp(*name, "/dev/null") != 0)
        interpreter_suspect(self, "a device");
    if (!S_ISFIFO(kind))
        return BT_OK;
    BT_TRY(capture_get(&shared->captures, (capture_source){CAPTURE_PIPE, *name, 0}, &shared->memory,
                       shared->run, &kept, error));
    *name = kept ? kept->file : *name;
    return BT_OK;
}

/* A twin changes no file but those that os.tmpname has given it. */
static bool may_change(lua_State *lua, const char *name)
{
    bool is_own = lua_getfield(lua, LUA_REGISTRYINDEX, name) == LUA_TBOOLEAN;
    lua_pop(lua, 1);
    return is_own || !interpreter_of(lua)->is_twin;
}

static void note_file_at(lua_State *lua, int index, bool writing)
{
    interpreter *self = interpreter_of(lua);
    if (!lua_isstring(lua, index))
        return;
    const char *name = lua_tostring(lua, index), *opened = name;
    bt_error error;
    pthread_mutex_lock(&self->script->reading_lock);
    bt_status status = note_file(self, &opened, writing, &error);
    pthread_mutex_unlock(&self->script->reading_lock);
    library_check(lua, status, &error);
    if (writing && !may_change(lua, name))
        opened = "/dev/null";
    if (opened != name) {
        lua_pushstring(lua, opened);
        lua_replace(lua, index);
    }
}

static int read_file(lua_State *lua)
{
    note_file_at(lua, 1, false);
    return library_call_original(lua);
}

static int write_file(lua_State *lua)
{
    note_file_at(lua, 1, true);
    return library_call_original(lua);
}

static int load_file(lua_State *lua)
{
    if (lua_isnoneornil(lua, 1)) {
        lua_settop(lua, (int)bt_max((size_t)lua_gettop(lua), 1));
        lua_pushliteral(lua, "/dev/stdin");
        lua_replace(lua, 1);
    }
    return read_file(lua);
}

/* A file that is opened to be added to and read is an input too. */
static int io_open(lua_State *lua)
{
    const char *mode = luaL_optstring(lua, 2, "r");
    if (strncmp(mode, "a+", 2) == 0)
        note_file_at(lua, 1, false);
    return (*mode == 'r' ? read_file : write_file)(lua);
}

/* Like a command, this may change files, and a twin only says that it has. */
static int os_remove(lua_State *lua)
{
    interpreter *self = interpreter_of(lua);
    self->script->has_run_commands = true;
    if (may_change(lua, luaL_checkstring(lua, 1)))
        return library_call_original(lua);
    lua_pushboolean(lua, true);
    return 1;
}

/* Renaming a file to itself is how Lua asks whether it exists. */
static int os_rename(lua_State *lua)
{
    if (!lua_rawequal(lua, 1, 2))
        return os_remove(lua);
    interpreter *self = interpreter_of(lua);
    const char *name = luaL_checkstring(lua, 1);
    bt_error error;
    if (self->script->setting.by_units && !self->is_twin)
        library_check(lua, input_record_file(self->script, self, name, &error), &error);
    return library_call_original(lua);
}

/* Stands in for one of `require`'s searchers, whose second result is the file. */
static int search_for_module(lua_State *lua)
{
    interpreter *self = interpreter_of(lua);
    bt_error error;
    lua_settop(lua, 1);
    lua_pushvalue(lua, LIBRARY_ORIGINAL);
    lua_pushvalue(lua, 1);
    lua_call(lua, 1, 2);
    note_file_at(lua, 3, false);
    bool is_last = lua_isfunction(lua, 2) || lua_toboolean(lua, lua_upvalueindex(3));
    if (is_last && self->script->fingerprinted && !self->is_twin)
        library_check(
            lua,
            input_record_module(self, lua_tostring(lua, 1), luaL_optstring(lua, 3, ""), &error),
            &error);
    return 2;
}

static int package_searchpath(lua_State *lua)
{
    interpreter *self = interpreter_of(lua);
    bt_error error;
    int results = library_call_original(lua), first = lua_gettop(lua) - results + 1;
    if (!self->script->setting.by_units || self->is_twin)
        return results;
    const char *wanted =
        lua_pushfstring(lua, "%s in %s", lua_tostring(lua, 1), lua_tostring(lua, 2));
    library_check(lua, input_record_module(self, wanted, luaL_optstring(lua, first, ""), &error),
                  &error);
    lua_pop(lua, 1);
    return results;
}

static void note_modules(lua_State *lua)
{
    lua_getglobal(lua, "package");
    lua_getfield(lua, -1, "searchers");
    for (lua_Integer i = 2, count = luaL_len(lua, -1); i <= count; i++) {
        lua_pushnil(lua);
        lua_rawgeti(lua, -2, i);
        lua_pushboolean(lua, i == count);
        lua_pushcclosure(lua, search_for_module, 3);
        lua_rawseti(lua, -2, i);
    }
    lua_pop(lua, 2);
}

/* --- Standard input --- */

static ssize_t read_standard_input(void *context, char *bytes, size_t room)
{
    interpreter *self = context;
    script *shared = self->script;
    size_t before = self->input_used;
    bt_error error;
    bt_status status =
        !before && shared->setting.by_units ? input_record_standard_input(shared, &error) : BT_OK;
    if (status == BT_OK)
        status = standard_input_read(shared, &self->input_used, bytes, room, &error);
    if (status == BT_OK)
        return (ssize_t)(self->input_used - before);
    script_fail(shared, status, &error);
    return -1;
}

FILE *reading_open_standard_input(interpreter *self)
{
    return fopencookie(self, "r", (cookie_io_functions_t){.read = read_standard_input});
}

/* --- The environment --- */

static bool names_a_rank(const char *name)
{
    return bt_file_stem_length(name, "_RANK") || bt_file_stem_length(name, "_RANKID") ||
           strcmp(name, "SLURM_PROCID") == 0 || strcmp(name, "SLURM_LOCALID") == 0;
}

/* A script may print its rank, so long as its rules do not depend on it. */
static int os_getenv(lua_State *lua)
{
    interpreter *self = interpreter_of(lua);
    const char *name = luaL_checkstring(lua, 1), *value = getenv(name);
    bt_error error;
    if (value && self->script->setting.on_cluster && names_a_rank(name)) {
        interpreter_suspect(self, "the number of its rank");
        lua_pushfstring(lua, "%s%s", self->is_twin ? "1" : "", value);
        return 1;
    }
    if (self->script->setting.by_units)
        library_check(lua, input_record_variable(self->script, name, &error), &error);
    return library_call_original(lua);
}

void reading_open(lua_State *lua)
{
    static const struct {
        const char *table, *name;
        lua_CFunction replacement;
    } REPLACED[] = {
        {"io", "open", io_open},     {"io", "lines", read_file},
        {"io", "input", read_file},  {"io", "output", write_file},
        {"_G", "dofile", load_file}, {"_G", "loadfile", load_file},
        {"os", "remove", os_remove}, {"os", "rename", os_rename},
        {"os", "getenv", os_getenv}, {"package", "searchpath", package_searchpath},
    };
    for (size_t i = 0; i < BT_LENGTH(REPLACED); i++)
        library_replace(lua, REPLACED[i].table, REPLACED[i].name, REPLACED[i].replacement);
    note_modules(lua);
}
