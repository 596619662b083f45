/* Keeps a script's idle interpreters in a list under its lock. Each stands at the start state. */
#include "script/pool.h"

#include "script/loader.h"

#include <assert.h>

interpreter *pool_borrow(script *shared)
{
    pthread_mutex_lock(&shared->lock);
    interpreter *lua = shared->idle;
    shared->idle = lua ? lua->next_idle : NULL;
    pthread_mutex_unlock(&shared->lock);
    return lua ? lua : loader_new_interpreter(shared, false);
}

void pool_give_back(interpreter *lua)
{
    assert(!lua->calling && !lua->is_twin);
    assert(lua->depth == 0);
    script *shared = lua->script;
    pthread_mutex_lock(&shared->lock);
    lua->next_idle = shared->idle;
    shared->idle = lua;
    pthread_mutex_unlock(&shared->lock);
}
