/* The verbs on a built-in game or a Game. */
#ifndef BT_PYTHON_GAME_VERBS_H
#define BT_PYTHON_GAME_VERBS_H

#include "call.h"

/* As _engine.pyi describes it. */
PyObject *ask_game(PyObject *module, PyObject *arguments);

#endif
