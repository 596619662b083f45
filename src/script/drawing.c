/* What `show` returns, as a drawing: text, or a list of rows. A row is a list of cells, or a string
 * with one for each character. */
#include "script/drawing.h"

#include "base/array.h"
#include "base/text.h"

#include <assert.h>
#include <string.h>

/* In the order of their enums. */
static const char *const PIECES[] = {"queen", "cross", "ring", "disc", "right", "down", "up", NULL};
static const char *const MARKS[] = {"dark",     "blocked",  "outside", "attacked",
                                    "rejected", "conflict", NULL};

static bt_cell plain_cell(const char *text)
{
    if (strcmp(text, "♛") == 0 || strcmp(text, "♕") == 0)
        return (bt_cell){.text = "Q", .piece = BT_PIECE_QUEEN};
    return (bt_cell){.text = strcmp(text, ".") == 0 || strcmp(text, " ") == 0 ? "" : text};
}

/* Each of these reads a field of the cell at `table`, and gives 0 if it has none. */

static int push_field(lua_State *lua, int table, const char *name)
{
    lua_pushstring(lua, name);
    return lua_rawget(lua, table) != LUA_TNIL && lua_toboolean(lua, -1);
}

static bool read_number(interpreter *self, int table, const char *name, int most, int *value)
{
    bool given = push_field(self->lua, table, name);
    lua_Integer number = lua_tointeger(self->lua, -1);
    *value = (int)number;
    char expected[64];
    snprintf(expected, sizeof expected, "cells whose %s is from 1 to %d", name, most);
    return !given || (number >= 1 && number <= most) || interpreter_expected(self, SHOW, expected);
}

static bool read_word(interpreter *self, int table, const char *name, const char *const *words,
                      int *value)
{
    *value = 0;
    if (!push_field(self->lua, table, name))
        return true;
    char expected[200], *end = expected + sprintf(expected, "cells whose %s is one of", name);
    for (int i = 0; words[i]; i++) {
        if (lua_isstring(self->lua, -1) && strcmp(lua_tostring(self->lua, -1), words[i]) == 0)
            *value = i + 1;
        end += sprintf(end, "%s %s", i ? "," : "", words[i]);
    }
    return *value || interpreter_expected(self, SHOW, expected);
}

static bool read_cell(interpreter *self, bt_cell *cell)
{
    lua_State *lua = self->lua;
    int table = lua_istable(lua, -1) ? lua_gettop(lua) : 0, piece, mark;
    if (table && !push_field(lua, table, "text"))
        lua_rawgeti(lua, table, 1);
    if (lua_toboolean(lua, -1) && !lua_isstring(lua, -1))
        return interpreter_expected(self, SHOW, "cells that are strings, numbers or tables");
    *cell = plain_cell(lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "");
    if (!table)
        return true;
    if (!read_number(self, table, "tint", BT_TINTS, &cell->tint) ||
        !read_number(self, table, "player", 2, &cell->player) ||
        !read_word(self, table, "piece", PIECES, &piece) ||
        !read_word(self, table, "mark", MARKS, &mark))
        return false;
    cell->piece = piece ? (bt_piece)piece : cell->piece;
    cell->marks = 1U << mark >> 1;
    return true;
}

/* Of the row on top of the stack. With a drawing, it also puts them there. */
static size_t split_letters(lua_State *lua, bt_drawing *drawing, size_t row)
{
    size_t count = 0;
    for (const char *text = lua_tostring(lua, -1); *text;) {
        char letter[5] = {0};
        memcpy(letter, text, bt_text_character(text, 4).length);
        text += strlen(letter);
        count++;
        if (drawing)
            bt_drawing_put(drawing, row, count, plain_cell(letter));
    }
    return count;
}

static bool read_row(interpreter *self, bt_drawing *drawing, size_t row)
{
    assert(lua_gettop(self->lua) == HELD + 1);
    lua_State *lua = self->lua;
    if (lua_rawgeti(lua, HELD + 1, (lua_Integer)row) == LUA_TSTRING)
        split_letters(lua, drawing, row);
    for (size_t column = 1; lua_istable(lua, HELD + 2) && column <= lua_rawlen(lua, HELD + 2);
         column++) {
        bt_cell cell = {0};
        lua_rawgeti(lua, HELD + 2, (lua_Integer)column);
        if (!read_cell(self, &cell))
            return false;
        bt_drawing_put(drawing, row, column, cell);
        lua_settop(lua, HELD + 2);
    }
    lua_settop(lua, HELD + 1);
    return true;
}

static bool read_grid(interpreter *self, bt_drawing *drawing)
{
    lua_State *lua = self->lua;
    size_t rows = (size_t)lua_rawlen(lua, HELD + 1), columns = 0;
    for (size_t row = 1; row <= rows; row++, lua_pop(lua, 1)) {
        int type = lua_rawgeti(lua, HELD + 1, (lua_Integer)row);
        if (type != LUA_TTABLE && type != LUA_TSTRING)
            return interpreter_expected(self, SHOW, "rows that are lists of cells, or strings");
        columns = bt_max(columns, type == LUA_TTABLE ? (size_t)lua_rawlen(lua, -1)
                                                     : split_letters(lua, NULL, 0));
    }
    bt_drawing_grid(drawing, columns ? rows : 0, columns);
    for (size_t row = 1; row <= bt_drawing_rows(drawing); row++)
        if (!read_row(self, drawing, row))
            return false;
    return true;
}

bool drawing_read(interpreter *self, bt_drawing *drawing)
{
    assert(lua_gettop(self->lua) == HELD + 1);
    bt_error error;
    if (lua_isstring(self->lua, -1))
        bt_drawing_lines(drawing, lua_tostring(self->lua, -1));
    else if (!lua_istable(self->lua, -1))
        return interpreter_expected(self, SHOW, "text, or a list of rows of cells");
    else if (!read_grid(self, drawing))
        return false;
    return bt_drawing_status(drawing, &error) == BT_OK ||
           interpreter_blame(self, SHOW, "%s", error.message);
}
