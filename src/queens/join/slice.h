/* A part of the pairs of a join, picked out by what their halves do with the busiest diagonals.
 * Cutting there costs the sieve nothing, since it would have made the same cuts first. */
#ifndef BT_QUEENS_JOIN_SLICE_H
#define BT_QUEENS_JOIN_SLICE_H

#include "queens/join/quadrant_layout.h"

/* All zeros is the whole. */
typedef struct bt_slice {
    int cuts;
    uint64_t uses[2], avoids[2]; /* by half */
} bt_slice;

/* The pairs in which one half does or does not use the next diagonal. */
static inline bt_slice bt_slice_cut(bt_slice slice, int half, bool uses)
{
    uint64_t bit = bt_quadrant_layout_busiest(slice.cuts++);
    slice.uses[half] |= uses ? bit : 0;
    slice.avoids[uses ? !half : half] |= bit;
    return slice;
}

/* One of 2^cuts slices that make up the whole. The halves take turns. */
static inline bt_slice bt_slice_numbered(int cuts, uint64_t number)
{
    bt_slice slice = {0};
    for (int i = 0; i < cuts; i++)
        slice = bt_slice_cut(slice, i % 2, number >> i & 1);
    return slice;
}

#endif
