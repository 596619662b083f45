/* Makes new interpreters for a script. */
#ifndef BT_SCRIPT_LOADER_H
#define BT_SCRIPT_LOADER_H

#include "script/interpreter.h"

/* Loads the script and calls `start`, which no interpreter calls twice. NULL after a failure. */
interpreter *loader_new_interpreter(script *shared, bool is_twin);

#endif
