/* Replaces `io.popen` and `os.execute`. What a command gives is the same for every interpreter, and
 * is recorded for ledgers and clusters. */
#include "script/commands.h"

#include "base/array.h"
#include "script/input_record.h"
#include "script/library.h"
#include "script/reading.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Which files a command reads cannot be seen, so each of its words is taken for one. */
static void note_command(lua_State *lua, const char *command)
{
    script *shared = interpreter_of(lua)->script;
    bt_error error;
    shared->has_run_commands = true;
    for (size_t length; shared->setting.output && *command; command += bt_max(length, 1)) {
        bool quoted = strchr("'\"", *command);
        length = quoted ? strcspn(command + 1, (char[]){*command, 0}) + 1
                        : strcspn(command, " \t\n'\"<>|;&()=");
        const char *word = lua_pushlstring(lua, command + quoted, length - quoted);
        library_check(lua, reading_check_output_clash(shared, word, &error), &error);
        lua_pop(lua, 1);
        length += quoted && command[length];
    }
}

typedef struct command_stream {
    luaL_Stream stream;
    int exit_status;
} command_stream;

static int close_command(lua_State *lua)
{
    const command_stream *self = lua_touserdata(lua, 1);
    fclose(self->stream.f);
    errno = 0;
    return luaL_execresult(lua, self->exit_status);
}

/* A command of the setup runs once for all interpreters. A later one runs each time, and `uncached`
 * gets its capture, for the caller to free. */
static bt_status run_command(interpreter *self, capture_source source, capture **uncached,
                             const capture **found, bt_error *error)
{
    assert(uncached || !self->started);
    script *shared = self->script;
    source.turn = self->started ? 1 : ++self->commands;
    if (!self->started)
        pthread_mutex_lock(&shared->reading_lock);
    bt_status status = capture_get(self->started ? uncached : &shared->captures, source,
                                   &shared->memory, shared->run, found, error);
    if (!self->started)
        pthread_mutex_unlock(&shared->reading_lock);
    if (status == BT_OK && !*found)
        return bt_fail(error, BT_SYSTEM_ERROR, "cannot run %s: %s", source.text, strerror(errno));
    return status == BT_OK && !self->is_twin ? input_record_command(self, *found, error) : status;
}

/* After the setup a command is taken for an action and no input, so a twin does not repeat it. */
static int os_execute(lua_State *lua)
{
    interpreter *self = interpreter_of(lua);
    const char *command = luaL_optstring(lua, 1, NULL);
    const capture *done = NULL;
    bt_error error;
    if (!command)
        return library_call_original(lua);
    note_command(lua, command);
    if (!self->started && self->script->is_replicated)
        library_check(
            lua,
            run_command(self, (capture_source){CAPTURE_STATUS, command, 0}, NULL, &done, &error),
            &error);
    if (done ||
        !self->is_twin) /* NOLINTNEXTLINE(cert-env33-c): the script has asked for the shell. */
        self->exit_status = done ? done->exit_status : system(command);
    errno = self->exit_status == -1 ? errno : 0;
    return luaL_execresult(lua, self->exit_status);
}

static bt_status open_command(interpreter *self, const char *command, command_stream *into,
                              bt_error *error)
{
    capture *uncached = NULL;
    const capture *output = NULL;
    bt_status status =
        run_command(self, (capture_source){CAPTURE_OUTPUT, command, 0}, &uncached, &output, error);
    if (status == BT_OK && (into->stream.f = fopen(output->file, "re")))
        *into = (command_stream){{into->stream.f, close_command}, output->exit_status};
    capture_free_all(uncached);
    if (status == BT_OK && !into->stream.f)
        return bt_fail(error, BT_SYSTEM_ERROR, "cannot run %s: %s", command, strerror(errno));
    return status;
}

static int io_popen(lua_State *lua)
{
    interpreter *self = interpreter_of(lua);
    const char *command = luaL_checkstring(lua, 1);
    bt_error error;
    note_command(lua, command);
    if (strcmp(luaL_optstring(lua, 2, "r"), "r") != 0 || !self->script->is_replicated)
        return library_call_original(lua);
    command_stream *made = lua_newuserdatauv(lua, sizeof *made, 0);
    *made = (command_stream){0};
    luaL_setmetatable(lua, LUA_FILEHANDLE);
    library_check(lua, open_command(self, command, made, &error), &error);
    return 1;
}

void commands_open(lua_State *lua)
{
    library_replace(lua, "io", "popen", io_popen);
    library_replace(lua, "os", "execute", os_execute);
}
