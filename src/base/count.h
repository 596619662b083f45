/* The layout of an exact count of any size, for code that stores many of them. */
#ifndef BT_BASE_COUNT_H
#define BT_BASE_COUNT_H

#include "base/limb.h"

#include <backtrack/count.h>

#include <stddef.h>

/* One that is only read may borrow its limbs, and have no capacity. */
struct bt_count {
    bt_limb *limbs; /* the least significant first */
    size_t length, capacity;
    size_t *meter; /* optional: a sum of bytes, which it keeps its own part of up to date */
};

/* A count for a stack, whose memory is added to `meter`. NULL without memory. */
bt_count *bt_count_new_metered(size_t *meter);

/* Adds `from` to `into`, and leaves it at zero and no larger than a new count. */
bt_status bt_count_move(bt_count *into, bt_count *from, bt_error *error);

/* Below, at or above 0, as the first is less than, equal to or more than the second. */
int bt_count_compare(const bt_count *count, const bt_count *other);
/* `less` is at most the count. This needs no capacity. */
void bt_count_subtract(bt_count *count, const bt_count *less);
/* Adds the product of two other counts. */
bt_status bt_count_add_product(bt_count *count, const bt_count *first, const bt_count *second,
                               bt_error *error);
bt_status bt_count_multiply(bt_count *count, const bt_count *factor, bt_error *error);

/* UINT64_MAX if it is more. */
static inline uint64_t bt_count_clipped(const bt_count *count)
{
    return count->length == 1 ? count->limbs[0] : UINT64_MAX;
}

/* A count that borrows a row of limbs, less the zeros at its top. */
static inline bt_count bt_count_of_row(bt_limb *limbs, size_t width)
{
    while (width > 1 && !limbs[width - 1])
        width--;
    return (bt_count){.limbs = limbs, .length = width};
}

#endif
