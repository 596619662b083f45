/* Replaces `pairs` and `next` to go in one order, whatever a table's history and the interpreter's
 * hash seed: positive integers, other numbers, strings by their bytes, booleans, and then objects
 * by age.
 *
 * * A traversal works from a sorted copy of the keys, and passes over those that have since been
 * cleared. As in Lua, no key may be added meanwhile. */
#include "script/key_order.h"

#include "base/array.h"
#include "base/hash.h"
#include "script/allocator.h"
#include "script/emptiness.h"
#include "script/library.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Both functions have the table and the last key here. */
enum { TABLE = 1, LAST = 2, FEW_KEYS = 12, LONG_LIST = 64 };

static const char NEXT[] = "backtrack.next";

typedef struct key {
    enum { NONE, POSITIVE, NUMBER, STRING, BOOLEAN, OBJECT } rank;
    uint32_t place; /* in the list that keeps it alive */
    union {
        uint64_t whole;
        struct {
            double rounded;
            int64_t exact;
        };
        struct {
            const char *bytes;
            size_t length;
        };
    };
} key;

/* A userdata, whose user value lists the keys. */
typedef struct traversal {
    size_t count, next;
    uint64_t call; /* of the interpreter, in which it was made */
    bool native;   /* it has no keys, since Lua's own order is kept */
    key keys[];
} traversal;

/* Which of two objects a search made first may depend on what else the thread has searched. So a
 * twin takes them in another order in each call. */
static key object_key(lua_State *lua, int index)
{
    interpreter *self = interpreter_of(lua);
    uint64_t serial = allocator_serial(lua, index);
    if (serial < ALLOCATOR_LATE || !self->script->is_replicated)
        return (key){OBJECT, .whole = serial};
    interpreter_suspect(self, "the order of tables as keys");
    return (key){OBJECT,
                 .whole = self->is_twin ? bt_hash_word(serial ^ self->calls << 20) : serial};
}

static key key_at(lua_State *lua, int index)
{
    key made = {.rank = STRING};
    switch (lua_type(lua, index)) {
    case LUA_TNIL:
        return (key){.rank = NONE};
    case LUA_TSTRING:
        made.bytes = lua_tolstring(lua, index, &made.length);
        return made;
    case LUA_TNUMBER:
        made.exact = lua_tointeger(lua, index);
        if (made.exact > 0)
            return (key){POSITIVE, .whole = (uint64_t)made.exact};
        return (key){NUMBER, .rounded = lua_tonumber(lua, index), .exact = made.exact};
    case LUA_TBOOLEAN:
        return (key){BOOLEAN, .whole = (uint64_t)lua_toboolean(lua, index)};
    default:
        return object_key(lua, index);
    }
}

static int compare(const void *first, const void *second)
{
    const key *a = first, *b = second;
    if (a->rank != b->rank)
        return (int)a->rank - (int)b->rank;
    if (a->rank == NUMBER && a->rounded != b->rounded)
        return a->rounded < b->rounded ? -1 : 1;
    if (a->rank == NUMBER)
        return (a->exact > b->exact) - (a->exact < b->exact);
    if (a->rank != STRING)
        return (a->whole > b->whole) - (a->whole < b->whole);
    int order = a->bytes == b->bytes ? 0 : memcmp(a->bytes, b->bytes, bt_min(a->length, b->length));
    return order ? order : (a->length > b->length) - (a->length < b->length);
}

typedef struct key_summary {
    size_t count;
    bool sorted;
    bool native; /* Lua's order is to be kept: see rules_setting.keeps_lua_order */
} key_summary;

static key_summary summarise_keys(lua_State *lua)
{
    key_summary made = {0, true, interpreter_of(lua)->script->setting.keeps_lua_order};
    key last = {.rank = NONE};
    for (lua_pushnil(lua); lua_next(lua, TABLE); made.count++) {
        lua_pop(lua, 1);
        if (!made.sorted && !made.native)
            continue;
        key next = key_at(lua, -1);
        made.sorted = made.sorted && compare(&last, &next) < 0;
        made.native &= next.rank != STRING && next.rank != OBJECT;
        last = next;
    }
    return made;
}

static traversal *push_traversal(lua_State *lua, key_summary found)
{
    size_t most = found.native ? 0 : found.count;
    traversal *self = lua_newuserdatauv(lua, sizeof *self + most * sizeof(key), 1);
    *self = (traversal){.call = interpreter_of(lua)->calls, .native = found.native};
    lua_createtable(lua, (int)most, 0);
    int list = lua_gettop(lua);
    for (lua_pushnil(lua); self->count < most && lua_next(lua, TABLE);) {
        key *added = &self->keys[self->count++];
        *added = key_at(lua, -2);
        added->place = (uint32_t)self->count;
        lua_copy(lua, -2, -1);
        lua_rawseti(lua, list, added->place);
    }
    lua_settop(lua, list);
    lua_setiuservalue(lua, -2, 1);
    qsort(self->keys, self->count, sizeof(key), compare);
    return self;
}

static int step_natively(lua_State *lua)
{
    lua_settop(lua, LAST);
    if (lua_next(lua, TABLE))
        return 2;
    lua_pushnil(lua);
    return 1;
}

