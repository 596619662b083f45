/* A dict decides which values are equal, so they are just those that are in Python. None is ever
 * forgotten. Their memory is estimated from the sizes of a few. */
#include "values.h"

#include "base/array.h"

enum { ENTRY_BYTES = 112, MEASURED_ONE_IN = 64 };

PyObject *ValuesOverBudget;

bool values_open(values *self, bool by_type, size_t *memory)
{
    *self = (values){.numbers = PyDict_New(), .by_type = by_type};
    self->memory = memory;
    return self->numbers;
}

void values_close(values *self)
{
    Py_XDECREF(self->numbers);
    while (self->count)
        Py_DECREF(self->objects[--self->count]);
    free((void *)self->objects);
}

static bool charge(values *self, PyObject *value)
{
    if (self->count % MEASURED_ONE_IN == 0) {
        PyObject *measure = PySys_GetObject("getsizeof");
        PyObject *size =
            measure ? PyObject_CallFunction(measure, "Oi", value, 0) : PyLong_FromLong(0);
        self->usual_bytes = size ? PyLong_AsSize_t(size) : 0;
        Py_XDECREF(size);
        if (PyErr_Occurred())
            return false;
    }
    size_t bytes = ENTRY_BYTES + bt_min(self->usual_bytes, SIZE_MAX / 2);
    if (bytes > *self->memory || self->count == INT32_MAX) {
        PyErr_SetString(ValuesOverBudget,
                        "the different choices, keys and positions that the rules "
                        "have given do not fit in the memory budget");
        return false;
    }
    *self->memory -= bytes;
    return true;
}

/* Finds the key, or adds it for the value. */
static bool find(values *self, PyObject *key, PyObject *value, int64_t *number)
{
    PyObject *known = PyDict_GetItemWithError(self->numbers, key);
    if (known) {
        *number = PyLong_AsLong(known);
        return true;
    }
    if (PyErr_Occurred() || !charge(self, value))
        return false;
    if (bt_array_grow((void *)&self->objects, &self->capacity, self->count + 1, sizeof(PyObject *),
                      NULL) != BT_OK)
        return PyErr_NoMemory();
    PyObject *made = PyLong_FromSize_t(self->count);
    *number = (int64_t)self->count;
    self->objects[self->count++] = new_reference(value);
    bool added = made && PyDict_SetItem(self->numbers, key, made) == 0;
    Py_XDECREF(made);
    return added;
}

static bool find_typed(values *self, PyObject *value, int64_t *number)
{
    if (!find(self, value, value, number))
        return false;
    if (!self->by_type || Py_TYPE(self->objects[*number]) == Py_TYPE(value))
        return true;
    PyObject *typed =
        PyTuple_Pack(3, ValuesOverBudget, Py_TYPE(value), value); /* no user's tuple */
    bool found = typed && find(self, typed, value, number);
    Py_XDECREF(typed);
    return found;
}

/* Rules offer the very same objects again and again, such as small ints. Only an object that
 * cannot change may be known by its address. */
bool values_number(values *self, PyObject *value, int64_t *number)
{
    uint32_t *recent = &self->recent[(uintptr_t)value / 32 % VALUES_RECENT];
    *number = *recent;
    if (self->count && self->objects[*recent] == value &&
        (PyLong_CheckExact(value) || PyUnicode_CheckExact(value)))
        return true;
    if (!find_typed(self, value, number))
        return false;
    *recent = (uint32_t)*number;
    return true;
}
