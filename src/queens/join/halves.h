/* Makes the halves of a set of columns from left and right quadrants. */
#ifndef BT_QUEENS_JOIN_HALVES_H
#define BT_QUEENS_JOIN_HALVES_H

#include "queens/join/quadrant_cache.h"
#include "queens/join/rows.h"
#include "queens/join/slice.h"
#include "queens/kernels/kernel.h"

/* Placements are taken from a quadrant this many at a time. */
enum { BT_PIECE = 1024 };

/* Receives a list of halves, which it may reorder. `full`: the list has no room for more. */
typedef bt_status bt_halves_visit(void *context, bt_span halves, bool full);

/* The maker of one half. Set the first group of fields, and the limit of `list`, which must be at
 * least `piece`. */
typedef struct bt_halves {
    int half;
    const bt_kernel *kernel;
    bt_quadrant_cache *cache;
    size_t piece; /* at most BT_PIECE */
    bt_halves_visit *visit;
    void *context;
    bt_mask_list list;

    bt_error *error;
    uint64_t uses, avoids;
    uint32_t rows[BT_ROW_SETS_MAX];
    bt_quadrant quadrant[2];
    bt_quadrant_table table[2];
    uint64_t found[2][BT_PIECE + BT_SLACK]; /* pieces that are not just part of a table */
} bt_halves;

/* Visits the halves of a slice, or only those that tie, in as few lists as the limit allows. */
bt_status bt_halves_make(bt_halves *halves, const bt_set *set, const bt_slice *slice,
                         bool ties_only, bt_error *error);

#endif
