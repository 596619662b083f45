/* Lua's memory, taken from the script's budget. Objects are numbered as they are made, since their
 * addresses differ from one interpreter to the next. */
#ifndef BT_SCRIPT_ALLOCATOR_H
#define BT_SCRIPT_ALLOCATOR_H

#include "script/interpreter.h"

/* A lua_Alloc, whose context is the interpreter. */
void *allocator_resize(void *context, void *block, size_t old_size, size_t size);

/* Ends the run for a refusal that Lua has not made good by collecting garbage. */
void allocator_fail(interpreter *self);

/* The numbers of objects that are made after `start` have this bit or higher ones. */
#define ALLOCATOR_LATE (UINT64_C(1) << 44)

/* Of a table, a function, a coroutine or a file. */
uint64_t allocator_serial(lua_State *lua, int index);

#endif