/* Returns the entry after the last, as `next` does. */
static int step(lua_State *lua, int traversal_at)
{
    assert(lua_isuserdata(lua, traversal_at));
    traversal *self = lua_touserdata(lua, traversal_at);
    key last = key_at(lua, LAST);
    if (self->native)
        return step_natively(lua);
    if (!self->next || compare(&self->keys[self->next - 1], &last) != 0) {
        self->next = 0;
        for (size_t end = last.rank ? self->count : 0; self->next < end;) {
            size_t middle = (self->next + end) / 2;
            if (compare(&self->keys[middle], &last) <= 0)
                self->next = middle + 1;
            else
                end = middle;
        }
    }
    for (lua_getiuservalue(lua, traversal_at, 1); self->next < self->count; lua_pop(lua, 2)) {
        lua_rawgeti(lua, -1, self->keys[self->next++].place);
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, TABLE) != LUA_TNIL)
            return 2;
    }
    lua_pushnil(lua);
    return 1;
}

static int iterate(lua_State *lua)
{
    luaL_checktype(lua, TABLE, LUA_TTABLE);
    lua_settop(lua, LAST);
    return step(lua, lua_upvalueindex(1));
}

static int pairs(lua_State *lua)
{
    if (!lua_istable(lua, TABLE) || luaL_getmetafield(lua, TABLE, "__pairs") != LUA_TNIL)
        return library_call_original(lua);
    if (lua_rawlen(lua, TABLE) >= LONG_LIST) { /* the loop may end long before the list does */
        lua_getfield(lua, LUA_REGISTRYINDEX, NEXT);
        lua_pushvalue(lua, TABLE);
        lua_pushnil(lua);
        return 3;
    }
    key_summary found = summarise_keys(lua);
    if (found.sorted || found.native)
        return library_call_original(lua);
    push_traversal(lua, found);
    lua_pushcclosure(lua, iterate, 1);
    lua_pushvalue(lua, TABLE);
    lua_pushnil(lua);
    return 3;
}

/* Pushes the entry after `last`, or two nils. False if that takes more than `most` keys. */
static bool scan(lua_State *lua, key last, size_t most)
{
    key best = {.rank = NONE};
    lua_settop(lua, LAST);
    lua_settop(lua, LAST + 3);
    for (; lua_next(lua, TABLE); lua_pop(lua, 1)) {
        key next = key_at(lua, -2);
        if (!most--)
            return false;
        if (compare(&next, &last) > 0 && (!best.rank || compare(&next, &best) < 0)) {
            best = next;
            lua_copy(lua, -2, LAST + 1);
            lua_copy(lua, -1, LAST + 2);
        }
    }
    return true;
}

static bool push_successor_in_list(lua_State *lua, key last)
{
    lua_pushinteger(lua, (lua_Integer)(last.whole % LUA_MAXINTEGER) + 1);
    return last.rank <= POSITIVE && last.whole < LUA_MAXINTEGER &&
           lua_rawgeti(lua, TABLE, (lua_Integer)last.whole + 1) != LUA_TNIL;
}

/* Where the script asks only whether there is a key, any will do but `false`. */
static bool push_any_key(lua_State *lua)
{
    lua_settop(lua, LAST);
    lua_pushnil(lua);
    return lua_next(lua, TABLE) && lua_toboolean(lua, -2) && emptiness_is_tested(lua);
}

/* A scan finds the first key, or the one after a list, or any in a small table. */
static bool push_successor(lua_State *lua, key last)
{
    bool is_once = !last.rank || (last.rank == POSITIVE && last.whole == lua_rawlen(lua, TABLE));
    return push_successor_in_list(lua, last) || scan(lua, last, FEW_KEYS) ||
           (!last.rank && push_any_key(lua)) || (is_once && scan(lua, last, SIZE_MAX));
}

/* Its upvalue holds each table's traversal. One lasts until the table's first key is asked for
 * again, and never from one call of the rules to the next. */
static int next(lua_State *lua)
{
    const interpreter *self = interpreter_of(lua);
    luaL_checktype(lua, TABLE, LUA_TTABLE);
    lua_settop(lua, LAST);
    key last = key_at(lua, LAST);
    lua_pushvalue(lua, TABLE);
    lua_rawget(lua, lua_upvalueindex(1));
    traversal *known = lua_touserdata(lua, -1);
    if (known && !last.rank)
        known->call = 0;
    if (known && known->call == self->calls)
        return step(lua, LAST + 1);
    if (self->script->setting.keeps_lua_order ? !last.rank && push_any_key(lua)
                                              : push_successor(lua, last))
        return lua_isnil(lua, -1) ? 1 : 2;
    lua_settop(lua, LAST);
    push_traversal(lua, summarise_keys(lua));
    lua_pushvalue(lua, TABLE);
    lua_pushvalue(lua, LAST + 1);
    lua_rawset(lua, lua_upvalueindex(1));
    return step(lua, LAST + 1);
}

void key_order_open(lua_State *lua)
{
    library_replace(lua, "_G", "pairs", pairs);
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushliteral(lua, "k");
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
    lua_pushcclosure(lua, next, 1);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, LUA_REGISTRYINDEX, NEXT);
    lua_setglobal(lua, "next");
}
