/* Each verb is written once, on the table of methods that the library has for every subject. */
#include "problem_verbs.h"

#include "answers.h"
#include "base/array.h"
#include "base/count.h"
#include "cover.h"
#include "instances.h"
#include "problem_rules.h"
#include "records.h"
#include "subject/cover.h"
#include "subject/queens.h"
#include "subject/user_rules.h"

#include <inttypes.h>

typedef struct question {
    call own;
    bt_subject subject;
    PyObject *asked; /* what the verb takes beside the settings */
    bt_status status;

    bt_queens_instance board;
    bt_user_rules user;
    problem_rules rules;
    const values *choices; /* of a Problem, and otherwise NULL */
    records rows;
} question;

/* --- Counts --- */

static PyObject *count(question *self)
{
    bt_count *total = bt_count_new();
    if (!total)
        return PyErr_NoMemory();
    call_begin(&self->own);
    self->status =
        self->subject.methods->count(&self->subject, self->own.run, total, &self->own.error);
    call_end(&self->own);
    PyObject *made = integer_of(total);
    bt_count_free(total);
    return made;
}

static bool add_cost_count(void *rows, double cost, const bt_count *solutions)
{
    return records_add(rows, cost, 0, solutions->limbs, solutions->length);
}

static bool add_option_count(void *rows, size_t option, const bt_count *solutions)
{
    return add_cost_count(rows, (double)option, solutions);
}

static bool add_level(void *rows, size_t depth, const bt_count *nodes, const bt_count *solutions)
{
    return add_option_count(rows, depth, nodes) && add_option_count(rows, depth, solutions);
}

static PyObject *convert_count(void *context, const record *row)
{
    (void)context;
    bt_count total = {.limbs = (unsigned long *)row->words, .length = row->length};
    return Py_BuildValue("dN", row->number, integer_of(&total));
}

/* `asked` is "cost", "option" or a depth. */
static PyObject *count_table(question *self)
{
    const bt_subject *subject = &self->subject;
    bool by_depth = PyLong_Check(self->asked);
    bool by_cost = !by_depth && PyUnicode_CompareWithASCIIString(self->asked, "cost") == 0;
    size_t depth = by_depth ? (size_t)PyLong_AsSsize_t(self->asked) : 0;
    bt_run *run = self->own.run;
    bt_error *error = &self->own.error;
    records_open(&self->rows, &self->own, Py_None);
    self->rows.convert = convert_count;
    call_begin(&self->own);
    self->status = by_depth  ? bt_problem_count_by_depth(&subject->problem, depth, run, add_level,
                                                         &self->rows, error)
                   : by_cost ? subject->methods->count_by_cost(subject, run, add_cost_count,
                                                               &self->rows, error)
                             : subject->methods->count_each_option(subject, run, add_option_count,
                                                                   &self->rows, error);
    call_end(&self->own);
    return records_close(&self->rows);
}

/* --- Solutions --- */

static PyObject *solution_of(const question *self, const bt_choice *choices, size_t length,
                             double cost)
{
    PyObject *made = tuple_of_choices(self->choices, choices, length);
    return self->subject.problem.cost ? Py_BuildValue("Nd", made, cost)
                                      : Py_BuildValue("NO", made, Py_None);
}

static PyObject *convert_solution(void *context, const record *row)
{
    return solution_of(context, row->words, row->length, row->number);
}

static bool add_costed(void *rows, const bt_choice *choices, size_t length, double cost)
{
    return records_add(rows, cost, 0, choices, length);
}

static bool add_solution(void *rows, const bt_choice *choices, size_t length)
{
    return add_costed(rows, choices, length, 0);
}

static void collect_solutions(question *self, PyObject *deliver)
{
    records_open(&self->rows, &self->own, deliver);
    self->rows.convert = convert_solution;
    self->rows.context = self;
}

/* `asked` takes the batches but the last. */
static PyObject *list(question *self)
{
    const bt_subject *subject = &self->subject;
    bt_error *error = &self->own.error;
    collect_solutions(self, self->asked);
    call_begin(&self->own);
    self->status =
        subject->problem.cost
            ? subject->methods->list_with_costs(subject, self->own.run, add_costed, &self->rows,
                                                error)
            : subject->methods->list(subject, self->own.run, add_solution, &self->rows, error);
    call_end(&self->own);
    return records_close(&self->rows);
}

static PyObject *sample(question *self)
{
    call *own = &self->own;
    collect_solutions(self, Py_None);
    call_begin(own);
    self->status = self->subject.methods->sample(&self->subject, own->limit, own->seed, own->run,
                                                 add_costed, &self->rows, &own->error);
    call_end(own);
    return records_close(&self->rows);
}

