/*
 * Arithmetic on counts of a fixed number of limbs, the least significant
 * first. A sweep does little else, and a call to GMP would cost more than the
 * sum of two short counts.
 */
#ifndef BT_COVER_SWEEP_ROW_H
#define BT_COVER_SWEEP_ROW_H

#include "base/limb.h"
#include "base/machine.h"

#include <assert.h>
#include <stdint.h>

__extension__ typedef unsigned __int128 bt_limb_pair;

/* `more` may be the shorter. The sum must fit. */
BT_INLINE void bt_row_add(bt_limb *restrict sum, size_t width, const bt_limb *restrict more,
                          size_t more_width)
{
    bt_limb_pair carry = 0;
    for (size_t i = 0; i < width; i++) {
        carry += (bt_limb_pair)sum[i] + (i < more_width ? more[i] : 0);
        sum[i] = (bt_limb)carry;
        carry >>= 64;
    }
    assert(!carry);
}

/* The sum has as many limbs as the two factors together, and one more, which counts the carries. */
BT_INLINE void bt_row_add_product(bt_limb *restrict sum, const bt_limb *first, size_t first_width,
                                  const bt_limb *second, size_t second_width)
{
    for (size_t i = 0; i < first_width; i++) {
        bt_limb_pair carry = 0;
        size_t at = i;
        for (; at < i + second_width; at++) {
            carry += (bt_limb_pair)first[i] * second[at - i] + sum[at];
            sum[at] = (bt_limb)carry;
            carry >>= 64;
        }
        carry += sum[at];
        sum[at] = (bt_limb)carry;
        for (bool carries = carry >> 64; carries;)
            carries = !++sum[++at];
    }
}

/* The limbs that suffice for a sum of this many counts, whose top limbs have no bits but those of
 * `tops`. */
static inline size_t bt_row_width_for(size_t width, bt_limb tops, uint64_t terms)
{
    return width + ((bt_limb_pair)tops * terms + terms > UINT64_MAX);
}

#endif
