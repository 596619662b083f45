/* Numbers the subsets of a side that have a given size, in numerical order. Those of the first m
 * lines then come first, and their complements among those lines run in the opposite order. */
#ifndef BT_QUEENS_JOIN_SUBSETS_H
#define BT_QUEENS_JOIN_SUBSETS_H

#include "queens/join/quadrant_layout.h"

#include <assert.h>

typedef struct bt_subsets {
    uint32_t first[BT_SIDE_MAX + 1]; /* by size: a place in `sets` */
    uint16_t sets[1 << BT_SIDE_MAX];
    uint16_t number[1 << BT_SIDE_MAX];
} bt_subsets;

/* For sides of up to `lines`. */
void bt_subsets_init(bt_subsets *subsets, int lines);

/* 0 if the size is outside 0..lines. */
uint32_t bt_subsets_count(int lines, int size);

static inline uint32_t bt_subsets_get(const bt_subsets *subsets, int size, uint32_t number)
{
    assert(size >= 0 && size <= BT_SIDE_MAX && subsets->first[size] + number < 1U << BT_SIDE_MAX);
    return subsets->sets[subsets->first[size] + number];
}

#endif
