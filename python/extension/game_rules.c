/* The solvers run on the thread that called them, and keep the GIL. After an exception, every
 * position has no moves. */
#include "game_rules.h"

#include "base/array.h"

static bt_status fault(const void *rules, bt_error *error)
{
    return call_fault(((const game_rules *)rules)->user.owner, error);
}

static PyObject *ask(game_rules *self, PyObject *method, const bt_word *position, PyObject *more)
{
    return methods_call(&self->user, method,
                        values_object(&self->user.positions, (int64_t)*position), more);
}

/* False for None, and after a failure. */
static bool ask_integer(game_rules *self, PyObject *method, const bt_word *position, long *number)
{
    PyObject *given = ask(self, method, position, NULL);
    bool has = given && given != Py_None;
    if (has && (*number = PyLong_AsLong(given)) == -1 && PyErr_Occurred())
        has = !call_catch(self->user.owner);
    Py_XDECREF(given);
    return has;
}

static void start(const void *rules, bt_word *position)
{
    *position = (bt_word)((const game_rules *)rules)->first;
}

static size_t moves(const void *rules, const bt_word *position, bt_move *out)
{
    game_rules *self = (game_rules *)rules;
    bt_choices *offered = &self->offered;
    offered->length = 0;
    if (PyErr_CheckSignals() < 0)
        call_catch(self->user.owner);
    if (!methods_read_choices(&self->user, ask(self, self->moves, position, NULL), "moves",
                              offered))
        return 0;
    if (offered->length > self->game.most_moves) {
        PyErr_Format(PyExc_ValueError, "a position has %zu moves, which is over most_moves = %zu",
                     offered->length, self->game.most_moves);
        call_catch(self->user.owner);
        return 0;
    }
    for (size_t i = 0; i < offered->length; i++)
        out[i] = (bt_move)offered->items[i];
    return offered->length;
}

static void apply(const void *rules, const bt_word *position, bt_move move, bt_word *next)
{
    game_rules *self = (game_rules *)rules;
    methods *user = &self->user;
    int64_t number;
    PyObject *given = user->owner->failed
                          ? NULL
                          : ask(self, self->apply, position, values_object(&user->choices, move));
    if (given == Py_None)
        methods_refuse(user, PyExc_TypeError, "apply", "the next position", given);
    *next = methods_read_value(user, &user->positions, given, "apply", &number) ? (bt_word)number
                                                                                : *position;
}

static bt_value result(const void *rules, const bt_word *position)
{
    game_rules *self = (game_rules *)rules;
    long value;
    return ask_integer(self, self->result, position, &value) ? (bt_value)value : BT_UNDECIDED;
}

static bool score(const void *rules, const bt_word *position, int32_t *margin)
{
    game_rules *self = (game_rules *)rules;
    long value = 0;
    bool over = ask_integer(self, self->score, position, &value);
    *margin = over ? (int32_t)value : 0;
    return over || self->user.owner->failed;
}

static int turn(const void *rules, const bt_word *position)
{
    game_rules *self = (game_rules *)rules;
    long player;
    return ask_integer(self, self->turn, position, &player) ? (int)player : 1;
}

static uint32_t horizon(const void *rules, const bt_word *position)
{
    game_rules *self = (game_rules *)rules;
    long plies;
    return ask_integer(self, self->horizon, position, &plies) ? (uint32_t)plies : 0;
}

static void key(const void *rules, const bt_word *position, bt_word *made)
{
    game_rules *self = (game_rules *)rules;
    PyObject *given = ask(self, self->key, position, NULL);
    int64_t number;
    if (given == Py_None)
        methods_refuse(&self->user, PyExc_TypeError, "key", "a hashable value", given);
    *made = methods_read_value(&self->user, &self->user.keys, given, "key", &number)
                ? (bt_word)number
                : 0;
}

static void format(const void *rules, const bt_word *position, char *text)
{
    game_rules *self = (game_rules *)rules;
    methods_read_text(&self->user, ask(self, self->format, position, NULL), text);
}

static bt_status parse(const void *rules, const char *text, bt_word *position, bt_error *error)
{
    game_rules *self = (game_rules *)rules;
    methods *user = &self->user;
    PyObject *written = text_of(text);
    int64_t number = self->first;
    if (!written)
        return call_catch(user->owner);
    PyObject *given = methods_call(user, self->parse, written, NULL);
    bool refused = given == Py_None;
    Py_DECREF(written);
    methods_read_value(user, &user->positions, given, "parse", &number);
    *position = (bt_word)number;
    return refused ? bt_fail(error, BT_BAD_INPUT, "it raises ValueError, or returns None")
                   : fault(rules, error);
}

static void name_move(const void *rules, const bt_word *position, bt_move move, char *text)
{
    (void)position;
    game_rules *self = (game_rules *)rules;
    methods *user = &self->user;
    PyObject *made = user->owner->failed ? NULL : values_object(&user->choices, move);
    methods_read_text(user, methods_call(user, self->name, made, NULL), text);
}

static void draw(const void *rules, const bt_word *position, bt_drawing *drawing)
{
    game_rules *self = (game_rules *)rules;
    methods_draw(&self->user, self->show, values_object(&self->user.positions, (int64_t)*position),
                 drawing);
}

static bool read_settings(game_rules *self)
{
    bt_game *game = &self->game;
    Py_ssize_t most_moves;
    if (!PyArg_ParseTuple(methods_find(&self->user, "settings"), "nyy", &most_moves,
                          &game->text.players[0], &game->text.players[1]))
        return !call_catch(self->user.owner);
    game->most_moves = (size_t)most_moves;
    return true;
}

bool game_rules_open(game_rules *self, call *owner, PyObject *table)
{
    static const char *const NAMES[] = {"moves", "apply",  "result", "score", "turn", "horizon",
                                        "key",   "format", "parse",  "show",  "name"};
    PyObject **places[] = {&self->moves, &self->apply,   &self->result, &self->score,
                           &self->turn,  &self->horizon, &self->key,    &self->format,
                           &self->parse, &self->show,    &self->name};
    methods *user = &self->user;
    *self = (game_rules){0};
    if (!methods_open(user, owner, table))
        return false;
    for (size_t i = 0; i < BT_LENGTH(NAMES); i++)
        *places[i] = methods_find(user, NAMES[i]);
    self->game = (bt_game){.rules = self,
                           .words = 1,
                           .start = start,
                           .moves = moves,
                           .apply = apply,
                           .result = self->result ? result : NULL,
                           .turn = self->turn ? turn : NULL,
                           .hints = {.horizon = self->horizon ? horizon : NULL,
                                     .key_words = 1,
                                     .key = self->key ? key : NULL},
                           .text = {.format = format,
                                    .parse = self->parse ? parse : NULL,
                                    .name_move = name_move,
                                    .draw = self->show ? draw : NULL},
                           .fault = fault};
    self->game.score = self->score ? score : NULL;
    return read_settings(self) &&
           methods_read_value(user, &user->positions, new_reference(methods_find(user, "position")),
                              "start", &self->first);
}

void game_rules_close(game_rules *self)
{
    methods_close(&self->user);
    free(self->offered.items);
}
