/* Percent-encodes a script's positions, and decodes them. A % that no two hexadecimal digits follow
 * stands for itself. */
#include "script/position_text.h"

#include "base/text.h"

#include <backtrack/drawing.h>

#include <ctype.h>
#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>

bool position_text_write(const char *bytes, size_t length, char *text)
{
    const char *end = text + BT_TEXT_SIZE - sizeof "%00%";
    /* In a file of positions, these would be the start, a comment, a quoted cell or an empty row.
     */
    bool reserved = (length == 1 && *bytes == '-') || *bytes == '#' || *bytes == '"' ||
                    strspn(bytes, ",;\"") == length;
    snprintf(text, BT_TEXT_SIZE, "%%");
    for (size_t at = 0; at < length;) {
        bt_character next = bt_text_character(bytes + at, length - at);
        if (text > end)
            return false;
        if (next.printable && next.code != ' ' && next.code != '%' && (at || !reserved)) {
            text += sprintf(text, "%.*s", (int)next.length, bytes + at);
            at += next.length;
        } else {
            text += sprintf(text, "%%%02X", (unsigned char)bytes[at++]);
        }
    }
    return true;
}

void position_text_push(lua_State *lua, const char *text)
{
    luaL_Buffer bytes;
    luaL_buffinit(lua, &bytes);
    for (text += strcmp(text, "%") == 0; *text; text++) {
        bool coded =
            *text == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2]);
        luaL_addchar(&bytes,
                     (char)(coded ? strtol((char[]){text[1], text[2], 0}, NULL, 16) : *text));
        text += 2 * coded;
    }
    luaL_pushresult(&bytes);
}
