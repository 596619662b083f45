/* Makes each call into a script in protected mode, under the watchdog. None succeeds once the
 * script has failed. */
#include "script/call.h"

#include "base/fail.h"
#include "script/allocator.h"
#include "script/watchdog.h"

#include <assert.h>

static bt_status explain(interpreter *self, int outcome, bt_error *error)
{
    BT_TRY(script_fault(self->script, error));
    if (outcome == LUA_ERRMEM)
        return script_out_of_memory(self->script, error);
    const char *message = lua_tostring(self->lua, -1);
    return bt_fail(error, BT_BAD_INPUT, "%s", message ? message : "an error without a message");
}

/* A failure counts even if the script has caught its error. */
static inline int call(interpreter *self, int arguments, int results)
{
    assert(!self->calling);
    assert(lua_gettop(self->lua) > ERROR_HANDLER + arguments);
    _Atomic bt_status *failure = &self->script->failure;
    if (atomic_load_explicit(failure, memory_order_relaxed) != BT_OK)
        return LUA_ERRRUN;
    self->calling = true;
    self->calls++;
    watchdog_enter(self);
    int outcome = lua_pcall(self->lua, arguments, results, ERROR_HANDLER);
    watchdog_leave();
    self->calling = false;
    if (self->refused)
        allocator_fail(self);
    return atomic_load_explicit(failure, memory_order_relaxed) == BT_OK ? outcome : LUA_ERRRUN;
}

bt_status call_try(interpreter *self, int arguments, int results, bt_error *error)
{
    int outcome = call(self, arguments, results);
    return outcome == LUA_OK ? BT_OK : explain(self, outcome, error);
}

__attribute__((cold, noinline)) static bool fail_call(interpreter *self, int outcome)
{
    bt_error error;
    return script_fail(self->script, explain(self, outcome, &error), &error);
}

bool call_run(interpreter *self, int arguments, int results)
{
    int outcome = call(self, arguments, results);
    return outcome == LUA_OK || fail_call(self, outcome);
}
