/* What a script finds around it. */
#ifndef BT_SCRIPT_ENVIRONMENT_H
#define BT_SCRIPT_ENVIRONMENT_H

#include "script/interpreter.h"

/* It may raise a Lua error. */
void environment_open(interpreter *self);

/* Reads the rest of standard input, if the script has read any. No interpreter may be running. */
bt_status environment_finish_input(script *shared, bt_error *error);

#endif
