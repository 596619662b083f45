/*
 * A script as a game. Each thread borrows an interpreter at its first call,
 * and gives it back when it ends. After a failure, every position has no
 * moves.
 */
#include "script/game.h"

#include "base/array.h"
#include "game/game.h"
#include "game/spot_check.h"
#include "script/call.h"
#include "script/drawing.h"
#include "script/pool.h"
#include "script/position_text.h"
#include "script/positions.h"
#include "script/twin.h"
#include "script/values.h"

#include <stdlib.h>
#include <string.h>

enum { USUAL_MOST_MOVES = 4096, MOST_MOVES = 65535, MEASURED_PLIES = 32, CHECKED_PLIES = 600 };

static void give_back(void *lua)
{
    pool_give_back(lua);
}

/* NULL after a failure. */
static interpreter *own_interpreter(const void *rules)
{
    script *shared = (script *)rules;
    interpreter *self = pthread_getspecific(shared->thread_key);
    if (self || shared->failure != BT_OK || !(self = pool_borrow(shared)))
        return self;
    if (pthread_setspecific(shared->thread_key, self) == 0)
        return self;
    bt_error error;
    pool_give_back(self);
    script_fail(shared, bt_fail_memory(&error), &error);
    return NULL;
}

static size_t words_of(const void *rules)
{
    return ((const script *)rules)->user.game.words;
}

static interpreter *begin(const void *rules, function called, const bt_word *position)
{
    interpreter *self = own_interpreter(rules);
    if (self) {
        call_begin(self, called);
        positions_push(self, position, words_of(rules));
    }
    return self;
}

static interpreter *ask(const void *rules, function called, const bt_word *position)
{
    interpreter *self = begin(rules, called, position);
    bool answered =
        self && call_run(self, 1, 1) && (called == SHOW || twin_agrees(self, called, position, 0));
    return answered ? self : NULL;
}

static void start(const void *rules, bt_word *position)
{
    positions_widen((script *)rules, ((const script *)rules)->first_position, position,
                    words_of(rules));
}

static size_t moves(const void *rules, const bt_word *position, bt_move *out)
{
    interpreter *self = ask(rules, MOVES, position);
    size_t most = ((const script *)rules)->user.game.most_moves;
    if (!self)
        return 0;
    self->moves.length = 0;
    if (!values_read_list(self, MOVES, NARROW_SYMBOLS, &self->moves))
        return 0;
    if (self->moves.length > most)
        return interpreter_blame(
            self, MOVES,
            "a position has %zu moves, which is over %zu; most_moves = N in the "
            "script's table allows up to %d",
            self->moves.length, most, MOST_MOVES);
    if (!self->moves.length && interpreter_has(self, SCORE))
        return interpreter_blame(
            self, MOVES,
            "a position has no move and no score; give it a score, or a move that passes");
    for (size_t i = 0; i < self->moves.length; i++)
        out[i] = (bt_move)self->moves.items[i];
    return self->moves.length;
}

static void apply(const void *rules, const bt_word *position, bt_move move, bt_word *next)
{
    interpreter *self = begin(rules, APPLY, position);
    if (self)
        values_push(self, move, NARROW_SYMBOLS);
    bool applied = self && call_run(self, 2, 1) && twin_agrees(self, APPLY, position, move) &&
                   positions_read(self, APPLY, next, words_of(rules));
    if (!applied)
        memmove(next, position, words_of(rules) * sizeof *next);
}

static bt_value result(const void *rules, const bt_word *position)
{
    static const char *const NAMES[] = {[BT_LOSS] = "loss", [BT_DRAW] = "draw", [BT_WIN] = "win"};
    interpreter *self = ask(rules, RESULT, position);
    if (!self || !lua_toboolean(self->lua, -1))
        return BT_UNDECIDED;
    for (bt_value value = BT_LOSS; value <= BT_WIN && lua_type(self->lua, -1) == LUA_TSTRING;
         value++)
        if (strcmp(lua_tostring(self->lua, -1), NAMES[value]) == 0)
            return value;
    interpreter_expected(self, RESULT, "\"win\", \"loss\", \"draw\" or nil");
    return BT_UNDECIDED;
}

static bool read_integer(interpreter *self, int64_t least, int64_t most, int64_t *number)
{
    return lua_type(self->lua, -1) == LUA_TNUMBER && values_to_integer(self->lua, number) &&
           least <= *number && *number <= most;
}

