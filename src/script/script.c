/* Reads a script once, lends out its interpreters, and keeps its first failure. */
#include "script/interpreter.h"

#include "base/array.h"
#include "base/digest.h"
#include "base/text.h"
#include "script/environment.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Tries a second that even a slow machine makes with a script of the usual kind. */
static const double PACE = 500e3;

bool script_fail(script *self, bt_status status, const bt_error *error)
{
    pthread_mutex_lock(&self->lock);
    if (self->failure == BT_OK) {
        self->failure_message = *error;
        self->failure = status;
    }
    pthread_mutex_unlock(&self->lock);
    return false;
}

bt_status script_fault(const void *rules, bt_error *error)
{
    const script *self = rules;
    bt_status status = self->failure;
    return status == BT_OK ? BT_OK : bt_fail(error, status, "%s", self->failure_message.message);
}

bt_status script_out_of_memory(const script *self, bt_error *error)
{
    return bt_fail(error, BT_OUT_OF_MEMORY,
                   "%s needs more than its %zuK of the memory budget, for all its threads together",
                   self->own.argv[0], self->budget >> 10);
}

interpreter *script_borrow(script *self)
{
    pthread_mutex_lock(&self->lock);
    interpreter *lua = self->idle;
    self->idle = lua ? lua->next_idle : NULL;
    pthread_mutex_unlock(&self->lock);
    return lua ? lua : interpreter_new(self);
}

void script_give_back(interpreter *lua)
{
    script *self = lua->script;
    pthread_mutex_lock(&self->lock);
    lua->next_idle = self->idle;
    self->idle = lua;
    pthread_mutex_unlock(&self->lock);
}

static void close_script(own_rules *own)
{
    script *self = (script *)own;
    if (self->has_thread_key) {
        interpreter_free(pthread_getspecific(self->thread_key));
        pthread_key_delete(self->thread_key);
    }
    while (self->idle)
        interpreter_free(script_borrow(self));
    symbols_free(self->symbols);
    pthread_mutex_destroy(&self->lock);
    sources_close(&self->read);
    free(self->source);
    free(self->input);
    free(self);
}

static bt_status digest_script(own_rules *own, bt_fingerprint *print, bt_error *error)
{
    script *self = (script *)own;
    BT_TRY(environment_finish_input(self, error));
    bt_digest_bytes(print, self->source, self->source_length);
    bt_digest_bytes(print, self->input, self->input_length);
    return sources_digest(&self->read, own->argv[0], print, error);
}

/* A first line that starts with # is for the shell. */
static bt_status read_lines(script *self, bt_text *text, bt_error *error)
{
    for (size_t capacity = 0;;) {
        BT_TRY(bt_text_next(text, error));
        size_t length = text->number == 1 && *text->line == '#' ? 0 : strlen(text->line);
        BT_TRY(BT_RESERVE(self->source, capacity, self->source_length + length + 1, error));
        memcpy(self->source + self->source_length, text->line, length);
        self->source_length += length;
        self->source[self->source_length++] = '\n';
    }
}

static bt_status read_source(script *self, bt_error *error)
{
    FILE *file = fopen(self->own.argv[0], "rbe");
    if (!file)
        return bt_fail(error, BT_BAD_INPUT, "cannot open %s: %s", self->own.argv[0],
                       strerror(errno));
    bt_text text = bt_text_open(file, self->own.argv[0]);
    bt_status status = read_lines(self, &text, error);
    bt_text_close(&text);
    fclose(file);
    return status == BT_END ? BT_OK : status;
}

/* A game's positions and a problem's remembered subtrees need half. Otherwise the engine has only
 * its stacks. */
static void share_memory(script *self, bt_run *run)
{
    bool needs_tables = self->own.is_game || self->own.problem.key;
    size_t wanted = self->budget / (needs_tables ? 2 : 4), left = self->memory.left;
    size_t taken = bt_min(wanted, left);
    bt_account_take(&self->memory, taken);
    self->budget -= taken;
    bt_run_set_memory(run, bt_max(taken, 1));
}

static bool describe(script *self, interpreter *lua)
{
    self->own.is_game = interpreter_has(lua, MOVES);
    if (self->own.is_game && interpreter_has(lua, CHOICES))
        return interpreter_blame(lua, MOVES,
                                 "a problem has choices and a game has moves; this has both");
    return (self->own.is_game ? script_as_game : script_as_problem)(self, lua);
}

bt_status script_open(int argc, char **argv, bt_run *run, own_rules **rules, bt_error *error)
{
    script *self = malloc(sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    *self = (script){{.pace = PACE, digest_script, argc, argv, close_script},
                     .run = run,
                     .memory = {bt_run_memory(run)},
                     .budget = bt_run_memory(run),
                     .lock = PTHREAD_MUTEX_INITIALIZER};
    *rules = &self->own;
    if (!(self->symbols = symbols_new(&self->memory)))
        return bt_fail_memory(error);
    BT_TRY(read_source(self, error));
    interpreter *lua = script_borrow(self);
    if (lua) {
        describe(self, lua);
        script_give_back(lua);
    }
    share_memory(self, run);
    return script_fault(self, error);
}
