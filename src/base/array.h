/*
 * Arrays that grow by doubling, the sorting of words, and the least and
 * greatest of two sizes.
 */
#ifndef BT_BASE_ARRAY_H
#define BT_BASE_ARRAY_H

#include "base/fail.h"

#include <stddef.h>
#include <stdint.h>

/* Makes room for `wanted` items, unless there is room already. `address` is the address of the
 * array's pointer. On failure the array is unchanged. */
bt_status bt_array_grow(void *address, size_t *capacity, size_t wanted, size_t item_size,
                        bt_error *error);

/* Makes room for `wanted` items in the array `items`, whose room is `capacity`. */
#define BT_RESERVE(items, capacity, wanted, error)                                                 \
    ((wanted) <= (capacity)                                                                        \
         ? BT_OK                                                                                   \
         : bt_array_grow(&(items), &(capacity), (wanted), sizeof *(items), (error)))

/* Into ascending order. */
void bt_sort_words(uint64_t *words, size_t count);

#define BT_LENGTH(array) (sizeof(array) / sizeof *(array))

static inline size_t bt_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t bt_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

#endif