static bool score(const void *rules, const bt_word *position, int32_t *margin)
{
    interpreter *self = ask(rules, SCORE, position);
    int64_t number = 0;
    if (!self || !lua_toboolean(self->lua, -1))
        return false;
    if (!read_integer(self, -BT_MARGIN_MAX, BT_MARGIN_MAX, &number))
        return interpreter_expected(
            self, SCORE,
            "nil or an integer within a billion (or be renamed, if it is not to give margins)");
    *margin = (int32_t)number;
    return true;
}

static uint32_t horizon(const void *rules, const bt_word *position)
{
    interpreter *self = ask(rules, HORIZON, position);
    int64_t number = 0;
    if (self && !read_integer(self, 0, INT64_MAX, &number))
        interpreter_expected(self, HORIZON,
                             "a number of plies (or be renamed, if it is not to give one)");
    return (uint32_t)bt_min((size_t)number, UINT32_MAX);
}

static void key(const void *rules, const bt_word *position, bt_word *made)
{
    interpreter *self = ask(rules, KEY, position);
    size_t words = ((const script *)rules)->user.game.hints.key_words;
    if (!self || !positions_read(self, KEY, made, words))
        memset(made, 0, words * sizeof *made);
}

static int turn(const void *rules, const bt_word *position)
{
    interpreter *self = ask(rules, TURN, position);
    lua_Integer player =
        self && lua_type(self->lua, -1) == LUA_TNUMBER ? lua_tointeger(self->lua, -1) : 0;
    if (self && player != 1 && player != 2)
        interpreter_expected(self, TURN, "1 or 2");
    return player == 2 ? 2 : 1;
}

/* --- Text --- */

static bool is_start(const void *rules, const bt_word *position)
{
    bt_word first[POSITIONS_WORDS_MAX];
    start(rules, first);
    return bt_words_equal(first, position, words_of(rules));
}

static void format(const void *rules, const bt_word *position, char *text)
{
    interpreter *self = begin(rules, FORMAT, position);
    snprintf(text, BT_TEXT_SIZE, "?");
    if (!self || (interpreter_has(self, FORMAT) && !call_run(self, 1, 1)))
        return;
    size_t length;
    const char *bytes = lua_tolstring(self->lua, -1, &length);
    if (!bytes)
        interpreter_expected(self, FORMAT, "a string");
    else if (!length && is_start(rules, position))
        snprintf(text, BT_TEXT_SIZE, "-");
    else if (!position_text_write(bytes, length, text))
        interpreter_blame(self, FORMAT,
                          "a position's text must be under %d bytes; format can shorten it",
                          BT_TEXT_SIZE);
}

/* Leaves the value on top of the stack. */
static bt_status interpret(interpreter *self, const char *text, bt_error *error)
{
    lua_State *lua = self->lua;
    call_begin(self, PARSE);
    position_text_push(lua, text);
    if (interpreter_has(self, PARSE)) {
        BT_TRY(call_try(self, 1, 2, error));
        if (!lua_toboolean(lua, -2))
            return bt_fail(error, BT_BAD_INPUT, "%s",
                           lua_isstring(lua, -1) ? lua_tostring(lua, -1)
                                                 : "the script's parse refuses it");
        lua_pop(lua, 1);
        return BT_OK;
    }
    positions_push(self, &self->script->first_position, 1);
    if (lua_type(lua, -1) == LUA_TSTRING)
        lua_pop(lua, 1);
    else if (!lua_stringtonumber(lua, text) || !lua_isinteger(lua, -1))
        return bt_fail(error, BT_BAD_INPUT, "a position of this game is an integer%s",
                       interpreter_has(self, FORMAT)
                           ? "; to read what format writes, add a function parse"
                           : "");
    return BT_OK;
}

static bt_status parse(const void *rules, const char *text, bt_word *position, bt_error *error)
{
    interpreter *self = own_interpreter(rules);
    start(rules, position);
    if (self) {
        BT_TRY(interpret(self, text, error));
        positions_read(self, PARSE, position, words_of(rules));
    }
    return script_fault(rules, error);
}

static void name_move(const void *rules, const bt_word *position, bt_move move, char *text)
{
    (void)position;
    const char *name = values_name((script *)rules, move, NARROW_SYMBOLS);
    if (name)
        snprintf(text, BT_TEXT_SIZE, "%s", name);
    else
        snprintf(text, BT_TEXT_SIZE, "%d", move);
}

