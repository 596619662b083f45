/* Makes exact covers, each in a capsule that frees it, and reads their files. */
#ifndef BT_PYTHON_COVER_H
#define BT_PYTHON_COVER_H

#include "call.h"

#define COVER_CAPSULE "backtrack.cover"

/* _engine.pyi has their arguments. */
PyObject *make_cover(PyObject *module, PyObject *arguments);
PyObject *restrict_cover(PyObject *module, PyObject *arguments);
PyObject *read_cover(PyObject *module, PyObject *arguments);

#endif
