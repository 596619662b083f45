/* Numbers Python's hashable values from 0, in the order in which they are met, since the library's
 * choices, keys and positions are numbers. All of it needs the GIL. */
#ifndef BT_PYTHON_VALUES_H
#define BT_PYTHON_VALUES_H

#include "call.h"

enum { VALUES_RECENT = 256 };

typedef struct values {
    PyObject *numbers;  /* a dict, by value */
    PyObject **objects; /* by number */
    size_t count, capacity;
    bool by_type;   /* equal values of two types, such as 1 and True, get two numbers */
    size_t *memory; /* what is left of a budget that several tables share */
    size_t usual_bytes;
    uint32_t recent[VALUES_RECENT]; /* numbers, by a hash of the object's address */
} values;

/* Each gives false with an exception set. Close it even if it fails to open. */
bool values_open(values *self, bool by_type, size_t *memory);
bool values_number(values *self, PyObject *value, int64_t *number);
void values_close(values *self);

/* Borrowed. */
static inline PyObject *values_object(const values *self, int64_t number)
{
    assert((size_t)number < self->count);
    return self->objects[number];
}

/* The exception for values that have outgrown their budget. */
extern PyObject *ValuesOverBudget;

#endif
