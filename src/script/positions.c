/* The last two bytes of several words are one more than the length of the string that they hold, or
 * 0. A symbol is a word with a mark in its top half. An integer that happens to have that mark is a
 * symbol too. */
#include "script/positions.h"

#include "base/array.h"
#include "script/values.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

enum { LENGTH_BYTES = sizeof(uint16_t) };
#define SYMBOL_MARK UINT64_C(0xa7c3915e)

size_t positions_words_for(size_t length)
{
    return bt_min(bt_max((length + LENGTH_BYTES + sizeof(bt_word) - 1) / sizeof(bt_word), 2),
                  POSITIONS_WORDS_MAX);
}

static bool write_string(const char *text, size_t length, bt_word *position, size_t words)
{
    size_t room = words * sizeof(bt_word) - LENGTH_BYTES;
    if (words == 1 || length > room)
        return false;
    uint16_t tag = (uint16_t)(length + 1);
    memcpy(position, text, length);
    memset((char *)position + length, 0, room - length);
    memcpy((char *)position + room, &tag, sizeof tag);
    return true;
}

static void write_word(bt_word word, bt_word *position, size_t words)
{
    for (size_t i = 0; i < words; i++)
        position[i] = i ? 0 : word;
}

void positions_push(interpreter *self, const bt_word *position, size_t words)
{
    uint16_t tag = 0;
    if (words > 1)
        memcpy(&tag, (const char *)(position + words) - LENGTH_BYTES, sizeof tag);
    if (tag)
        lua_pushlstring(self->lua, (const char *)position, tag - 1U);
    else if (*position >> 32 == SYMBOL_MARK)
        values_push_symbol(self, (uint32_t)*position);
    else
        lua_pushinteger(self->lua, (lua_Integer)*position);
}

static bool write_symbol(interpreter *self, const char *text, size_t length, bool is_integer,
                         bt_word *position, size_t words)
{
    const symbol *made = symbols_add(self->script->symbols, &self->symbols, NARROW_SYMBOLS, text,
                                     length, is_integer);
    if (!made)
        return values_fail_memory(self);
    write_word(SYMBOL_MARK << 32 | (bt_word)made->number, position, words);
    return true;
}

bool positions_read(interpreter *self, function source, bt_word *position, size_t words)
{
    lua_State *lua = self->lua;
    if (lua_type(lua, -1) == LUA_TSTRING) {
        size_t length;
        const char *text = lua_tolstring(lua, -1, &length);
        if (write_string(text, length, position, words))
            return true;
        _Atomic size_t *longest =
            source == KEY ? &self->script->longest_key : &self->script->longest_position;
        *longest = bt_max(*longest, length + 1);
        return write_symbol(self, text, length, false, position, words);
    }
    int64_t number;
    if (!values_to_integer(lua, &number))
        return values_expected(
            self, source,
            source == KEY ? "an integer or a string (or be renamed, if it is not to give keys)"
                          : "a position, which is an integer or a string");
    write_word((bt_word)number, position, words);
    if (*position >> 32 != SYMBOL_MARK)
        return true;
    char digits[24];
    return write_symbol(self, digits, (size_t)sprintf(digits, "%" PRId64, number), true, position,
                        words);
}

void positions_widen(script *shared, bt_word narrow, bt_word *position, size_t words)
{
    const symbol *found =
        narrow >> 32 == SYMBOL_MARK ? symbols_find(shared->symbols, NULL, (uint32_t)narrow) : NULL;
    if (!found || found->is_integer || !write_string(found->text, found->length, position, words))
        write_word(narrow, position, words);
}
