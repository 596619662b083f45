/* Lends out a script's interpreters, from any thread, so that few have to be loaded. */
#ifndef BT_SCRIPT_POOL_H
#define BT_SCRIPT_POOL_H

#include "script/interpreter.h"

/* An idle interpreter, or a new one. NULL after a failure. */
interpreter *pool_borrow(script *shared);
void pool_give_back(interpreter *lua);

#endif
