/* Ends the run from within a replaced function of Lua's library, in a way that the script cannot
 * catch. */
#include "script/library.h"

#include "script/watchdog.h"

void library_check(lua_State *lua, bt_status status, const bt_error *error)
{
    if (status == BT_OK)
        return;
    script_fail(interpreter_of(lua)->script, status, error);
    watchdog_interrupt(interpreter_of(lua));
    luaL_error(lua, "the run has ended");
}
