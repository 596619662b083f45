/* Describes a join to the kernels. */
#ifndef BT_QUEENS_GPU_JOIN_DESCRIPTOR_H
#define BT_QUEENS_GPU_JOIN_DESCRIPTOR_H

#include "queens/gpu/join/layout.h"
#include "queens/join/plan.h"
#include "queens/join/slice.h"

/* The pairs of a slice of a set, or only those in which both halves tie. */
typedef struct bt_pairing {
    bt_set set;
    bt_slice slice;
    bool ties_only;
} bt_pairing;

/* How a join is laid out. These change the speed of a join, never its result. */
typedef struct bt_tuning {
    unsigned most_key_bits;
    unsigned bucket; /* the mean number of halves in one that is aimed at; 0 for the longest key */
    unsigned narrow_bits;  /* a longer rest is wide; at most 32 */
    unsigned lone_columns; /* a quadrant with more is shared by several groups */
    unsigned part;         /* and so is a block that could meet more halves than this */
} bt_tuning;

/* Fills in all that does not depend on the other joins of a batch, or on the true lengths. `length`
 * is a guess at those. */
void bt_join_descriptor_write(bt_join_descriptor *descriptor, const bt_pairing *pairing,
                              double length, bt_tuning tuning);

#endif
