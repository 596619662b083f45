/* A Game's positions and moves are its own values. Those of a built-in game are their texts. */
#include "game_verbs.h"

#include "answers.h"
#include "base/array.h"
#include "base/count.h"
#include "game/game.h"
#include "game_rules.h"
#include "instances.h"
#include "records.h"

typedef struct question {
    call own;
    const bt_game *game;
    bt_word *position, *next;
    PyObject *asked; /* what the verb takes beside the settings */
    bt_status status;

    built_in_game *built_in;
    game_rules rules;
    records rows;
} question;

static PyObject *position_of(const question *self, const bt_word *position)
{
    char text[BT_TEXT_SIZE];
    if (!self->built_in)
        return new_reference(values_object(&self->rules.user.positions, (int64_t)*position));
    bt_game_format(self->game, position, text);
    return text_of(text);
}

static PyObject *move_of(const question *self, bt_move move)
{
    char text[BT_TEXT_SIZE];
    if (!self->built_in)
        return new_reference(values_object(&self->rules.user.choices, move));
    bt_game_name_move(self->game, self->position, move, text);
    return text_of(text);
}

/* Takes over `item`, and on failure `list` too. */
static PyObject *append(PyObject *list, PyObject *item)
{
    if (!item || PyList_Append(list, item) < 0)
        Py_CLEAR(list);
    Py_XDECREF(item);
    return list;
}

/* --- solve --- */

static PyObject *scored_moves_of(const question *self, const bt_answer *answer)
{
    PyObject *made = PyList_New(0);
    for (size_t i = 0; made && answer->moves && i < answer->move_count; i++) {
        const bt_scored_move *own = &answer->moves[i];
        made = append(made, Py_BuildValue("Niii", move_of(self, own->move), own->outcome.value,
                                          own->outcome.plies, answer->margins[i]));
    }
    return made;
}

/* A built-in game names a move by its position, so this plays them. */
static PyObject *line_of(question *self, const bt_move *moves, size_t length)
{
    PyObject *made = PyErr_Occurred() ? NULL : PyList_New(0);
    for (size_t i = 0; made && i < length; i++) {
        made = append(made, move_of(self, moves[i]));
        if (self->built_in) {
            bt_game_apply(self->game, self->position, moves[i], self->next);
            bt_words_copy(self->position, self->next, self->game->words);
        }
    }
    return made;
}

static PyObject *answer_of(question *self, const bt_answer *answer, const bt_move *line,
                           size_t length)
{
    if (self->own.failed || (self->status != BT_OK && self->status != BT_OUT_OF_TIME &&
                             self->status != BT_OUT_OF_MEMORY))
        return new_reference(Py_None);
    PyObject *best = answer->finished ? new_reference(Py_None) : move_of(self, answer->best);
    PyObject *scored = best ? scored_moves_of(self, answer) : NULL;
    return Py_BuildValue("iiiiKNNN", answer->outcome.value, answer->outcome.plies,
                         answer->least_margin, answer->most_margin,
                         (unsigned long long)answer->visited, best, scored,
                         line_of(self, line, length));
}

/* `asked` is (value_only, each_move, line). */
static PyObject *solve(question *self)
{
    int value_only, each_move, wants_line;
    if (!PyArg_ParseTuple(self->asked, "ppp", &value_only, &each_move, &wants_line))
        return NULL;
    bt_question wanted = {.value_only = value_only, .each_move = each_move};
    bt_answer answer = {.outcome = {BT_UNDECIDED, -1}, .finished = true};
    bt_solver *solver = self->built_in ? self->built_in->solver : NULL;
    bt_error *error = &self->own.error;
    const bt_move *line = NULL;
    size_t length = 0;
    if (self->built_in)
        self->built_in->solver = NULL;
    call_begin(&self->own);
    self->status = solver ? BT_OK : bt_solver_new(self->game, &solver, error);
    if (self->status == BT_OK)
        self->status =
            bt_solver_solve(solver, self->position, &wanted, self->own.run, &answer, error);
    if (self->status == BT_OK && wants_line)
        self->status =
            bt_solver_line(solver, self->position, &wanted, self->own.run, &line, &length, error);
    call_end(&self->own);
    PyObject *made = answer_of(self, &answer, line, self->status == BT_OK ? length : 0);
    if (self->built_in && !self->built_in->solver)
        self->built_in->solver = solver;
    else
        bt_solver_free(solver);
    return made;
}

/* --- Every position --- */

static PyObject *count(question *self)
{
    bt_count *total = bt_count_new();
    if (!total)
        return PyErr_NoMemory();
    call_begin(&self->own);
    self->status =
        bt_game_count(self->game, self->position, self->own.run, total, &self->own.error);
    call_end(&self->own);
    PyObject *made = integer_of(total);
    bt_count_free(total);
    return made;
}

static bool add_depth(void *rows, size_t depth, const bt_count *lines, uint64_t positions)
{
    return records_add(rows, (double)depth, (int64_t)positions, lines->limbs, lines->length);
}

