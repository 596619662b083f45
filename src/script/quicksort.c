/* Replaces `table.sort` with one that needs no clock. After an uneven partition of a long list, Lua
 * takes its pivots from the clock, so equal items may end in another order each time. This is the
 * same quicksort, Sedgewick's with a median of three, and gives Lua's order wherever Lua has only
 * one. */
#include "script/quicksort.h"

#include "base/array.h"
#include "base/random.h"
#include "script/library.h"

#include <assert.h>
#include <limits.h>

enum { LIST = 1, LESS = 2, PIVOT = 3, UNEVEN = 128 };

/* Of the two values on top of the stack, which it drops. */
static bool is_less(lua_State *lua)
{
    bool less;
    if (lua_isnil(lua, LESS)) {
        less = lua_compare(lua, -2, -1, LUA_OPLT);
    } else {
        lua_pushvalue(lua, LESS);
        lua_insert(lua, -3);
        lua_call(lua, 2, 1);
        less = lua_toboolean(lua, -1);
    }
    lua_settop(lua, PIVOT);
    return less;
}

static void swap(lua_State *lua, lua_Integer one, lua_Integer other)
{
    lua_geti(lua, LIST, one);
    lua_geti(lua, LIST, other);
    lua_seti(lua, LIST, one);
    lua_seti(lua, LIST, other);
}

/* Place 0 stands for the pivot. */
static bool precedes(lua_State *lua, lua_Integer one, lua_Integer other)
{
    for (const lua_Integer *place = (lua_Integer[]){one, other, -1}; *place >= 0; place++)
        if (*place)
            lua_geti(lua, LIST, *place);
        else
            lua_pushvalue(lua, PIVOT);
    return is_less(lua);
}

static bool put_in_order(lua_State *lua, lua_Integer low, lua_Integer high)
{
    bool reversed = precedes(lua, high, low);
    if (reversed)
        swap(lua, low, high);
    return reversed;
}

/* The items at the two ends stop the scans, unless the comparison is no order. Returns the place
 * where the pivot ends. */
static lua_Integer partition(lua_State *lua, lua_Integer low, lua_Integer middle, lua_Integer high)
{
    assert(low < middle && middle < high);
    lua_Integer left = low, right = high - 1;
    lua_geti(lua, LIST, middle);
    lua_replace(lua, PIVOT);
    for (swap(lua, middle, right); left <= right;
         swap(lua, left, right < left ? high - 1 : right)) {
        while (precedes(lua, ++left, 0))
            if (left == high - 1)
                luaL_error(lua, "invalid order function for sorting");
        while (precedes(lua, 0, --right))
            if (right < left)
                luaL_error(lua, "invalid order function for sorting");
    }
    return left;
}

typedef struct range {
    lua_Integer low, high;
    bool uneven; /* a partition on the way here was */
} range;

/* Partitions a range into its longer part, which it pushes first, and its shorter. */
static range *split(lua_State *lua, range whole, bt_random *random, range *top)
{
    lua_Integer width = whole.high - whole.low, middle = (whole.low + whole.high) / 2;
    if (width > 0)
        put_in_order(lua, whole.low, whole.high);
    if (whole.uneven && width > UNEVEN)
        middle += (lua_Integer)(bt_random_next(random) % (uint64_t)(width / 2)) - width / 4;
    if (width > 1 && !put_in_order(lua, whole.low, middle))
        put_in_order(lua, middle, whole.high);
    if (width <= 2)
        return top;
    lua_Integer pivot = partition(lua, whole.low, middle, whole.high);
    range parts[2] = {{whole.low, pivot - 1, whole.uneven}, {pivot + 1, whole.high, whole.uneven}};
    bool longer = pivot - whole.low < whole.high - pivot;
    top[0] = parts[longer];
    top[1] = parts[!longer];
    top->uneven |= (top[0].high - top[0].low) / UNEVEN > top[1].high - top[1].low + 1;
    return top + 2;
}

static int sort(lua_State *lua)
{
    lua_Integer length = lua_istable(lua, LIST) ? luaL_len(lua, LIST) : 0;
    if (length <= UNEVEN || length >= INT_MAX ||
        (!lua_isnoneornil(lua, LESS) && !lua_isfunction(lua, LESS)))
        return library_call_original(lua);
    range waiting[64] = {{1, length, false}};
    bt_random random = {0};
    lua_settop(lua, PIVOT);
    for (range *top = waiting + 1; top > waiting;) {
        assert(top < waiting + BT_LENGTH(waiting)); /* the shorter part goes first */
        top = split(lua, top[-1], &random, top - 1);
    }
    return 0;
}

void quicksort_open(lua_State *lua)
{
    library_replace(lua, "table", "sort", sort);
}