static void draw(const void *rules, const bt_word *position, bt_drawing *drawing)
{
    interpreter *self = ask(rules, SHOW, position);
    if (self)
        drawing_read(self, drawing);
}

/* --- Setting up --- */

static int push_setting(lua_State *lua, const char *name)
{
    lua_settop(lua, HELD);
    lua_pushstring(lua, name);
    return lua_rawget(lua, SCRIPT_TABLE);
}

static bool read_settings(script *self, interpreter *lua)
{
    bt_game *game = &self->user.game;
    if (push_setting(lua->lua, "most_moves") != LUA_TNIL) {
        lua_Integer most = lua_tointeger(lua->lua, -1);
        if (most < 1 || most > MOST_MOVES)
            return interpreter_blame(lua, 0, "most_moves must be from 1 to %d", MOST_MOVES);
        game->most_moves = (size_t)most;
    }
    int type = push_setting(lua->lua, "players");
    for (int i = 0; i < 2 && type != LUA_TNIL; i++) {
        if (type != LUA_TTABLE || lua_rawgeti(lua->lua, HELD + 1, i + 1) != LUA_TSTRING)
            return interpreter_blame(lua, 0, "players must be a list of two names");
        snprintf(self->players[i], sizeof self->players[i], "%s", lua_tostring(lua->lua, -1));
        game->text.players[i] = self->players[i];
    }
    return true;
}

static bool check_new_names(interpreter *lua)
{
    if (!interpreter_check_new_name(lua, SCORE) || !interpreter_check_new_name(lua, HORIZON))
        return false;
    return !interpreter_has(lua, SCORE) || !interpreter_has(lua, RESULT) ||
           interpreter_blame(lua, SCORE,
                             "a game has either a result or a score; if the field 'score' means "
                             "something else, rename it");
}

bool script_as_game(script *self, interpreter *lua)
{
    self->user.game = (bt_game){.rules = self,
                                .words = 1,
                                .most_moves = USUAL_MOST_MOVES,
                                .start = start,
                                .moves = moves,
                                .apply = apply,
                                .result = interpreter_has(lua, RESULT) ? result : NULL,
                                .turn = interpreter_has(lua, TURN) ? turn : NULL,
                                .hints = {.horizon = interpreter_has(lua, HORIZON) ? horizon : NULL,
                                          .key_words = 1,
                                          .key = interpreter_has(lua, KEY) ? key : NULL},
                                .text = {.format = format,
                                         .parse = parse,
                                         .name_move = name_move,
                                         .draw = interpreter_has(lua, SHOW) ? draw : NULL},
                                .fault = script_fault};
    bt_error error;
    self->user.lacks_parse = !interpreter_has(lua, FORMAT) || !interpreter_has(lua, PARSE);
    self->user.game.score = interpreter_has(lua, SCORE) ? score : NULL;
    if (!(self->has_thread_key = pthread_key_create(&self->thread_key, give_back) == 0))
        return script_fail(self, bt_fail_memory(&error), &error);
    if (!interpreter_require(lua, (function[]){START, APPLY, 0},
                             "a game needs start, moves and apply") ||
        !read_settings(self, lua) || !check_new_names(lua))
        return false;
    lua_pushvalue(lua->lua, STATE);
    return positions_read(lua, START, &self->first_position, 1);
}

/* Strings that vary in length get room to grow further than the sample has seen. */
static size_t words_for(size_t longest, bool varied)
{
    return longest ? positions_words_for(longest - 1 + (varied ? longest / 4 + 4 : 0)) : 1;
}

/* `check` looks for faults itself, and needs no measure: a position that does not fit is numbered.
 */
static bt_status spot_check(script *self, size_t plies, bt_error *error)
{
    return self->setting.for_check ? BT_OK : bt_game_spot_check(&self->user.game, plies, error);
}

bt_status script_sample_game(script *self, bt_error *error)
{
    bt_game *game = &self->user.game;
    size_t first = self->longest_position;
    bool checks = game->hints.key || game->hints.horizon || game->score;
    if (first || checks)
        BT_TRY(spot_check(self, checks ? CHECKED_PLIES : MEASURED_PLIES, error));
    if (!checks && self->longest_position > first)
        BT_TRY(spot_check(self, CHECKED_PLIES, error));
    game->words = words_for(self->longest_position, self->longest_position > first);
    game->hints.key_words = words_for(self->longest_key, true);
    return BT_OK;
}
