/* Keeps a script's first failure, on whichever thread it came. It never changes afterwards. */
#include "script/script.h"

#include "base/fail.h"

#include <assert.h>

bool script_fail(script *self, bt_status status, const bt_error *error)
{
    assert(status != BT_OK);
    pthread_mutex_lock(&self->lock);
    if (self->failure == BT_OK) {
        self->failure_message = *error;
        self->failure = status;
    }
    pthread_mutex_unlock(&self->lock);
    return false;
}

bt_status script_fault(const void *rules, bt_error *error)
{
    const script *self = rules;
    bt_status status = self->failure;
    return status == BT_OK ? BT_OK : bt_fail(error, status, "%s", self->failure_message.message);
}

bt_status script_out_of_memory(const script *self, bt_error *error)
{
    return bt_fail(error, BT_OUT_OF_MEMORY,
                   "%s needs more than its %zuK of the memory budget, for all its threads together",
                   self->user.argv[0], self->budget >> 10);
}
