/* Passes a failure up to the caller, and words the failures that many files share. */
#ifndef BT_BASE_FAIL_H
#define BT_BASE_FAIL_H

#include <backtrack/status.h>

#include <stddef.h>

/* Returns from the calling function unless `call` gives BT_OK. */
#define BT_TRY(call)                                                                               \
    do {                                                                                           \
        bt_status tried = (call);                                                                  \
        if (__builtin_expect(tried != BT_OK, 0))                                                   \
            return tried;                                                                          \
    } while (0)

static inline bt_status bt_fail_memory(bt_error *error)
{
    bt_fail(error, BT_OUT_OF_MEMORY, "the system has no more memory to give");
    return BT_OUT_OF_MEMORY;
}

static inline bt_status bt_fail_budget(bt_error *error, size_t needed)
{
    bt_fail(error, BT_OUT_OF_MEMORY, "the memory budget is too small: this needs %zuK",
            (needed + 1023) / 1024);
    return BT_OUT_OF_MEMORY;
}

static inline bt_status bt_fail_depth(bt_error *error, size_t depth)
{
    bt_fail(error, BT_OUT_OF_MEMORY, "the memory budget ran out at depth %zu", depth);
    return BT_OUT_OF_MEMORY;
}

#endif
