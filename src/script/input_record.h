/* Adds what a script reads to its inputs. Each fails if the same input was something else before,
 * in this run or in one that this run continues. */
#ifndef BT_SCRIPT_INPUT_RECORD_H
#define BT_SCRIPT_INPUT_RECORD_H

#include "script/interpreter.h"

/* `reader` is NULL for a file that was read before the fingerprint was taken. */
bt_status input_record_file(script *shared, const interpreter *reader, const char *name,
                            bt_error *error);
bt_status input_record_variable(script *shared, const char *name, bt_error *error);
bt_status input_record_standard_input(script *shared, bt_error *error);

/* Only the script can come to these again, so the interpreter's path is recorded with them. `file`
 * is where the module was found, or "". */
bt_status input_record_command(interpreter *self, const capture *output, bt_error *error);
bt_status input_record_module(interpreter *self, const char *name, const char *file,
                              bt_error *error);

/* As bt_inputs.read_again, for a script. */
bt_status input_record_again(void *shared, const bt_input *input, bt_error *error);

#endif
