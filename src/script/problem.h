/* Presents a Lua script to the engines as a bt_problem. */
#ifndef BT_SCRIPT_PROBLEM_H
#define BT_SCRIPT_PROBLEM_H

#include "script/interpreter.h"

/* Fills in `user.problem` from the functions that the interpreter has. False after a failure. */
bool script_as_problem(script *self, interpreter *lua);

#endif
