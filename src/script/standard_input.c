/* Buffers standard input for all of a script's interpreters. Whichever is furthest reads on, and
 * the bytes already read never change. */
#include "script/standard_input.h"

#include "base/array.h"
#include "base/fail.h"

#include <assert.h>
#include <string.h>
#include <unistd.h>

enum { READ_BYTES = 1 << 16 };

/* Needs the lock. */
static bt_status read_more(script *shared, bt_error *error)
{
    assert(!shared->standard_input.ended);
    __typeof__(shared->standard_input) *kept = &shared->standard_input;
    BT_TRY(BT_RESERVE(kept->bytes, kept->capacity, kept->length + READ_BYTES, error));
    ssize_t length = read(STDIN_FILENO, kept->bytes + kept->length, READ_BYTES);
    if (length < 0)
        return bt_fail(error, BT_SYSTEM_ERROR, "standard input cannot be read");
    kept->ended = length == 0;
    kept->length += (size_t)length;
    return bt_memory_budget_take(&shared->memory, (size_t)length)
               ? BT_OK
               : script_out_of_memory(shared, error);
}

bt_status standard_input_finish(script *shared, bt_error *error)
{
    bt_status status = BT_OK;
    pthread_mutex_lock(&shared->reading_lock);
    while (status == BT_OK && !shared->standard_input.ended)
        status = read_more(shared, error);
    pthread_mutex_unlock(&shared->reading_lock);
    return status;
}

bt_status standard_input_read(script *shared, size_t *offset, char *bytes, size_t room,
                              bt_error *error)
{
    bt_status status = BT_OK;
    pthread_mutex_lock(&shared->reading_lock);
    assert(*offset <= shared->standard_input.length);
    if (*offset == shared->standard_input.length && !shared->standard_input.ended)
        status = read_more(shared, error);
    size_t length = bt_min(room, shared->standard_input.length - *offset);
    if (length)
        memcpy(bytes, shared->standard_input.bytes + *offset, length);
    *offset += length;
    pthread_mutex_unlock(&shared->reading_lock);
    return status;
}
