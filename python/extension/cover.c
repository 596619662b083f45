/* A generator of puzzles makes a cover for each one, so the loop over the options is here and not
 * in Python. Items get their numbers for names, unless a message or a drawing needs their own. */
#include "cover.h"

#include "base/array.h"
#include "cover/instance.h"

static void free_cover(PyObject *capsule)
{
    bt_cover_free(PyCapsule_GetPointer(capsule, COVER_CAPSULE));
}

static PyObject *wrap(bt_cover *cover)
{
    PyObject *made = PyCapsule_New(cover, COVER_CAPSULE, free_cover);
    if (!made)
        bt_cover_free(cover);
    return made;
}

typedef struct builder {
    bt_cover *cover;
    PyObject *numbers;  /* a dict, by item */
    PyObject *colours;  /* a dict of their names, as bytes */
    PyObject *coloured; /* the class */
    PyObject *name;     /* a function of a value and its number that gives bytes, or None */
    bool is_closed;     /* an item that has not been declared is an error */
    bt_cover_use *uses;
    size_t capacity;
} builder;

static bool succeeds(bt_status status, const bt_error *error)
{
    return status == BT_OK || raise_failure(status, error);
}

/* A new reference to bytes. */
static PyObject *name_of(const builder *self, PyObject *value, size_t number)
{
    char digits[24], *first = digits + sizeof digits;
    if (self->name != Py_None)
        return PyObject_CallFunction(self->name, "On", value, (Py_ssize_t)number);
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    return PyBytes_FromStringAndSize(first, digits + sizeof digits - first);
}

/* `bounds` is NULL for exactly once, and None for a secondary item. */
static bool add_item(builder *self, PyObject *item, PyObject *bounds, size_t *number)
{
    unsigned long long least = 1, most = 1;
    bt_error error;
    if (bounds && bounds != Py_None && !PyArg_ParseTuple(bounds, "KK", &least, &most))
        return false;
    PyObject *name = name_of(self, item, self->cover->item_count);
    const char *text = name ? PyBytes_AsString(name) : NULL;
    bool added =
        text && succeeds(bounds == Py_None
                             ? bt_cover_add_secondary(self->cover, text, number, &error)
                             : bt_cover_add_primary(self->cover, text, least, most, number, &error),
                         &error);
    PyObject *known = added ? PyLong_FromSize_t(*number) : NULL;
    added = known && PyDict_SetItem(self->numbers, item, known) == 0;
    Py_XDECREF(known);
    Py_XDECREF(name);
    return added;
}

static bool find_item(builder *self, PyObject *item, size_t *number)
{
    PyObject *known = PyDict_GetItemWithError(self->numbers, item);
    if (known)
        *number = PyLong_AsSize_t(known);
    else if (!PyErr_Occurred() && self->is_closed)
        PyErr_Format(PyExc_ValueError, "the item %.200R is neither primary nor secondary", item);
    return known || (!PyErr_Occurred() && add_item(self, item, NULL, number));
}

/* The text lasts as long as the dict. */
static bool find_colour(builder *self, PyObject *colour, const char **text)
{
    PyObject *name = PyDict_GetItemWithError(self->colours, colour);
    if (!name && !PyErr_Occurred() &&
        (name = name_of(self, colour, (size_t)PyDict_Size(self->colours)))) {
        int failure = PyDict_SetItem(self->colours, colour, name);
        Py_DECREF(name);
        name = failure ? NULL : name;
    }
    return name && (*text = PyBytes_AsString(name));
}

static bool read_use(builder *self, PyObject *given, bt_cover_use *use)
{
    *use = (bt_cover_use){0};
    if ((PyObject *)Py_TYPE(given) != self->coloured)
        return find_item(self, given, &use->item);
    PyObject *item = PyObject_GetAttrString(given, "item");
    PyObject *colour = item ? PyObject_GetAttrString(given, "colour") : NULL;
    bool read =
        colour && find_item(self, item, &use->item) && find_colour(self, colour, &use->colour);
    Py_XDECREF(item);
    Py_XDECREF(colour);
    return read;
}

static bool add_option(builder *self, PyObject *option)
{
    Py_ssize_t length = PyTuple_Size(option);
    bt_error error;
    if (length < 0 ||
        !succeeds(BT_RESERVE(self->uses, self->capacity, (size_t)length, &error), &error))
        return false;
    for (Py_ssize_t i = 0; i < length; i++)
        if (!read_use(self, PyTuple_GetItem(option, i), &self->uses[i]))
            return false;
    return succeeds(bt_cover_add_option(self->cover, self->uses, (size_t)length, &error), &error);
}

static bool add_all(builder *self, PyObject *declared, PyObject *options, PyObject *costs)
{
    PyObject *item, *bounds;
    bt_error error;
    size_t unused;
    for (Py_ssize_t at = 0; PyDict_Next(declared, &at, &item, &bounds);)
        if (!add_item(self, item, bounds, &unused))
            return false;
    for (Py_ssize_t i = 0; i < PyTuple_Size(options); i++)
        if (!add_option(self, PyTuple_GetItem(options, i)) ||
            (i % 4096 == 4095 && PyErr_CheckSignals() < 0))
            return false;
    for (Py_ssize_t i = 0; i < PyTuple_Size(costs); i++) {
        double cost = PyFloat_AsDouble(PyTuple_GetItem(costs, i));
        if (PyErr_Occurred() ||
            !succeeds(bt_cover_set_cost(self->cover, (size_t)i + 1, cost, &error), &error))
            return false;
    }
    return true;
}

