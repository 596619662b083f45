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

static inline uint64_t bt_min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t bt_max(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* In WebAssembly, size_t is narrower. There the result is a size_t wherever it is sure to fit one,
 * and the compiler refuses any other conversion. bt_min(number, SIZE_MAX) clips a number to fit. */
#if SIZE_MAX < UINT64_MAX
#define BT_IS_NARROW(number) (sizeof((number) + 0) <= sizeof(size_t))
#define BT_SIZE_IF(fits) __typeof__(__builtin_choose_expr(fits, (size_t)0, (uint64_t)0))
#define bt_min(a, b) ((BT_SIZE_IF(BT_IS_NARROW(a) || BT_IS_NARROW(b))) bt_min(a, b))
#define bt_max(a, b) ((BT_SIZE_IF(BT_IS_NARROW(a) && BT_IS_NARROW(b))) bt_max(a, b))
#endif

#endif
