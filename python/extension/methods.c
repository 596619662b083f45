/* An exception that a user's method raises is kept as it is. A wrong value gets one that names the
 * method. */
#include "methods.h"

#include "base/array.h"

enum { CHOICES_PER_SIGNAL_CHECK = 1 << 12 };

static bool caught(const methods *self)
{
    call_catch(self->owner);
    return false;
}

bool methods_open(methods *self, call *owner, PyObject *table)
{
    size_t memory = bt_run_memory(owner->run);
    *self = (methods){.owner = owner,
                      .table = table,
                      .memory = memory / 2,
                      .most_choices = memory / 2 / sizeof(bt_choice)};
    bt_run_set_memory(owner->run, memory - memory / 2);
    return (values_open(&self->choices, true, &self->memory) &&
            values_open(&self->keys, false, &self->memory) &&
            values_open(&self->positions, false, &self->memory)) ||
           caught(self);
}

void methods_close(methods *self)
{
    values_close(&self->choices);
    values_close(&self->keys);
    values_close(&self->positions);
}

PyObject *methods_find(const methods *self, const char *name)
{
    return PyDict_GetItemString(self->table, name);
}

bool methods_refuse(methods *self, PyObject *kind, const char *method, const char *wanted,
                    PyObject *given)
{
    PyErr_Format(kind, "%s() must return %s, not %.200R", method, wanted, given);
    return caught(self);
}

bool has_slot(PyObject *value, int slot, void (*function)(void))
{
    void *own = PyType_GetSlot(Py_TYPE(value), slot);
    return memcmp((void *)&own, (void *)&function, sizeof own) == 0;
}

static bool number(methods *self, values *table, PyObject *value, const char *method, int64_t *made)
{
    if (values_number(table, value, made))
        return true;
    if (!has_slot(value, Py_tp_hash, (void (*)(void))PyObject_HashNotImplemented))
        return caught(self);
    PyErr_Clear();
    return methods_refuse(self, PyExc_TypeError, method,
                          table == &self->choices ? "hashable values" : "a hashable value", value);
}

bool methods_read_value(methods *self, values *table, PyObject *given, const char *method,
                        int64_t *made)
{
    bool read = given && number(self, table, given, method, made);
    Py_XDECREF(given);
    return read;
}

/* An endless generator must not run for ever. */
static bool add_choice(methods *self, PyObject *choice, const char *method, bt_choices *list)
{
    bt_choice made;
    if (!number(self, &self->choices, choice, method, &made))
        return false;
    if (list->length > self->most_choices) {
        PyErr_SetString(ValuesOverBudget, "the choices do not fit in the memory budget");
        return caught(self);
    }
    if (bt_choices_add(list, made, NULL) != BT_OK)
        return PyErr_NoMemory() || caught(self);
    return list->length % CHOICES_PER_SIGNAL_CHECK || PyErr_CheckSignals() == 0 || caught(self);
}

bool methods_read_choices(methods *self, PyObject *given, const char *method, bt_choices *list)
{
    if (!given)
        return false;
    bool iterable = PyType_GetSlot(Py_TYPE(given), Py_tp_iter) || PySequence_Check(given);
    PyObject *rest = iterable ? PyObject_GetIter(given) : NULL;
    bool read = iterable ? rest != NULL
                         : methods_refuse(self, PyExc_TypeError, method, "an iterable", given);
    for (PyObject *choice; read && (choice = PyIter_Next(rest)); Py_DECREF(choice))
        read = add_choice(self, choice, method, list);
    Py_XDECREF(rest);
    Py_DECREF(given);
    return PyErr_Occurred() ? caught(self) : read;
}

static const char *bytes_of(PyObject *text, PyObject **encoded)
{
    *encoded = PyUnicode_AsEncodedString(text, "utf-8", "replace");
    return *encoded ? PyBytes_AsString(*encoded) : NULL;
}

bool methods_read_text(methods *self, PyObject *given, char *text)
{
    PyObject *encoded = NULL;
    const char *bytes = given ? bytes_of(given, &encoded) : NULL;
    snprintf(text, BT_TEXT_SIZE, "%s", bytes ? bytes : "?");
    bool read = bytes || (given && caught(self));
    Py_XDECREF(encoded);
    Py_XDECREF(given);
    return read;
}

static bool put_cells(PyObject *given, bt_drawing *drawing)
{
    Py_ssize_t rows, columns;
    PyObject *cells;
    if (PyBytes_Check(given)) {
        bt_drawing_lines(drawing, PyBytes_AsString(given));
        return true;
    }
    if (!PyArg_ParseTuple(given, "nnO!", &rows, &columns, &PyList_Type, &cells))
        return false;
    bt_drawing_grid(drawing, (size_t)rows, (size_t)columns);
    for (Py_ssize_t i = 0; i < PyList_Size(cells); i++) {
        Py_ssize_t row, column;
        bt_cell cell = {0};
        if (!PyArg_ParseTuple(PyList_GetItem(cells, i), "nnyIiiI", &row, &column, &cell.text,
                              &cell.piece, &cell.player, &cell.tint, &cell.marks))
            return false;
        bt_drawing_put(drawing, (size_t)row + 1, (size_t)column + 1, cell);
    }
    return true;
}

bool methods_draw(methods *self, PyObject *show, PyObject *shown, bt_drawing *drawing)
{
    PyObject *given = methods_call(self, show, shown, NULL);
    bool drawn = given && (put_cells(given, drawing) || caught(self));
    Py_XDECREF(given);
    return drawn;
}
