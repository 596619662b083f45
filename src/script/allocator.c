/* The allocator of an interpreter, which charges Lua's memory to the script's budget. Between
 * calls, Lua may allocate past its budget, so that pushing an argument cannot fail; the debt counts
 * against the next call. An object's serial number lies at the end of its block. Small blocks are
 * kept for reuse, since the collector frees more at once than malloc keeps at hand. */
#include "script/allocator.h"

#include "base/array.h"
#include "script/watchdog.h"

#include <assert.h>
#include <malloc.h>
#include <stdlib.h>

enum { CREDIT_BYTES = 16 << 10, ALLOCATION_BYTES = 16, SPARE_BLOCKS_MAX = 2048 };

static bool borrow(interpreter *self, size_t bytes)
{
    bool granted = bt_memory_budget_take(&self->script->memory, bytes);
    self->credit += granted ? bytes : 0;
    return granted;
}

static bool spend(interpreter *self, size_t bytes)
{
    size_t owed = self->debt + bytes;
    if (self->credit >= owed || borrow(self, owed + CREDIT_BYTES) ||
        borrow(self, owed - self->credit)) {
        self->credit -= owed;
        self->debt = 0;
        return true;
    }
    self->debt = self->calling ? self->debt : owed;
    return !self->calling;
}

static void refund(interpreter *self, size_t bytes)
{
    self->credit += bytes;
    if (self->credit < self->debt + 16 * CREDIT_BYTES)
        return;
    bt_memory_budget_return(&self->script->memory, self->credit - self->debt - 8 * CREDIT_BYTES);
    self->credit = self->debt + 8 * CREDIT_BYTES;
}

__attribute__((cold)) void allocator_fail(interpreter *self)
{
    bt_error error;
    script_fail(self->script, script_out_of_memory(self->script, &error), &error);
    watchdog_interrupt(self);
}

static uint64_t *serial_in(const void *block)
{
    return (uint64_t *)block + malloc_usable_size((void *)block) / sizeof(uint64_t) - 1;
}

/* Class k is for 16k + 8 bytes, which is what glibc's blocks hold. */
static void *take_block(interpreter *self, size_t size)
{
    size_t size_class = (size + 7) / 16;
    if (size_class >= SPARE_CLASSES)
        return malloc(size);
    void **block = (void **)self->spare_blocks[size_class];
    if (!block)
        return malloc(16 * size_class + 8);
    self->spare_blocks[size_class] = *block;
    self->spare_count--;
    return (void *)block;
}

static void release_block(interpreter *self, void *block)
{
    size_t size_class = (malloc_usable_size(block) - 8) / 16;
    if (size_class >= SPARE_CLASSES || self->spare_count == SPARE_BLOCKS_MAX) {
        free(block);
        return;
    }
    *(void **)block = self->spare_blocks[size_class];
    self->spare_blocks[size_class] = block;
    self->spare_count++;
}

/* For a new block, Lua gives the type of the object in place of an old size. */
static void *create(interpreter *self, size_t type, size_t size)
{
    if (type != LUA_TTABLE && type != LUA_TFUNCTION && type != LUA_TTHREAD)
        return take_block(self, size);
    void *block = take_block(self, (size + 2 * sizeof(uint64_t) - 1) & -sizeof(uint64_t));
    if (block)
        *serial_in(block) = ++self->objects;
    return block;
}

/* After a refusal, Lua collects garbage and asks for the same again. Anything else means that it
 * has raised an error, which the script might catch. */
__attribute__((cold)) static void note_refusal(interpreter *self, size_t size, bool granted)
{
    if (self->refused && (!granted || size != self->refused))
        allocator_fail(self);
    self->refused = granted ? 0 : size;
}

void *allocator_resize(void *context, void *block, size_t old_size, size_t size)
{
    interpreter *self = context;
    size_t had = block ? old_size + ALLOCATION_BYTES : 0, has = size + ALLOCATION_BYTES;
    if (!size) {
        if (block)
            release_block(self, block);
        refund(self, had);
        return NULL;
    }
    void *moved = NULL;
    if (has <= had || spend(self, has - had)) {
        moved = block ? realloc(block, size) : create(self, old_size, size);
        refund(self, bt_max(had, has) - (moved ? has : had));
    }
    if (!moved || (self->refused && has > had))
        note_refusal(self, size, moved);
    return moved;
}

static bool is_light_function(lua_State *lua, int index)
{
    if (!lua_iscfunction(lua, index))
        return false;
    bool has_upvalue = lua_getupvalue(lua, index, 1);
    lua_pop(lua, has_upvalue);
    return !has_upvalue;
}

/* Only an address stands for a file, or for a C function that is no closure. */
uint64_t allocator_serial(lua_State *lua, int index)
{
    assert(lua_istable(lua, index) || lua_isfunction(lua, index) || lua_isthread(lua, index) ||
           lua_isuserdata(lua, index));
    interpreter *self = interpreter_of(lua);
    lua_State *thread = lua_tothread(lua, index);
    if (thread)
        return *serial_in(lua_getextraspace(thread));
    if (lua_isuserdata(lua, index))
        interpreter_suspect(self, "the address of a file");
    else if (!is_light_function(lua, index))
        return *serial_in(lua_topointer(lua, index));
    return (uint64_t)(uintptr_t)lua_topointer(lua, index) - (uintptr_t)lua_gettop;
}
