/* Watches what a script reads from files, standard input and the environment. */
#ifndef BT_SCRIPT_READING_H
#define BT_SCRIPT_READING_H

#include "script/interpreter.h"

/* Replaces those functions in a new interpreter. It may raise a Lua error. */
void reading_open(lua_State *lua);

/* This interpreter's own stream over the whole of standard input. NULL without memory. */
FILE *reading_open_standard_input(interpreter *self);

/* Fails if the answer would replace this file. */
bt_status reading_check_output_clash(const script *shared, const char *name, bt_error *error);

#endif
