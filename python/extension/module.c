/* The module backtrack._engine, on Python's stable ABI. It is private to the package, and
 * backtrack/_engine.pyi describes it. */
#include "answers.h"
#include "cover.h"
#include "game_verbs.h"
#include "instances.h"
#include "problem_verbs.h"

static PyObject *find_defaults(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    return Py_BuildValue("IK", bt_run_threads(NULL), (unsigned long long)bt_run_memory(NULL));
}

static PyMethodDef FUNCTIONS[] = {{"find_defaults", find_defaults, METH_NOARGS, NULL},
                                  {"make_cover", make_cover, METH_VARARGS, NULL},
                                  {"restrict_cover", restrict_cover, METH_VARARGS, NULL},
                                  {"read_cover", read_cover, METH_VARARGS, NULL},
                                  {"make_board", make_board, METH_VARARGS, NULL},
                                  {"check_board", check_board, METH_O, NULL},
                                  {"make_game", make_game, METH_VARARGS, NULL},
                                  {"ask_problem", ask_problem, METH_VARARGS, NULL},
                                  {"ask_game", ask_game, METH_VARARGS, NULL},
                                  {"draw_lines", draw_lines, METH_VARARGS, NULL},
                                  {0}};

static PyModuleDef MODULE = {PyModuleDef_HEAD_INIT, .m_name = "backtrack._engine", .m_size = -1,
                             .m_methods = FUNCTIONS};

PyMODINIT_FUNC PyInit__engine(void);

PyMODINIT_FUNC PyInit__engine(void)
{
    PyObject *module = PyModule_Create(&MODULE);
    if (!module)
        return NULL;
    if (!ValuesOverBudget)
        ValuesOverBudget = PyErr_NewException("backtrack._engine.ValuesOverBudget", NULL, NULL);
    if (!ValuesOverBudget ||
        PyModule_AddObjectRef(module, "ValuesOverBudget", ValuesOverBudget) < 0 ||
        PyModule_AddStringConstant(module, "version", bt_version()) < 0)
        Py_CLEAR(module);
    return module;
}
