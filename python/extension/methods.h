/* What problems and games in Python share: calling a user's methods, and reading what they give.
 * Each function that returns false or NULL has passed an exception to the call. */
#ifndef BT_PYTHON_METHODS_H
#define BT_PYTHON_METHODS_H

#include "values.h"

#include <backtrack/drawing.h>

typedef struct methods {
    call *owner;
    PyObject *table; /* borrowed: a dict, by name, as _report.methods_of makes it */
    values choices, keys, positions;
    size_t memory; /* for those three, which get half of the run's */
    size_t most_choices;
} methods;

/* Close them even if they fail to open. */
bool methods_open(methods *self, call *owner, PyObject *table);
void methods_close(methods *self);

/* Borrowed, or NULL if the rules have none. */
PyObject *methods_find(const methods *self, const char *name);

/* A new reference. The arguments end at the first NULL. After a failure, nothing is called. */
static inline PyObject *methods_call_with(methods *self, PyObject *method, PyObject *first,
                                          PyObject *second, PyObject *third)
{
    if (self->owner->failed)
        return NULL;
    PyObject *answer = PyObject_CallFunctionObjArgs(method, first, second, third, NULL);
    if (!answer)
        call_catch(self->owner);
    return answer;
}

static inline PyObject *methods_call(methods *self, PyObject *method, PyObject *first,
                                     PyObject *second)
{
    return methods_call_with(self, method, first, second, NULL);
}

/* Raises, for the call to catch. `given` is what the method has returned. */
bool methods_refuse(methods *self, PyObject *kind, const char *method, const char *wanted,
                    PyObject *given);

/* These three take over `given`, which may be NULL. The second adds the numbers of its items. */
bool methods_read_value(methods *self, values *table, PyObject *given, const char *method,
                        int64_t *number);
bool methods_read_choices(methods *self, PyObject *given, const char *method, bt_choices *list);
bool methods_read_text(methods *self, PyObject *given, char *text);

/* Whether the value's type has this function in that slot. */
bool has_slot(PyObject *value, int slot, void (*function)(void));

/* `show` gives what _drawing.cells does. */
bool methods_draw(methods *self, PyObject *show, PyObject *shown, bt_drawing *drawing);

#endif