/* The first that has items, but no primary one; or -1. */
static Py_ssize_t first_unusable(const bt_cover *cover)
{
    for (size_t option = 0; option < cover->option_count; option++)
        if (bt_cover_option_length(cover, option + 1) && !bt_cover_is_usable(cover, option))
            return (Py_ssize_t)option;
    return -1;
}

PyObject *make_cover(PyObject *module, PyObject *arguments)
{
    (void)module;
    builder self = {0};
    PyObject *declared, *options, *costs, *made = NULL;
    int is_closed;
    bt_error error;
    if (!PyArg_ParseTuple(arguments, "O!pO!O!OO", &PyDict_Type, &declared, &is_closed,
                          &PyTuple_Type, &options, &PyTuple_Type, &costs, &self.coloured,
                          &self.name) ||
        !succeeds(bt_cover_new(&self.cover, &error), &error))
        return NULL;
    self.is_closed = is_closed;
    self.cover->from_zero = true;
    if ((self.numbers = PyDict_New()) && (self.colours = PyDict_New()) &&
        add_all(&self, declared, options, costs)) {
        Py_ssize_t unusable = first_unusable(self.cover);
        made = Py_BuildValue("Nn", wrap(self.cover), unusable);
    } else {
        bt_cover_free(self.cover);
    }
    Py_XDECREF(self.numbers);
    Py_XDECREF(self.colours);
    free(self.uses);
    return made;
}

static bool read_numbers(PyObject *list, bt_choices *numbers)
{
    for (Py_ssize_t i = 0; i < PyList_Size(list); i++) {
        long number = PyLong_AsLong(PyList_GetItem(list, i));
        if (PyErr_Occurred() ||
            (bt_choices_add(numbers, number + 1, NULL) != BT_OK && !PyErr_NoMemory()))
            return false;
    }
    return true;
}

PyObject *restrict_cover(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *capsule, *included, *excluded, *made = NULL;
    bt_choices with = {0}, without = {0};
    bt_cover *cover, *restricted;
    bt_error error;
    if (PyArg_ParseTuple(arguments, "OO!O!", &capsule, &PyList_Type, &included, &PyList_Type,
                         &excluded) &&
        (cover = PyCapsule_GetPointer(capsule, COVER_CAPSULE)) && read_numbers(included, &with) &&
        read_numbers(excluded, &without) &&
        succeeds(bt_cover_restrict(cover, with.items, with.length, without.items, without.length,
                                   &restricted, &error),
                 &error)) {
        restricted->from_zero = true;
        made = wrap(restricted);
    }
    free(with.items);
    free(without.items);
    return made;
}

/* --- Files --- */

/* Names are bytes, since a file may have any encoding. */
static PyObject *item_at(const bt_cover *cover, size_t item)
{
    const bt_item *own = &cover->items[item];
    return Py_BuildValue("yiII", bt_cover_item_name(cover, item), own->primary, own->least,
                         own->most);
}

static PyObject *option_at(const bt_cover *cover, size_t option)
{
    size_t length = bt_cover_option_length(cover, option + 1);
    PyObject *made = PyList_New((Py_ssize_t)length);
    for (size_t i = 0; made && i < length; i++) {
        bt_cover_use use = bt_cover_option_use(cover, option + 1, i);
        PyObject *pair = Py_BuildValue("ny", (Py_ssize_t)use.item, use.colour);
        if (!pair || PyList_SetItem(made, (Py_ssize_t)i, pair) < 0)
            Py_CLEAR(made);
    }
    return made;
}

static PyObject *cost_at(const bt_cover *cover, size_t option)
{
    return PyFloat_FromDouble(bt_cover_cost_of(cover, option));
}

static PyObject *list_of(const bt_cover *cover, size_t count,
                         PyObject *(*at)(const bt_cover *, size_t))
{
    PyObject *made = PyErr_Occurred() ? NULL : PyList_New((Py_ssize_t)count);
    for (size_t i = 0; made && i < count; i++) {
        PyObject *own = at(cover, i);
        if (!own || PyList_SetItem(made, (Py_ssize_t)i, own) < 0)
            Py_CLEAR(made);
    }
    return made;
}

PyObject *read_cover(PyObject *module, PyObject *arguments)
{
    (void)module;
    const char *bytes, *name;
    Py_ssize_t length;
    bt_cover *cover;
    bt_error error;
    if (!PyArg_ParseTuple(arguments, "y#y", &bytes, &length, &name))
        return NULL;
    FILE *file = length ? fmemopen((void *)bytes, (size_t)length, "r") : fmemopen("\n", 1, "r");
    if (!file)
        return PyErr_NoMemory();
    PyThreadState *released = PyEval_SaveThread();
    bt_status status = bt_cover_read(file, name, NULL, NULL, &cover, &error);
    PyEval_RestoreThread(released);
    fclose(file);
    if (status != BT_OK)
        return raise_failure(status, &error);
    PyObject *made = Py_BuildValue("NNN", list_of(cover, cover->item_count, item_at),
                                   list_of(cover, cover->option_count, option_at),
                                   list_of(cover, cover->costs ? cover->option_count : 0, cost_at));
    bt_cover_free(cover);
    return made;
}
