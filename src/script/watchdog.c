/* Interrupts long calls into a script. The host sends a tick to whichever thread is running. A call
 * that meets two ticks gets a hook, which asks whether to go on. Coroutines have hooks of their
 * own, so each is given one for good. */
#include "script/watchdog.h"

enum { LONG_CALL_TICKS = 2, COROUTINE_INSTRUCTIONS = 10000 };

_Thread_local interpreter *volatile watchdog_running;

/* Once it has raised an error it runs at every instruction, so the script cannot catch it for long.
 */
static void hook(lua_State *lua, lua_Debug *place)
{
    interpreter *self = interpreter_of(lua);
    bt_error reason, error;
    bt_status status =
        self->ticks < LONG_CALL_TICKS ? BT_OK : bt_run_poll(self->script->run, &reason);
    if (status != BT_OK) {
        lua_getinfo(lua, "Sl", place);
        bt_fail(&error, status, "%s at %s:%d", reason.message, place->short_src,
                place->currentline);
        script_fail(self->script, status, &error);
    }
    if (self->script->failure != BT_OK) {
        lua_sethook(lua, hook, LUA_MASKCOUNT, 1);
        luaL_error(lua, "the run has ended");
    }
    if (lua == self->lua)
        lua_sethook(lua, NULL, 0, 0);
}

void watchdog_interrupt(interpreter *self)
{
    if (self->lua)
        lua_sethook(self->lua, hook, LUA_MASKCOUNT, 1);
}

/* lua_sethook is made to be called from a handler. */
void script_tick(void)
{
    interpreter *self = watchdog_running;
    if (!self)
        return;
    self->ticks += self->ticks < LONG_CALL_TICKS;
    if (self->ticks == LONG_CALL_TICKS)
        lua_sethook(self->lua, hook, LUA_MASKCOUNT, 1);
}

/* Stands in for coroutine.create or coroutine.wrap, whose function holds its coroutine. */
static int create_hooked(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TFUNCTION);
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_pushvalue(lua, 1);
    lua_call(lua, 1, 1);
    int made = lua_gettop(lua);
    if (lua_isthread(lua, made) || lua_getupvalue(lua, made, 1))
        lua_sethook(lua_tothread(lua, -1), hook, LUA_MASKCOUNT, COROUTINE_INSTRUCTIONS);
    lua_settop(lua, made);
    return 1;
}

void watchdog_open(lua_State *lua)
{
    lua_getglobal(lua, "coroutine");
    for (const char *const *name = (const char *const[]){"create", "wrap", NULL}; *name; name++) {
        lua_getfield(lua, -1, *name);
        lua_pushcclosure(lua, create_hooked, 1);
        lua_setfield(lua, -2, *name);
    }
    lua_pop(lua, 1);
}
