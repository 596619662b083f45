/* Lua's order of keys differs from run to run, so the fields of a table are sorted. */
#include "script/state_text.h"

#include "base/text.h"

#include <backtrack/drawing.h>

#include <stdlib.h>
#include <string.h>

enum { LINE_BYTES = 72, MOST_FIELDS = 20, MOST_LEVELS = 3, MOST_VISITED = 1000 };

typedef struct line {
    char text[LINE_BYTES + 1];
} line;

static void append(line *self, const char *more)
{
    size_t used = strlen(self->text);
    for (size_t length; *more; more += length, used += length) {
        length = bt_text_character(more, 4).length;
        if (used + length + strlen("…") > LINE_BYTES) {
            if (used + strlen("…") <= LINE_BYTES)
                memcpy(self->text + used, "…", sizeof "…");
            return;
        }
        snprintf(self->text + used, length + 1, "%s", *more == '\n' ? " " : more);
    }
}

/* Shorter keys come first, so that numbers are in order. */
static int compare_fields(const void *first, const void *second)
{
    size_t lengths[] = {strcspn(first, " "), strcspn(second, " ")};
    return lengths[0] == lengths[1] ? strcmp(first, second) : lengths[0] < lengths[1] ? -1 : 1;
}

static void append_value(line *self, lua_State *lua, int index, int level);

/* Fills in the first of those that are not of the list, and returns how many there are. */
static size_t find_fields(lua_State *lua, int table, int level, line *fields)
{
    lua_Integer length = (lua_Integer)lua_rawlen(lua, table);
    size_t count = 0;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        lua_Integer place = lua_isinteger(lua, -2) ? lua_tointeger(lua, -2) : 0;
        if (place >= 1 && place <= length)
            continue;
        line *own = &fields[count < MOST_FIELDS ? count : MOST_FIELDS];
        own->text[0] = '\0';
        append_value(own, lua, -2, MOST_LEVELS);
        append(own, " = ");
        append_value(own, lua, -1, level + 1);
        qsort(fields, count < MOST_FIELDS ? count + 1 : MOST_FIELDS + 1, sizeof *fields,
              compare_fields);
        if (++count == MOST_VISITED) {
            lua_pop(lua, 2);
            break;
        }
    }
    return count;
}

static void append_list(line *self, lua_State *lua, int table, int level)
{
    for (size_t i = 1; i <= lua_rawlen(lua, table) && i < LINE_BYTES / 2; i++) {
        append(self, i > 1 ? ", " : "");
        lua_rawgeti(lua, table, (lua_Integer)i);
        append_value(self, lua, -1, level + 1);
        lua_pop(lua, 1);
    }
}

static void append_table(line *self, lua_State *lua, int table, int level)
{
    line fields[MOST_FIELDS + 1];
    size_t count = find_fields(lua, table, MOST_LEVELS, fields);
    append(self, "{");
    append_list(self, lua, table, level);
    for (size_t i = 0; i < count && i < MOST_FIELDS; i++) {
        append(self, i || lua_rawlen(lua, table) ? ", " : "");
        append(self, fields[i].text);
    }
    append(self, "}");
}

static void append_value(line *self, lua_State *lua, int index, int level)
{
    char number[40];
    int type = lua_type(lua, index);
    if (lua_isinteger(lua, index))
        snprintf(number, sizeof number, LUA_INTEGER_FMT, lua_tointeger(lua, index));
    else
        snprintf(number, sizeof number, "%.6g", type == LUA_TNUMBER ? lua_tonumber(lua, index) : 0);
    if (type == LUA_TTABLE && level < MOST_LEVELS && lua_checkstack(lua, 4))
        append_table(self, lua, lua_absindex(lua, index), level);
    else
        append(self, type == LUA_TNUMBER    ? number
                     : type == LUA_TSTRING  ? lua_tostring(lua, index)
                     : type == LUA_TBOOLEAN ? (lua_toboolean(lua, index) ? "true" : "false")
                     : type == LUA_TTABLE   ? "{…}"
                                            : lua_typename(lua, type));
}

void state_text_write(lua_State *lua, char *text)
{
    _Static_assert((MOST_FIELDS + 2) * (LINE_BYTES + 1) < BT_TEXT_SIZE, "every line has room");
    line first = {""}, fields[MOST_FIELDS + 1];
    int state = lua_gettop(lua);
    bool is_table = lua_istable(lua, state) && lua_checkstack(lua, 4);
    size_t count = is_table ? find_fields(lua, state, 0, fields) : 0;
    if (count)
        append_list(&first, lua, state, 0);
    else
        append_value(&first, lua, state, 0);
    char *end = stpcpy(text, first.text);
    for (size_t i = 0; i < count && i <= MOST_FIELDS; i++)
        end += sprintf(end, "%s%s", end > text ? "\n" : "", i < MOST_FIELDS ? fields[i].text : "…");
    if (end == text)
        memcpy(text, "\"\"", sizeof "\"\"");
}
