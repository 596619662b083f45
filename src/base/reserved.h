/* Checks that the room which public structs keep for later versions is still zero. */
#ifndef BT_BASE_RESERVED_H
#define BT_BASE_RESERVED_H

#include <backtrack/status.h>

#include <stddef.h>

static inline bt_status bt_reserved_check(const bt_reserved *words, size_t count, const char *name,
                                          bt_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (words[i]) {
            bt_fail(error, BT_BAD_INPUT,
                    "a %s has fields that this version does not know; start it from zeros, or use "
                    "a newer library",
                    name);
            return BT_BAD_INPUT;
        }
    return BT_OK;
}

/* Refuses a struct, which may be NULL, whose room is in use past the first `used` words. Newer
 * fields lie over those. */
#define BT_CHECK_RESERVED_PAST(used, type, pointer, error)                                         \
    ((pointer)                                                                                     \
         ? bt_reserved_check((pointer)->reserved + (used),                                         \
                             sizeof(((type *)NULL)->reserved) / sizeof(bt_reserved) - (used),      \
                             #type, error)                                                         \
         : BT_OK)
#define BT_CHECK_RESERVED(type, pointer, error) BT_CHECK_RESERVED_PAST(0, type, pointer, error)

#endif
