/* Repeats each call in a second interpreter, the twin, and compares hashes of the two results. A
 * twin is made when it is first needed, and is led down the path to where its original stands. */
#include "script/twin.h"

#include "base/hash.h"
#include "script/loader.h"
#include "script/path.h"
#include "script/positions.h"

#include <assert.h>
#include <string.h>

static uint64_t hash_value(lua_State *lua, int index)
{
    size_t length;
    int whole;
    if (lua_type(lua, index) == LUA_TSTRING) {
        const char *bytes = lua_tolstring(lua, index, &length);
        return bt_hash_bytes(bytes, length) + 2;
    }
    if (lua_type(lua, index) != LUA_TNUMBER)
        return (uint64_t)lua_toboolean(lua, index);
    lua_Integer integer = lua_tointegerx(lua, index, &whole);
    lua_Number number = lua_tonumber(lua, index);
    return whole ? bt_hash_word((uint64_t)integer) + 3 : bt_hash_bytes(&number, sizeof number);
}

/* Of all that the engine takes from the result of a call. */
static uint64_t hash_result(const interpreter *self, function called)
{
    lua_State *lua = self->lua;
    if (called == APPLY && !self->script->user.is_game)
        return (uint64_t)lua_toboolean(lua, HELD + 1);
    if (!lua_istable(lua, HELD + 1))
        return hash_value(lua, HELD + 1);
    uint64_t sum = 0;
    for (lua_Integer i = (lua_Integer)lua_rawlen(lua, HELD + 1); i; i--, lua_pop(lua, 1)) {
        lua_rawgeti(lua, HELD + 1, i);
        sum += bt_hash_word(hash_value(lua, -1));
    }
    return sum;
}

static bool disagree(interpreter *self, function called)
{
    return interpreter_blame(
        self, called,
        "%s gives another answer in another interpreter, since it depends on %s; only the order "
        "of choices may vary, so fix a seed or pass the value as an argument",
        FUNCTION_NAMES[called], self->suspicion);
}

static bool make_twin(interpreter *self)
{
    interpreter *twin = self->twin = loader_new_interpreter(self->script, true);
    if (!twin)
        return false;
    if (self->setup_draws != twin->setup_draws)
        return interpreter_blame(self, START,
                                 "the script would draw other random numbers on each thread and in "
                                 "each run, since its seed depends on %s; fix the seed, or use "
                                 "--threads 1 and no units",
                                 self->suspicion);
    if (self->script->user.is_game && hash_value(self->lua, STATE) != hash_value(twin->lua, STATE))
        return disagree(self, START);
    while (twin->depth < self->depth) {
        bt_choice choice = self->path[twin->depth];
        if (!path_ask(twin, CHOICES) || !path_ask_about(twin, APPLY, choice, 2))
            return false;
        if (!lua_toboolean(twin->lua, HELD + 1))
            return disagree(self, APPLY);
        if (!path_extend(twin, choice))
            return false;
    }
    return true;
}

static bool call_in_game(interpreter *twin, function called, const bt_word *position, int64_t move)
{
    call_begin(twin, called);
    positions_push(twin, position, twin->script->user.game.words);
    if (called == APPLY)
        values_push(twin, move, NARROW_SYMBOLS);
    return call_run(twin, called == APPLY ? 2 : 1, 1);
}

bool twin_repeat(interpreter *self, function called, const bt_word *position, int64_t step)
{
    assert(self->suspicion && !self->is_twin);
    if (!self->twin && !make_twin(self))
        return false;
    interpreter *twin = self->twin;
    assert(twin->depth == self->depth);
    twin->exit_status = self->exit_status;
    bool is_game = self->script->user.is_game, applies = called == APPLY && !is_game;
    if (!(is_game   ? call_in_game(twin, called, position, step)
          : applies ? path_ask_about(twin, APPLY, step, 2)
                    : path_ask(twin, called)))
        return false;
    if (hash_result(self, called) != hash_result(twin, called))
        return disagree(self, called);
    return !applies || !lua_toboolean(twin->lua, HELD + 1) || path_extend(twin, step);
}
