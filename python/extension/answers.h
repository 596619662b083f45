/* The answers that problems and games give in the same form: figures, and reports of a check. Each
 * sets `*status`, and gives a new reference or NULL. */
#ifndef BT_PYTHON_ANSWERS_H
#define BT_PYTHON_ANSWERS_H

#include "values.h"
#include "view/view.h"

#include <backtrack/check.h>

/* Text that the library writes to a file. */
typedef struct written {
    FILE *file;
    char *text;
    size_t length;
} written;

/* False with an exception set. */
bool written_open(written *self);
/* Gives a str. */
PyObject *written_close(written *self);

/* `asked` is (title, depth, rejected, remember). */
PyObject *answer_tree(call *owner, bt_view shown, PyObject *asked, bt_status *status);

/* One of `problem` and `game` is NULL. `asked` is (seconds, copies_states, lacks_parse). */
PyObject *answer_check(call *owner, const bt_problem *problem, const bt_game *game,
                       const values *choices, PyObject *asked, bt_status *status);

/* A tuple of the choices themselves, or without a table of their numbers less one. */
PyObject *tuple_of_choices(const values *table, const bt_choice *choices, size_t length);

/* As _engine.pyi describes it. */
PyObject *draw_lines(PyObject *module, PyObject *arguments);

#endif
