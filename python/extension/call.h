/* One call from Python into the library: its run, its progress, and the first exception of any
 * Python code that it has called back. */
#ifndef BT_PYTHON_CALL_H
#define BT_PYTHON_CALL_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "base/fail.h"
#include "run/settings.h"

typedef struct call {
    bt_run *run;
    uint64_t limit, seed;
    bool seeded;
    PyObject *progress; /* borrowed, or NULL */
    bt_error error;

    bool runs_python; /* the rules are in Python, so it keeps the GIL */
    PyThreadState *released;

    atomic_bool failed;
    PyObject *type, *value, *traceback;

    /* Optional: is called with each report of progress, without the GIL unless `runs_python`. */
    void (*on_report)(void *context);
    void *context;
} call;

/* `settings` is as _run.Settings makes it. False with an exception set, and nothing to close. */
bool call_open(call *self, PyObject *settings, bool runs_python);

/* These two stand round the work in the library. */
void call_begin(call *self);
void call_end(call *self);

/* Takes the exception that is set, to raise at the end, and cancels the run. It needs the GIL. */
bt_status call_catch(call *self);
/* For the rules' `fault`. */
bt_status call_fault(const call *self, bt_error *error);

/* Closes the call, and takes over `answer`, which is NULL after an exception. Gives the tuple
 * (status, message, answer), or NULL with the first exception set. */
PyObject *call_close(call *self, bt_status status, PyObject *answer);

/* Raises ValueError or MemoryError, and gives NULL. */
PyObject *raise_failure(bt_status status, const bt_error *error);

/* Text from the library may have been cut in the middle of a character. */
PyObject *text_of(const char *text);
PyObject *integer_of(const bt_count *count);

static inline PyObject *new_reference(PyObject *object)
{
    Py_INCREF(object);
    return object;
}

#endif