static PyObject *solve(question *self)
{
    bt_solution best = {0};
    call_begin(&self->own);
    self->status =
        self->subject.methods->solve(&self->subject, self->own.run, &best, &self->own.error);
    call_end(&self->own);
    PyObject *made = best.found ? solution_of(self, best.choices, best.length, best.cost)
                                : new_reference(Py_None);
    free(best.choices);
    return made;
}

/* --- The rest --- */

static PyObject *guess_of(bt_guess guess)
{
    return Py_BuildValue("(dL)(dL)", guess.mean.value, (long long)guess.mean.exponent,
                         guess.error.value, (long long)guess.error.exponent);
}

/* `asked` is the number of probes, or 0. */
static PyObject *estimate(question *self)
{
    bt_probing probing = {.seed = self->own.seed,
                          .probes = PyLong_AsUnsignedLongLongMask(self->asked)};
    bt_estimate made = {0};
    call_begin(&self->own);
    self->status = self->subject.methods->estimate(&self->subject, &probing, self->own.run, &made,
                                                   &self->own.error);
    call_end(&self->own);
    return Py_BuildValue("NNNiiKK", guess_of(made.solutions), guess_of(made.nodes),
                         guess_of(made.seconds), made.counted, made.at_most,
                         (unsigned long long)made.probes, (unsigned long long)made.hits);
}

static PyObject *explain(question *self)
{
    char reason[BT_TEXT_SIZE];
    return self->subject.methods->explain(&self->subject, reason, sizeof reason)
               ? text_of(reason)
               : new_reference(Py_None);
}

static PyObject *check(question *self)
{
    self->rules.restores = false;
    return answer_check(&self->own, &self->subject.problem, NULL, self->choices, self->asked,
                        &self->status);
}

static PyObject *tree(question *self)
{
    return answer_tree(&self->own, (bt_view){.problem = &self->subject.problem}, self->asked,
                       &self->status);
}

static bool read_path(question *self, PyObject *choices, bt_choices *path)
{
    if (self->choices)
        return methods_read_choices(&self->rules.user, new_reference(choices), "choices", path);
    for (Py_ssize_t i = 0; i < PyTuple_Size(choices); i++) {
        long column = PyLong_AsLong(PyTuple_GetItem(choices, i));
        if (PyErr_Occurred() ||
            (bt_choices_add(path, column + 1, NULL) != BT_OK && !PyErr_NoMemory()))
            return false;
    }
    return true;
}

/* `asked` is a solution's choices, and a caption. */
static PyObject *draw(question *self)
{
    PyObject *choices, *made = NULL;
    const char *caption;
    bt_choices path = {0};
    written figure;
    if (PyArg_ParseTuple(self->asked, "O!y", &PyTuple_Type, &choices, &caption) &&
        read_path(self, choices, &path) && written_open(&figure)) {
        self->status = bt_view_solution(&self->subject.problem, path.items, path.length, caption,
                                        figure.file, &self->own.error);
        made = written_close(&figure);
    }
    free(path.items);
    return made;
}

static const struct {
    const char *name;
    PyObject *(*answer)(question *self);
} VERBS[] = {{"count", count}, {"table", count_table}, {"list", list},       {"sample", sample},
             {"solve", solve}, {"estimate", estimate}, {"explain", explain}, {"check", check},
             {"tree", tree},   {"draw", draw}};

static const char *name_from_zero(const void *rules, bt_choice option, char *text)
{
    (void)rules;
    snprintf(text, BT_TEXT_SIZE, "%" PRId64, option - 1);
    return text;
}

/* A board comes as the pair (capsule, unique). */
static bool open_subject(question *self, PyObject *subject)
{
    PyObject *capsule;
    int unique;
    if (PyDict_Check(subject)) {
        if (!problem_rules_open(&self->rules, &self->own, subject))
            return false;
        self->user.problem = self->rules.problem;
        self->choices = &self->rules.user.choices;
        self->subject = bt_user_rules_subject(&self->user);
    } else if (PyCapsule_IsValid(subject, COVER_CAPSULE)) {
        self->subject = bt_cover_subject(PyCapsule_GetPointer(subject, COVER_CAPSULE));
        self->subject.problem.text.name = name_from_zero;
    } else if (PyArg_ParseTuple(subject, "Op", &capsule, &unique) &&
               (self->board.board = PyCapsule_GetPointer(capsule, BOARD_CAPSULE))) {
        self->board.options = (bt_queens_options){
            .unique = unique, .seeded = self->own.seeded, .seed = self->own.seed};
        self->board.from_zero = true;
        self->subject = bt_queens_subject(&self->board);
    }
    return self->subject.methods;
}

PyObject *ask_problem(PyObject *module, PyObject *arguments)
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
    if (open_subject(&self, subject))
        answer = VERBS[at].answer(&self);
    answer = call_close(&self.own, self.status, answer);
    methods_close(&self.rules.user);
    return answer;
}
