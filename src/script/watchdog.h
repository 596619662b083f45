/* Ends a call into a script that goes on after the run has ended. It costs nothing until then,
 * whereas a hook that counts instructions would slow every call. */
#ifndef BT_SCRIPT_WATCHDOG_H
#define BT_SCRIPT_WATCHDOG_H

#include "script/interpreter.h"

#include <assert.h>

extern _Thread_local interpreter *volatile watchdog_running;

static inline void watchdog_enter(interpreter *self)
{
    assert(!watchdog_running);
    self->ticks = 0;
    watchdog_running = self;
}

static inline void watchdog_leave(void)
{
    watchdog_running = NULL;
}

/* Makes a script that has failed stop at its next instruction. */
void watchdog_interrupt(interpreter *self);

/* For each new interpreter, once its libraries are open. */
void watchdog_open(lua_State *lua);

#endif
