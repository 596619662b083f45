/* A state is a stack of Python's objects: the user's own state, and all those before it. The search
 * runs on the thread that called it, and keeps the GIL. */
#include "problem_rules.h"

#include "base/array.h"
#include "search/cost.h"

typedef struct level {
    PyObject *state;
    bt_choice choice; /* that led to it */
} level;

typedef struct path {
    problem_rules *rules;
    level *levels;
    size_t depth, capacity;
    int64_t key;
} path;

static bt_status fault(const void *rules, bt_error *error)
{
    return call_fault(((const problem_rules *)rules)->user.owner, error);
}

static PyObject *ask_with(const path *self, PyObject *method, PyObject *more)
{
    problem_rules *rules = self->rules;
    PyObject *state = self->levels[self->depth].state;
    return rules->receiver ? methods_call_with(&rules->user, method, rules->receiver, state, more)
                           : methods_call(&rules->user, method, state, more);
}

static PyObject *ask(const path *self, PyObject *method)
{
    return ask_with(self, method, NULL);
}

static PyObject *ask_about(const path *self, PyObject *method, bt_choice choice)
{
    return ask_with(self, method, values_object(&self->rules->user.choices, choice));
}

static void undo(void *state, bt_choice choice)
{
    path *self = state;
    assert(self->depth > 0);
    if (self->rules->undo)
        Py_XDECREF(ask_about(self, self->rules->undo, choice));
    Py_DECREF(self->levels[self->depth--].state);
}

static void finish(void *state)
{
    path *self = state;
    while (self->depth && self->rules->restores)
        undo(self, self->levels[self->depth].choice);
    do
        Py_DECREF(self->levels[self->depth].state);
    while (self->depth--);
    free(self->levels);
    free(self);
}

static bt_status start(const void *shared, void **state, bt_error *error)
{
    problem_rules *rules = (problem_rules *)shared;
    PyObject *first = methods_call(&rules->user, rules->start, NULL, NULL);
    if (first == Py_None)
        methods_refuse(&rules->user, PyExc_TypeError, "start", "the empty state", first);
    path *self = *state = calloc(1, sizeof *self);
    bt_status status = !self ? bt_fail_memory(error) : fault(rules, error);
    if (status == BT_OK)
        status = BT_RESERVE(self->levels, self->capacity, 1, error);
    if (status != BT_OK) {
        Py_XDECREF(first);
        free(self);
        return status;
    }
    self->rules = rules;
    self->levels[0].state = first;
    return BT_OK;
}

/* Methods that are built in do not run the signal handlers themselves. */
static bt_status choices(void *state, bt_choices *list, bt_error *error)
{
    const path *self = state;
    methods *user = &self->rules->user;
    if (PyErr_CheckSignals() < 0)
        call_catch(user->owner);
    return methods_read_choices(user, ask(self, self->rules->choices), "choices", list)
               ? BT_OK
               : fault(self->rules, error);
}

/* Whether it is a list, a dict, or an object that is equal only to itself. */
static bool seems_mutable(PyObject *state)
{
    void *own = PyType_GetSlot(Py_TYPE(state), Py_tp_hash);
    return has_slot(state, Py_tp_hash, (void (*)(void))PyObject_HashNotImplemented) ||
           own == PyType_GetSlot(&PyBaseObject_Type, Py_tp_hash);
}

static bt_status apply(void *state, bt_choice choice, bt_verdict *verdict, bt_error *error)
{
    path *self = state;
    problem_rules *rules = self->rules;
    BT_TRY(BT_RESERVE(self->levels, self->capacity, self->depth + 2, error));
    PyObject *next = ask_about(self, rules->apply, choice);
    if (next == self->levels[self->depth].state && !rules->undo && seems_mutable(next)) {
        PyErr_SetString(PyExc_ValueError, "apply() returned the object that it was given; return a "
                                          "new one, or add a method undo(state, choice)");
        call_catch(rules->user.owner);
        Py_CLEAR(next);
    }
    if (!next)
        return fault(rules, error);
    if ((verdict->legal = next != Py_None))
        self->levels[++self->depth] = (level){next, choice};
    else
        Py_DECREF(next);
    return BT_OK;
}

static bool solved(void *state)
{
    const path *self = state;
    PyObject *given = ask(self, self->rules->solved);
    int truth = given ? PyObject_IsTrue(given) : 0;
    if (truth < 0)
        call_catch(self->rules->user.owner);
    Py_XDECREF(given);
    return truth > 0;
}

