/* The verbs on a cover, a board or a Problem. */
#ifndef BT_PYTHON_PROBLEM_VERBS_H
#define BT_PYTHON_PROBLEM_VERBS_H

#include "call.h"

/* As _engine.pyi describes it. */
PyObject *ask_problem(PyObject *module, PyObject *arguments);

#endif
