/* A script's state as text, for the views of a script that has no `show`. */
#ifndef BT_SCRIPT_STATE_TEXT_H
#define BT_SCRIPT_STATE_TEXT_H

#include <lua.h>

/* Writes the value on top of the stack, with a line for each field of a table. It runs none of the
 * script's code, and shortens what does not fit BT_TEXT_SIZE. */
void state_text_write(lua_State *lua, char *text);

#endif