static PyObject *convert_depth(void *context, const record *row)
{
    (void)context;
    bt_count lines = {.limbs = (unsigned long *)row->words, .length = row->length};
    return Py_BuildValue("NL", integer_of(&lines), (long long)row->other);
}

/* `asked` is the depth, or -1. */
static PyObject *count_by_depth(question *self)
{
    size_t depth = (size_t)PyLong_AsSsize_t(self->asked);
    records_open(&self->rows, &self->own, Py_None);
    self->rows.convert = convert_depth;
    call_begin(&self->own);
    self->status = bt_game_count_by_depth(self->game, self->position, depth, self->own.run,
                                          add_depth, &self->rows, &self->own.error);
    call_end(&self->own);
    return records_close(&self->rows);
}

static bool add_position(void *context, const bt_word *position, bt_outcome outcome, int32_t margin)
{
    question *self = context;
    return records_add(&self->rows, margin, 4 * ((int64_t)outcome.plies + 1) + outcome.value,
                       position, self->game->words);
}

static PyObject *convert_position(void *context, const record *row)
{
    return Py_BuildValue("Niii", position_of(context, (const bt_word *)row->words),
                         (int)(row->other % 4), (int)(row->other / 4 - 1), (int)row->number);
}

/* `asked` takes the batches but the last. */
static PyObject *list(question *self)
{
    records_open(&self->rows, &self->own, self->asked);
    self->rows.convert = convert_position;
    self->rows.context = self;
    call_begin(&self->own);
    self->status = bt_game_list_with_margins(self->game, self->position, self->own.run,
                                             add_position, self, &self->own.error);
    call_end(&self->own);
    return records_close(&self->rows);
}

/* --- The rest --- */

/* Gives the position's text, and each move with the position that it makes. */
static PyObject *children(question *self)
{
    bt_children found = {0};
    PyObject *made = PyList_New(0);
    if ((self->status = bt_children_new(self->game, &found, &self->own.error)) == BT_OK)
        bt_children_fill(&found, self->game, self->position);
    for (size_t i = 0; made && i < found.count; i++)
        made =
            append(made, Py_BuildValue("NN", move_of(self, found.moves[i]),
                                       position_of(self, found.positions + i * self->game->words)));
    free(found.positions);
    return made ? Py_BuildValue("NN", position_of(self, self->position), made) : NULL;
}

static PyObject *check(question *self)
{
    return answer_check(&self->own, NULL, self->game, &self->rules.user.choices, self->asked,
                        &self->status);
}

static PyObject *tree(question *self)
{
    return answer_tree(&self->own, (bt_view){.game = self->game, .position = self->position},
                       self->asked, &self->status);
}

/* `asked` is a caption. */
static PyObject *draw(question *self)
{
    const char *caption = PyBytes_AsString(self->asked);
    written figure;
    if (!caption || !written_open(&figure))
        return NULL;
    self->status =
        bt_view_position(self->game, self->position, caption, figure.file, &self->own.error);
    return written_close(&figure);
}

static const struct {
    const char *name;
    PyObject *(*answer)(question *self);
} VERBS[] = {{"solve", solve}, {"count", count},       {"table", count_by_depth},
             {"list", list},   {"children", children}, {"check", check},
             {"tree", tree},   {"draw", draw}};

/* A built-in game comes as the pair (capsule, text), where the text is empty for the start. */
static bool open_game(question *self, PyObject *subject)
{
    PyObject *capsule;
    const char *text = "";
    if (PyDict_Check(subject) ? !game_rules_open(&self->rules, &self->own, subject)
                              : !PyArg_ParseTuple(subject, "Oy", &capsule, &text) ||
                                    !(self->built_in = PyCapsule_GetPointer(capsule, GAME_CAPSULE)))
        return false;
    self->game = self->built_in ? self->built_in->game : &self->rules.game;
    bt_status status = bt_game_root(self->game, NULL, &self->position, &self->own.error);
    if (status == BT_OK)
        status = bt_game_root(self->game, NULL, &self->next, &self->own.error);
    if (status == BT_OK && *text && strcmp(text, "-") != 0)
        status = bt_game_parse(self->game, text, self->position, &self->own.error);
    return status == BT_OK || raise_failure(status, &self->own.error);
}

PyObject *ask_game(PyObject *module, PyObject *arguments)
{
    (void)module;
    const char *verb;
    PyObject *subject, *settings, *answer = NULL;
    question self = {0};
    size_t at = 0;
    if (!PyArg_ParseTuple(arguments, "sOOO", &verb, &subject, &settings, &self.asked))
        return NULL;
    while (at < BT_LENGTH(VERBS) && strcmp(VERBS[at].name, verb) != 0)
        at++;
    if (at == BT_LENGTH(VERBS))
        return PyErr_Format(PyExc_ValueError, "there is no verb %s", verb);
    if (!call_open(&self.own, settings, PyDict_Check(subject)))
        return NULL;
    if (open_game(&self, subject))
        answer = VERBS[at].answer(&self);
    answer = call_close(&self.own, self.status, answer);
    game_rules_close(&self.rules);
    free(self.position);
    free(self.next);
    return answer;
}
