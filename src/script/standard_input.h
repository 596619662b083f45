/* Standard input, kept as it is read so that every interpreter sees all of it. */
#ifndef BT_SCRIPT_STANDARD_INPUT_H
#define BT_SCRIPT_STANDARD_INPUT_H

#include "script/interpreter.h"

/* NULL without memory. */
FILE *standard_input_open(interpreter *self);

/* Reads it to its end, after which the script's copy no longer changes. */
bt_status standard_input_finish(script *shared, bt_error *error);

#endif
