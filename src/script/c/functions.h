/* The functions that a file of rules in C may define. */
#ifndef BT_SCRIPT_C_FUNCTIONS_H
#define BT_SCRIPT_C_FUNCTIONS_H

#include "script/c/outline.h"

/* Each ends in NULL. */
extern const char *const C_PROBLEM_FUNCTIONS[], *const C_GAME_FUNCTIONS[];

/* Adds the compiler's flags that tell script/c/module/ what the file has. BT_BAD_INPUT if it is no
 * problem, no game and no plug-in. */
bt_status functions_define(const outline *found, const char *file, buffer *flags, bt_error *error);

#endif
