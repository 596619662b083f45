/* Standard input, kept as it is read so that every interpreter sees all of it. */
#ifndef BT_SCRIPT_STANDARD_INPUT_H
#define BT_SCRIPT_STANDARD_INPUT_H

#include "script/script.h"

/* Copies up to `room` bytes from `*offset` on, and moves that past them. None means the end. */
bt_status standard_input_read(script *shared, size_t *offset, char *bytes, size_t room,
                              bt_error *error);

/* Reads it to its end, after which the script's copy no longer changes. */
bt_status standard_input_finish(script *shared, bt_error *error);

#endif
