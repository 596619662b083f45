/* Operations on a set of small numbers that is held as the bits of a word. */
#ifndef BT_BASE_BITS_H
#define BT_BASE_BITS_H

#include <assert.h>
#include <stdint.h>

static inline int bt_bits_count(uint64_t set)
{
    return __builtin_popcountll(set);
}

/* The least member of a set that is not empty. */
static inline int bt_bits_first(uint64_t set)
{
    assert(set);
    return __builtin_ctzll(set);
}

/* The greatest member of a set that is not empty. */
static inline int bt_bits_last(uint64_t set)
{
    assert(set);
    return 63 - __builtin_clzll(set);
}

/* The set {0, ..., count - 1}, for a count up to 32. */
static inline uint32_t bt_bits_below(int count)
{
    assert(count >= 0 && count <= 32);
    return (uint32_t)((UINT64_C(1) << count) - 1);
}

#endif
