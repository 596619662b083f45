/* Makes boards and built-in games, each in a capsule that frees it. */
#ifndef BT_PYTHON_INSTANCES_H
#define BT_PYTHON_INSTANCES_H

#include "call.h"

#include <backtrack/solver.h>

#define BOARD_CAPSULE "backtrack.board"
#define GAME_CAPSULE "backtrack.game"

typedef struct built_in_game {
    bt_game *game;
    bt_solver *solver; /* with what earlier calls have learnt; a call takes it while it runs */
} built_in_game;

/* _engine.pyi has their arguments. */
PyObject *make_board(PyObject *module, PyObject *arguments);
PyObject *check_board(PyObject *module, PyObject *board);
PyObject *make_game(PyObject *module, PyObject *arguments);

#endif
