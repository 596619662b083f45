/* Opens a Lua script as a problem or a game, takes its fingerprint, and closes it. The file is read
 * once, so every interpreter runs the same text. */
#include "script/rules.h"

#include "base/array.h"
#include "base/digest.h"
#include "script/emptiness.h"
#include "script/game.h"
#include "script/input_record.h"
#include "script/pool.h"
#include "script/problem.h"
#include "script/standard_input.h"
#include "search/subproblem_check.h"

#include <stdlib.h>
#include <string.h>

/* Tries a second that even a slow machine makes with a script of the usual kind. */
static const double TRIES_PER_SECOND = 500e3;

static void close_script(bt_user_rules *user)
{
    script *self = (script *)user;
    if (self->has_thread_key) {
        interpreter_free(pthread_getspecific(self->thread_key));
        pthread_key_delete(self->thread_key);
    }
    while (self->idle)
        interpreter_free(pool_borrow(self));
    symbols_free(self->symbols);
    pthread_mutex_destroy(&self->lock);
    pthread_mutex_destroy(&self->reading_lock);
    bt_inputs_close(&self->inputs);
    sources_close(&self->read);
    file_versions_close(&self->versions);
    capture_free_all(self->captures);
    free(self->source);
    free(self->tests_emptiness);
    free(self->standard_input.bytes);
    free(self);
}

static bt_status digest_script(bt_user_rules *user, bt_fingerprint *print, bt_error *error)
{
    script *self = (script *)user;
    if (self->standard_input.length)
        BT_TRY(standard_input_finish(self, error));
    bt_digest_bytes(print, self->source, self->source_length);
    bt_digest_bytes(print, self->standard_input.bytes, self->standard_input.length);
    BT_TRY(sources_digest(&self->read, user->argv[0], print, error));
    self->fingerprinted = true;
    for (size_t i = 0; i < self->read.count; i++)
        BT_TRY(input_record_file(self, NULL, self->read.names[i], error));
    return BT_OK;
}

static bt_status read_source(script *self, bt_error *error)
{
    BT_TRY(sources_read_text(self->user.argv[0], true, &self->source, &self->source_length, error));
    for (size_t at = 0; at < self->source_length; at++)
        self->line_count += self->source[at] == '\n';
    return BT_OK;
}

/* A game's positions and a problem's remembered subtrees need half. Otherwise the engine has only
 * its stacks. */
static void share_memory(script *self, bt_run *run)
{
    bool needs_tables =
        self->user.is_game || self->user.problem.key || self->user.problem.subproblem;
    size_t wanted = self->budget / (needs_tables ? 2 : 4), left = self->memory.left;
    size_t taken = bt_min(wanted, left);
    bt_memory_budget_take(&self->memory, taken);
    self->budget -= taken;
    bt_run_set_memory(run, bt_max(taken, 1));
}

/* A misspelt optional function would otherwise change the rules in silence. */
static void report_unknown_fields(const script *self, const interpreter *lua)
{
    const char *unused[FUNCTIONS_END + 2] = {"players", "most_moves"};
    size_t count = self->user.is_game ? 2 : 0;
    for (function at = START; at < FUNCTIONS_END; at++)
        if (!interpreter_has(lua, at) && at != GOAL &&
            (self->user.is_game ? at == START || at == APPLY || at >= KEY : at <= MOVES))
            unused[count++] = FUNCTION_NAMES[at];
    unused[count] = NULL;
    for (lua_pushnil(lua->lua); lua_next(lua->lua, SCRIPT_TABLE); lua_pop(lua->lua, 1)) {
        const char *field = lua_type(lua->lua, -2) == LUA_TSTRING ? lua_tostring(lua->lua, -2) : "";
        bool known = !*field || strcmp(field, "players") == 0 || strcmp(field, "most_moves") == 0 ||
                     strcmp(field, "ordered_by_bound") == 0;
        for (function at = START; at < FUNCTIONS_END; at++)
            known |= strcmp(field, FUNCTION_NAMES[at]) == 0;
        if (!known && lua_isfunction(lua->lua, -1))
            self->setting.on_unknown_name(self->user.argv[0], "field", field, unused);
        else if (!known && self->user.is_game)
            self->setting.on_unknown_name(self->user.argv[0], "field", field,
                                          (const char *[]){unused[0], unused[1], NULL});
        else if (!known && interpreter_has(lua, COST) &&
                 (!interpreter_has(lua, GOAL) || interpreter_has(lua, BOUND)))
            self->setting.on_unknown_name(
                self->user.argv[0], "field", field,
                (const char *[]){"ordered_by_bound", interpreter_has(lua, GOAL) ? NULL : "goal",
                                 NULL});
    }
}

static bool describe(script *self, interpreter *lua)
{
    self->user.is_game = interpreter_has(lua, MOVES);
    report_unknown_fields(self, lua);
    if (self->user.is_game && interpreter_has(lua, CHOICES))
        return interpreter_blame(lua, MOVES,
                                 "a problem has choices and a game has moves; this has both");
    return (self->user.is_game ? script_as_game : script_as_problem)(self, lua);
}

bt_status script_open(int argc, char **argv, rules_setting setting, bt_run *run,
                      bt_user_rules **rules, bt_error *error)
{
    script *self = malloc(sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    *self = (script){.user = {.tries_per_second = TRIES_PER_SECOND,
                              .digest = digest_script,
                              .is_interpreted = true,
                              .inputs = &self->inputs,
                              .argc = argc,
                              .argv = argv,
                              .close = close_script},
                     .setting = setting,
                     .is_replicated =
                         !setting.for_check && (setting.by_units || bt_run_threads(run) > 1),
                     .inputs = {.lock = PTHREAD_MUTEX_INITIALIZER,
                                .read_again = input_record_again,
                                .context = self},
                     .reading_lock = PTHREAD_MUTEX_INITIALIZER,
                     .run = run,
                     .memory = {bt_run_memory(run)},
                     .budget = bt_run_memory(run),
                     .lock = PTHREAD_MUTEX_INITIALIZER};
    *rules = &self->user;
    if (!(self->symbols = symbols_new(&self->memory)))
        return bt_fail_memory(error);
    BT_TRY(read_source(self, error));
    BT_TRY(emptiness_mark_lines(self, error));
    interpreter *lua = pool_borrow(self);
    if (lua) {
        describe(self, lua);
        pool_give_back(lua);
    }
    share_memory(self, run);
    if (self->failure == BT_OK && self->user.is_game)
        BT_TRY(script_sample_game(self, error));
    if (self->failure == BT_OK && self->user.problem.subproblem && !setting.for_check)
        BT_TRY(bt_subproblem_check_cycles(&self->user.problem, error));
    return script_fault(self, error);
}
