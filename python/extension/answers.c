/* Asks the views and the check, and turns what they give into Python's values. */
#include "answers.h"

#include "view/export/figure.h"

bool written_open(written *self)
{
    *self = (written){0};
    return (self->file = open_memstream(&self->text, &self->length)) || PyErr_NoMemory();
}

PyObject *written_close(written *self)
{
    bool whole = !ferror(self->file);
    PyObject *made =
        fclose(self->file) == 0 && whole && self->text ? text_of(self->text) : PyErr_NoMemory();
    free(self->text);
    return made;
}

PyObject *tuple_of_choices(const values *table, const bt_choice *choices, size_t length)
{
    PyObject *made = PyTuple_New((Py_ssize_t)length);
    for (size_t i = 0; made && i < length; i++) {
        PyObject *own = table ? new_reference(values_object(table, choices[i]))
                              : PyLong_FromLongLong(choices[i] - 1);
        if (!own || PyTuple_SetItem(made, (Py_ssize_t)i, own) < 0)
            Py_CLEAR(made);
    }
    return made;
}

PyObject *answer_tree(call *owner, bt_view shown, PyObject *asked, bt_status *status)
{
    Py_ssize_t depth;
    int rejected, remember;
    written figure;
    if (!PyArg_ParseTuple(asked, "ynpp", &shown.title, &depth, &rejected, &remember) ||
        !written_open(&figure))
        return NULL;
    shown.run = owner->run;
    shown.depth = depth < 0 ? SIZE_MAX : (size_t)depth;
    shown.rejected = rejected;
    shown.remember = remember;
    shown.each_move = shown.game && shown.game->score;
    call_begin(owner);
    if (remember && shown.problem && !shown.problem->key && !shown.problem->subproblem)
        *status =
            bt_fail(&owner->error, BT_BAD_INPUT, "remember needs a method key() or subproblem()");
    else
        *status = bt_view_tree(&shown, BT_TREE_SVG, figure.file, &owner->error);
    call_end(owner);
    return written_close(&figure);
}

static PyObject *examples_of(const bt_check_report *report, const values *choices)
{
    PyObject *made = PyDict_New();
    for (size_t i = 0; made && i < BT_CHECK_EXAMPLES && report->examples[i].role; i++) {
        const bt_check_example *own = &report->examples[i];
        PyObject *path = tuple_of_choices(choices, own->choices, own->length);
        if (!path || PyDict_SetItemString(made, own->role, path) < 0)
            Py_CLEAR(made);
        Py_XDECREF(path);
    }
    return made;
}

PyObject *answer_check(call *owner, const bt_problem *problem, const bt_game *game,
                       const values *choices, PyObject *asked, bt_status *status)
{
    bt_checking checking = {.seed = owner->seed, .survives_cycles = true};
    bt_check_report report;
    int copies_states, lacks_parse;
    if (!PyArg_ParseTuple(asked, "dpp", &checking.seconds, &copies_states, &lacks_parse))
        return NULL;
    checking.copies_states = copies_states;
    checking.lacks_parse = lacks_parse;
    *status = game ? bt_game_check(game, &checking, owner->run, &report, &owner->error)
                   : bt_problem_check(problem, &checking, owner->run, &report, &owner->error);
    PyObject *examples = examples_of(&report, choices);
    PyObject *made = examples ? Py_BuildValue("zNOKiini", report.fault, text_of(report.message),
                                              examples, (unsigned long long)report.states,
                                              report.complete, report.may_repeat,
                                              (Py_ssize_t)report.whole_depth, (int)report.deepest)
                              : NULL;
    Py_XDECREF(examples);
    bt_check_report_close(&report);
    return made;
}

PyObject *draw_lines(PyObject *module, PyObject *arguments)
{
    (void)module;
    const char *lines, *caption;
    written figure;
    bt_error error;
    if (!PyArg_ParseTuple(arguments, "yy", &lines, &caption))
        return NULL;
    if (!written_open(&figure))
        return NULL;
    bt_status status = bt_figure_write_lines(figure.file, lines, caption, &error);
    PyObject *made = written_close(&figure);
    if (status == BT_OK)
        return made;
    Py_XDECREF(made);
    return raise_failure(status, &error);
}