/* Only a float may be too large to be exact. */
static void convert_number(methods *user, PyObject *given, bool is_cost, double *value)
{
    const char *method = is_cost ? "cost" : "bound";
    int overflow = 0;
    long long whole = PyIndex_Check(given) ? PyLong_AsLongLongAndOverflow(given, &overflow) : 0;
    if (!PyNumber_Check(given))
        methods_refuse(user, PyExc_TypeError, method, "a number", given);
    else if (is_cost && (overflow || whole > 1LL << 53 || whole < -(1LL << 53)))
        methods_refuse(user, PyExc_ValueError, method, "a float, or an int within 2**53", given);
    else if (PyErr_Occurred() || ((*value = PyFloat_AsDouble(given)) == -1 && PyErr_Occurred()))
        call_catch(user->owner);
    else if (isnan(*value) || (is_cost && isinf(*value)))
        methods_refuse(user, PyExc_ValueError, method, is_cost ? "a finite number" : "a number",
                       given);
}

static bt_status read_number(const path *self, bool is_cost, double *value, bt_error *error)
{
    PyObject *given = ask(self, is_cost ? self->rules->cost : self->rules->bound);
    if (given)
        convert_number(&self->rules->user, given, is_cost, value);
    Py_XDECREF(given);
    return fault(self->rules, error);
}

static bt_status cost(void *state, double *value, bt_error *error)
{
    return read_number(state, true, value, error);
}

static bt_status bound(void *state, double *value, bt_error *error)
{
    return read_number(state, false, value, error);
}

static bt_status key(void *state, bt_key *made, bt_error *error)
{
    path *self = state;
    problem_rules *rules = self->rules;
    PyObject *given = ask(self, rules->key);
    *made = (bt_key){0};
    if (given == Py_None && rules->problem.subproblem)
        methods_refuse(&rules->user, PyExc_TypeError, "subproblem", "a hashable value", given);
    if (given == Py_None)
        Py_DECREF(given);
    else if (methods_read_value(&rules->user, &rules->user.keys, given, rules->key_name,
                                &self->key))
        *made = (bt_key){&self->key, sizeof self->key};
    return fault(rules, error);
}

static const char *name(const void *shared, bt_choice choice, char *text)
{
    problem_rules *rules = (problem_rules *)shared;
    methods *user = &rules->user;
    methods_read_text(
        user, methods_call(user, rules->name, values_object(&user->choices, choice), NULL), text);
    return text;
}

static bt_status draw(void *state, const bt_choice *rejected, bt_drawing *drawing, bt_error *error)
{
    (void)rejected;
    const path *self = state;
    methods_draw(&self->rules->user, self->rules->show, self->levels[self->depth].state, drawing);
    return fault(self->rules, error);
}

bool problem_rules_open(problem_rules *self, call *owner, PyObject *table)
{
    *self = (problem_rules){.restores = true};
    const methods *user = &self->user;
    if (!methods_open(&self->user, owner, table))
        return false;
    self->receiver = methods_find(user, "receiver");
    self->key_name = methods_find(user, "subproblem") ? "subproblem" : "key";
    const char *const names[] = {"start", "choices", "apply",        "solved", "undo",
                                 "cost",  "bound",   self->key_name, "show",   "name"};
    PyObject **places[] = {&self->start, &self->choices, &self->apply, &self->solved, &self->undo,
                           &self->cost,  &self->bound,   &self->key,   &self->show,   &self->name};
    for (size_t i = 0; i < BT_LENGTH(names); i++)
        *places[i] = methods_find(user, names[i]);
    self->problem = (bt_problem){.rules = self,
                                 .start = start,
                                 .finish = finish,
                                 .choices = choices,
                                 .apply = apply,
                                 .undo = undo,
                                 .solved = solved,
                                 .cost = self->cost ? cost : NULL,
                                 .bound = self->bound ? bound : NULL,
                                 .fault = fault,
                                 .text = {.name = name, .draw = self->show ? draw : NULL}};
    *(methods_find(user, "subproblem") ? &self->problem.subproblem : &self->problem.key) =
        self->key ? key : NULL;
    self->problem.goal = methods_find(user, "maximises") ? BT_GOAL_MAX : BT_GOAL_MIN;
    self->problem.ordered_by_bound = methods_find(user, "ordered_by_bound");
    return true;
}
