/* A script as a problem. A state is an interpreter, which holds the script's own state and all
 * those before it. */
#include "script/problem.h"

#include "script/drawing.h"
#include "script/path.h"
#include "script/pool.h"
#include "script/state_text.h"
#include "script/twin.h"

#include <math.h>
#include <string.h>

enum { KEPT_BYTES = 128 << 10, KEPT_STATES = 32 };

static bt_status outcome(const interpreter *self, bool succeeded, bt_error *error)
{
    return succeeded ? BT_OK : script_fault(self->script, error);
}

BT_INLINE bool ask(interpreter *self, function called)
{
    return path_ask(self, called) &&
           (called == BOUND || called == SHOW || twin_agrees(self, called, NULL, 0));
}

static bt_status start(const void *rules, void **state, bt_error *error)
{
    return (*state = pool_borrow((script *)rules)) ? BT_OK : script_fault(rules, error);
}

/* Lua collects garbage when its memory has doubled, so that much may be there in any case. */
static size_t memory(void *state)
{
    const interpreter *self = state;
    size_t kilobytes = (size_t)lua_gc(self->lua, LUA_GCCOUNT);
    return (kilobytes - bt_min(kilobytes, 2 * self->kilobytes_at_start)) << 10;
}

/* One that stopped halfway may have changed more than its state, and cannot be used again. Nor
 * can one under `check`, which needs fresh ones. Any * other drops the states of its deepest path,
 * which would count against the next search. */
static void finish(void *state)
{
    interpreter *self = state;
    if (self->depth || self->script->setting.for_check) {
        interpreter_free(self);
        return;
    }
    if (memory(self) > KEPT_BYTES && lua_rawlen(self->lua, EARLIER_STATES) > KEPT_STATES) {
        lua_settop(self->lua, HELD);
        lua_newtable(self->lua);
        lua_replace(self->lua, EARLIER_STATES);
        lua_gc(self->lua, LUA_GCCOLLECT);
    }
    pool_give_back(self);
}

static bt_status choices(void *state, bt_choices *list, bt_error *error)
{
    return outcome(
        state, ask(state, CHOICES) && values_read_list(state, CHOICES, WIDE_SYMBOLS, list), error);
}

static bt_status apply(void *state, bt_choice choice, bt_verdict *verdict, bt_error *error)
{
    interpreter *self = state;
    self->trying = true;
    self->tried = choice;
    bool asked = path_ask_about(self, APPLY, choice, 2);
    self->trying = false;
    if (!asked || !twin_agrees(self, APPLY, NULL, choice))
        return script_fault(self->script, error);
    verdict->legal = lua_toboolean(self->lua, HELD + 1);
    return outcome(self, !verdict->legal || path_extend(self, choice), error);
}

static void undo(void *state, bt_choice choice)
{
    interpreter *self = state;
    path_retract(self, choice);
    if (self->twin && self->twin->depth > self->depth)
        path_retract(self->twin, choice);
}

/* Lua takes 0 for true, so anything but a boolean is more likely a slip than meant. */
static bool solved(void *state)
{
    interpreter *self = state;
    if (!ask(self, SOLVED))
        return false;
    return lua_type(self->lua, -1) <= LUA_TBOOLEAN
               ? lua_toboolean(self->lua, -1)
               : interpreter_expected(self, SOLVED, "true or false");
}

static bool read_number(interpreter *self, function source, double *value)
{
    lua_State *lua = self->lua;
    if (!ask(self, source))
        return false;
    *value = lua_tonumber(lua, -1);
    if (lua_type(lua, -1) != LUA_TNUMBER || isnan(*value) || (source == COST && isinf(*value)))
        return interpreter_expected(self, source, source == COST ? "a finite number" : "a number");
    lua_Integer whole = source == COST && lua_isinteger(lua, -1) ? lua_tointeger(lua, -1) : 0;
    return (whole <= EXACT_MAX && whole >= -EXACT_MAX) ||
           interpreter_expected(self, source, "a float, or an integer within 2^53");
}

static bt_status cost(void *state, double *value, bt_error *error)
{
    return outcome(state, read_number(state, COST, value), error);
}

static bt_status bound(void *state, double *value, bt_error *error)
{
    return outcome(state, read_number(state, BOUND, value), error);
}

/* A string that could be taken for a number's bytes gets its closing zero too. */
BT_INLINE bool read_key(interpreter *self, function source, bt_key *made)
{
    lua_State *lua = self->lua;
    if (!ask(self, source))
        return false;
    int type = lua_type(lua, -1);
    if (type == LUA_TNUMBER && values_to_integer(lua, &self->key)) {
        *made = (bt_key){.bytes = &self->key, .length = sizeof self->key};
    } else if (type == LUA_TSTRING) {
        made->bytes = lua_tolstring(lua, -1, &made->length);
        made->length += made->length >= sizeof self->key;
    } else if (source == SUBPROBLEM) {
        return values_expected(
            self, source,
            "an integer or a string (or be renamed, if it is not to name subproblems)");
    } else if (type != LUA_TNIL) {
        return values_expected(self, source, "an integer, a string or nil");
    }
    return true;
}

