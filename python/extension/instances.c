/* Python has checked the types and the ranges of most arguments. The library checks the rest. */
#include "instances.h"

#include <backtrack/queens.h>

static void free_board(PyObject *capsule)
{
    bt_queens_free(PyCapsule_GetPointer(capsule, BOARD_CAPSULE));
}

typedef bt_status square_change(bt_queens *board, int64_t row, int64_t column, bt_error *error);

static bool change_squares(bt_queens *board, PyObject *squares, square_change *change)
{
    for (Py_ssize_t i = 0; i < PyList_Size(squares); i++) {
        int row, column;
        bt_error error;
        if (!PyArg_ParseTuple(PyList_GetItem(squares, i), "ii", &row, &column))
            return false;
        bt_status status = change(board, (int64_t)row + 1, (int64_t)column + 1, &error);
        if (status != BT_OK)
            return raise_failure(status, &error);
    }
    return true;
}

PyObject *make_board(PyObject *module, PyObject *arguments)
{
    (void)module;
    long long size;
    PyObject *given, *blocked, *made = NULL;
    bt_queens *board;
    bt_error error;
    if (!PyArg_ParseTuple(arguments, "LO!O!", &size, &PyList_Type, &given, &PyList_Type, &blocked))
        return NULL;
    bt_status status = bt_queens_new(size, &board, &error);
    if (status != BT_OK)
        return raise_failure(status, &error);
    if (change_squares(board, given, bt_queens_give) &&
        change_squares(board, blocked, bt_queens_block))
        made = PyCapsule_New(board, BOARD_CAPSULE, free_board);
    if (!made)
        bt_queens_free(board);
    return made;
}

PyObject *check_board(PyObject *module, PyObject *board)
{
    (void)module;
    const bt_queens *own = PyCapsule_GetPointer(board, BOARD_CAPSULE);
    bt_queens_fault fault;
    bt_error error;
    if (!own)
        return NULL;
    bt_status status = bt_queens_check(own, &fault, &error);
    return status != BT_OK ? raise_failure(status, &error)
                           : Py_BuildValue("i(ii)(ii)", fault.kind, fault.row - 1, fault.column - 1,
                                           fault.other_row - 1, fault.other_column - 1);
}

static void free_game(built_in_game *self)
{
    bt_solver_free(self->solver);
    bt_game_free(self->game);
    free(self);
}

static void free_game_capsule(PyObject *capsule)
{
    free_game(PyCapsule_GetPointer(capsule, GAME_CAPSULE));
}

PyObject *make_game(PyObject *module, PyObject *arguments)
{
    (void)module;
    const char *name;
    int width, height = 0, line = 0;
    bt_error error;
    if (!PyArg_ParseTuple(arguments, "si|ii", &name, &width, &height, &line))
        return NULL;
    built_in_game *self = calloc(1, sizeof *self);
    if (!self)
        return PyErr_NoMemory();
    bt_status status = strcmp(name, "connect4") == 0
                           ? bt_connect_new(width, height, line, &self->game, &error)
                       : strcmp(name, "tictactoe") == 0
                           ? bt_tictactoe_new(width, height, line, &self->game, &error)
                       : strcmp(name, "dodgem") == 0 ? bt_dodgem_new(width, &self->game, &error)
                                                     : bt_sugar_new(width, &self->game, &error);
    PyObject *made = status == BT_OK ? PyCapsule_New(self, GAME_CAPSULE, free_game_capsule)
                                     : raise_failure(status, &error);
    if (!made)
        free_game(self);
    return made;
}
