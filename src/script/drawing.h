/* Turns what a script's `show` returns into a bt_drawing. */
#ifndef BT_SCRIPT_DRAWING_H
#define BT_SCRIPT_DRAWING_H

#include "script/interpreter.h"

/* Takes it from the top of the stack. False after a failure. */
bool drawing_read(interpreter *self, bt_drawing *drawing);

#endif
