/* A script's positions as text. White space, control bytes and % itself are written as %20 and the
 * like, so that any position is one word. So is a first character that would mean something in a
 * file of positions. The empty string is a lone %. */
#ifndef BT_SCRIPT_POSITION_TEXT_H
#define BT_SCRIPT_POSITION_TEXT_H

#include <lua.h>
#include <stdbool.h>

/* False if it does not fit BT_TEXT_SIZE. */
bool position_text_write(const char *bytes, size_t length, char *text);
/* Pushes the string that a text stands for. */
void position_text_push(lua_State *lua, const char *text);

#endif
