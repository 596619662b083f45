/* The library reports progress on the calling thread ten times a second. That is where Python's
 * signal handlers get to run, so Ctrl-C ends a call although the GIL has been released. */
#include "call.h"

#include "base/count.h"

#include <gmp.h>
#include <math.h>

static bool report_to_python(const call *self, const bt_progress *progress)
{
    if (PyErr_CheckSignals() < 0)
        return false;
    if (!self->progress)
        return true;
    PyObject *answer = PyObject_CallFunction(
        self->progress, "dKdd", progress->share, (unsigned long long)progress->units_done,
        progress->has_best ? progress->best : NAN, progress->has_bound ? progress->bound : NAN);
    Py_XDECREF(answer);
    return answer;
}

static void report(void *context, const bt_progress *progress)
{
    call *self = context;
    if (self->on_report)
        self->on_report(self->context);
    PyGILState_STATE before = PyGILState_Ensure();
    if (!self->failed && !report_to_python(self, progress))
        call_catch(self);
    PyGILState_Release(before);
}

bool call_open(call *self, PyObject *settings, bool runs_python)
{
    unsigned threads;
    unsigned long long memory, limit, seed;
    double seconds, least, most;
    int on_caller, optimal, seeded;
    PyObject *progress;
    if (!PyArg_ParseTuple(settings, "IpKdKddppKO", &threads, &on_caller, &memory, &seconds, &limit,
                          &least, &most, &optimal, &seeded, &seed, &progress))
        return false;
    *self = (call){.run = bt_run_new(),
                   .limit = limit,
                   .seed = seed,
                   .seeded = seeded,
                   .progress = progress == Py_None ? NULL : progress,
                   .runs_python = runs_python};
    if (!self->run)
        return PyErr_NoMemory();
    bt_run_set_threads(self->run, threads);
    if (on_caller || runs_python)
        bt_run_stay_on_caller(self->run);
    bt_run_set_memory(self->run, memory);
    bt_run_set_time_limit(self->run, seconds);
    bt_run_set_limit(self->run, limit);
    bt_run_set_cost_limits(self->run, least, most);
    bt_run_set_optimal(self->run, optimal);
    bt_run_set_seed(self->run, seeded ? &self->seed : NULL);
    if (self->progress || !runs_python)
        bt_run_on_progress(self->run, report, self);
    return true;
}

void call_begin(call *self)
{
    if (!self->runs_python)
        self->released = PyEval_SaveThread();
}

void call_end(call *self)
{
    if (!self->runs_python)
        PyEval_RestoreThread(self->released);
}

bt_status call_catch(call *self)
{
    assert(PyErr_Occurred());
    if (self->failed)
        PyErr_Clear();
    else
        PyErr_Fetch(&self->type, &self->value, &self->traceback);
    self->failed = true;
    bt_run_cancel(self->run);
    return BT_SYSTEM_ERROR;
}

bt_status call_fault(const call *self, bt_error *error)
{
    return self->failed ? bt_fail(error, BT_SYSTEM_ERROR, "Python has raised an exception") : BT_OK;
}

PyObject *call_close(call *self, bt_status status, PyObject *answer)
{
    if (!answer && (PyErr_Occurred() || !self->failed))
        call_catch(self);
    bt_run_free(self->run);
    if (self->failed) {
        Py_XDECREF(answer);
        PyErr_Restore(self->type, self->value, self->traceback);
        return NULL;
    }
    return Py_BuildValue("iNN", status, text_of(status < BT_BAD_INPUT ? "" : self->error.message),
                         answer);
}

PyObject *raise_failure(bt_status status, const bt_error *error)
{
    PyObject *message = text_of(error->message);
    if (message)
        PyErr_SetObject(status == BT_OUT_OF_MEMORY ? PyExc_MemoryError : PyExc_ValueError, message);
    Py_XDECREF(message);
    return NULL;
}

PyObject *text_of(const char *text)
{
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
}

/* Python limits the length of a decimal number, but not of a hexadecimal one. */
PyObject *integer_of(const bt_count *count)
{
    if (count->length == 1)
        return PyLong_FromUnsignedLong(count->limbs[0]);
    char *digits = PyMem_Malloc(count->length * 2 * sizeof *count->limbs + 2);
    if (!digits)
        return PyErr_NoMemory();
    mpz_t number;
    mpz_get_str(digits, 16, mpz_roinit_n(number, count->limbs, (mp_size_t)count->length));
    PyObject *made = PyLong_FromString(digits, NULL, 16);
    PyMem_Free(digits);
    return made;
}