static bt_status key(void *state, bt_key *made, bt_error *error)
{
    return outcome(state, read_key(state, KEY, made), error);
}

static bt_status subproblem(void *state, bt_key *made, bt_error *error)
{
    return outcome(state, read_key(state, SUBPROBLEM, made), error);
}

static const char *name(const void *rules, bt_choice choice, char *text)
{
    (void)text;
    return values_name((script *)rules, choice, WIDE_SYMBOLS);
}

static bool is_number(const void *rules, bt_choice choice)
{
    return choice < WIDE_SYMBOLS ||
           symbols_find(((const script *)rules)->symbols, NULL, choice)->is_integer;
}

/* What `apply` returned is still on the stack. */
static void object(void *state, bt_choice choice, char *text)
{
    (void)choice;
    lua_State *lua = ((interpreter *)state)->lua;
    snprintf(text, BT_TEXT_SIZE, "%s",
             lua_isstring(lua, HELD + 2) ? lua_tostring(lua, HELD + 2) : "");
}

static bt_status draw(void *state, const bt_choice *rejected, bt_drawing *drawing, bt_error *error)
{
    (void)rejected;
    return outcome(state, ask(state, SHOW) && drawing_read(state, drawing), error);
}

static bt_status draw_plain(void *state, const bt_choice *rejected, bt_drawing *drawing,
                            bt_error *error)
{
    (void)rejected;
    interpreter *self = state;
    char text[BT_TEXT_SIZE];
    lua_settop(self->lua, HELD);
    lua_pushvalue(self->lua, STATE);
    state_text_write(self->lua, text);
    bt_drawing_lines(drawing, text);
    return bt_drawing_status(drawing, error);
}

static bool has_start_state(interpreter *self)
{
    lua_pushvalue(self->lua, STATE);
    return !lua_isnil(self->lua, -1) || interpreter_expected(self, START, "the empty state");
}

static bool read_goal(script *self, interpreter *lua)
{
    if (!interpreter_has(lua, COST) || !interpreter_has(lua, GOAL))
        return true;
    lua_pushvalue(lua->lua, GOAL);
    const char *goal = lua_type(lua->lua, -1) == LUA_TSTRING ? lua_tostring(lua->lua, -1) : "";
    self->user.problem.goal = strcmp(goal, "max") == 0 ? BT_GOAL_MAX : BT_GOAL_MIN;
    return strcmp(goal, "max") == 0 || strcmp(goal, "min") == 0 ||
           interpreter_blame(lua, GOAL,
                             "beside 'cost', goal must be \"min\" or \"max\", not %s; if the field "
                             "means something else, rename it",
                             interpreter_describe_top(lua->lua));
}

static bool read_order(script *self, interpreter *lua)
{
    if (!interpreter_has(lua, BOUND))
        return true;
    lua_pushliteral(lua->lua, "ordered_by_bound");
    int type = lua_rawget(lua->lua, SCRIPT_TABLE);
    self->user.problem.ordered_by_bound = lua_toboolean(lua->lua, -1);
    return type <= LUA_TBOOLEAN ||
           interpreter_blame(
               lua, BOUND,
               "beside 'bound', ordered_by_bound must be true or false, not %s; if the "
               "field means something else, rename it",
               interpreter_describe_top(lua->lua));
}

static bool read_subproblem(script *self, interpreter *lua)
{
    self->user.problem.subproblem = interpreter_has(lua, SUBPROBLEM) ? subproblem : NULL;
    return interpreter_check_new_name(lua, SUBPROBLEM);
}

bool script_as_problem(script *self, interpreter *lua)
{
    self->user.problem = (bt_problem){
        .rules = self,
        .start = start,
        .finish = finish,
        .choices = choices,
        .apply = apply,
        .undo = undo,
        .solved = solved,
        .cost = interpreter_has(lua, COST) ? cost : NULL,
        .bound = interpreter_has(lua, BOUND) ? bound : NULL,
        .key = interpreter_has(lua, KEY) ? key : NULL,
        .fault = script_fault,
        .text = {.name = name, .object = object, .draw = interpreter_has(lua, SHOW) ? draw : NULL}};
    self->user.problem.memory = memory;
    self->user.copies_states = !lua->undoes;
    self->user.is_number = is_number;
    self->user.commentary.draw_plain = draw_plain;
    if (interpreter_has(lua, BOUND) && !interpreter_has(lua, COST))
        return interpreter_blame(lua, BOUND, "a bound is of no use without a function 'cost'");
    return interpreter_require(
               lua, (function[]){START, CHOICES, APPLY, SOLVED, 0},
               "a problem needs start, choices, apply and solved, and a game start, "
               "moves and apply") &&
           has_start_state(lua) && read_goal(self, lua) && read_order(self, lua) &&
           read_subproblem(self, lua);
}
