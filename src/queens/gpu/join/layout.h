/* What the host tells the kernels, and what they answer. This file is both C and OpenCL C.
 *
 * A batch is some joins that the device counts together. A half is a word, in which the host has
 * put each join's diagonals in an order of its own:
 *
 *     | only between quadrants | key: the busiest | rest |      lowest bit on the right
 *
 * Each list of halves is sorted into buckets by key. The top halves are then cut into blocks, and a
 * block meets only the buckets of bottom halves whose keys one of its words fits. */
#ifndef BT_QUEENS_GPU_JOIN_LAYOUT_H
#define BT_QUEENS_GPU_JOIN_LAYOUT_H

#ifndef BT_QUEENS_GPU_WORDS_H
#include "queens/gpu/words.h"
#endif

enum {
    BT_JOIN_DESCRIPTOR_LINES = 16,
    BT_JOIN_DESCRIPTOR_DIAGONALS = 128,
    BT_JOIN_DESCRIPTOR_FALLING = 96, /* plus the row, less the column; a rising one is their sum */
    BT_CHUNK = 8,       /* a bucket of bottom halves is padded to chunks of this many */
    BT_CELL_BYTES = 32, /* lists begin at multiples of this */
    BT_TILE_BITS = 12,  /* a group takes up to 2^12 buckets */
    BT_TICKET_BITS = 9, /* groups have fewer than 2^9 items, and lists fewer than 2^23 chunks */
};

/* The kernels of one stage number their groups in the same way. */
enum { BT_STAGE_HALVES, BT_STAGE_TILES, BT_STAGE_BLOCKS, BT_STAGES };

typedef struct bt_half_descriptor {
    bt_u64 uses;    /* diagonals that every half must have */
    bt_u32 size[2]; /* by side: its number of columns */
    bt_u32 column[BT_JOIN_DESCRIPTOR_LINES],
        open[BT_JOIN_DESCRIPTOR_LINES];           /* the left side first, each outwards */
    bt_u32 lines, line[BT_JOIN_DESCRIPTOR_LINES]; /* its rows, outwards */
    bt_u32 first_rows, row_sets; /* in the batch's sets of rows for left quadrants */
    bt_u32 pieces;               /* the groups that share one set of rows */
    bt_u32 first_bucket;
    bt_u32 first_cell, length; /* once the halves have been counted */
    bt_u32 unused;
} bt_half_descriptor;

/* Set in a set of rows: of a placement and its transpose, take only the lesser. */
enum { BT_JOIN_DESCRIPTOR_LESSER = 1 << BT_JOIN_DESCRIPTOR_LINES };

typedef struct bt_join_descriptor {
    bt_u64 bit[BT_JOIN_DESCRIPTOR_DIAGONALS];
    bt_half_descriptor halves[2];
    bt_u32 first_group[BT_STAGES];
    bt_u32 key_bits, rest_bits;
    /* The rest is one 32-bit number, or if wide two, of which the first has `low_bits`. */
    bt_u32 wide, low_bits;
    bt_u32 parts; /* the groups that share one block; 0 if its lists are not stored */
} bt_join_descriptor;

/* A join's answers. Its sums have two words each. */
typedef struct bt_report {
    bt_u32 halves[2][2], pairs[2];
    bt_u32 groups; /* that came to their end, in any kernel */
} bt_report;

#endif
