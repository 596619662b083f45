/* An array whose memory is taken from a budget. All zeros is the empty one. */
#ifndef BT_BASE_METERED_ARRAY_H
#define BT_BASE_METERED_ARRAY_H

#include "base/memory_budget.h"

#include <backtrack/status.h>

typedef struct bt_metered_array {
    void *items;
    size_t bytes;
} bt_metered_array;

/* Each makes room for that many bytes. The first drops what the array had. The second keeps that,
 * and takes some more. On failure they leave an array that can be closed. */
bt_status bt_metered_allocate(bt_metered_array *array, size_t bytes, bt_memory_budget *memory,
                              bt_error *error);
bt_status bt_metered_grow(bt_metered_array *array, size_t bytes, bt_memory_budget *memory,
                          bt_error *error);

static inline bt_status bt_metered_reserve(bt_metered_array *array, size_t bytes,
                                           bt_memory_budget *memory, bt_error *error)
{
    return bytes <= array->bytes ? BT_OK : bt_metered_grow(array, bytes, memory, error);
}

/* Leaves it empty. */
void bt_metered_close(bt_metered_array *array, bt_memory_budget *memory);

#endif
