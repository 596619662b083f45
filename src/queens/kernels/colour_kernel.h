/*
 * The inner loops of the colour split, once for each instruction set.
 *
 * A word is a partial placement of one colour, as the diagonals that it uses:
 * the rising ones in its low half, and the falling ones in its high half. The
 * loops work on BT_LANES lists of words at once, and keep a 16-bit count for
 * each lane.
 */
#ifndef BT_QUEENS_KERNELS_COLOUR_KERNEL_H
#define BT_QUEENS_KERNELS_COLOUR_KERNEL_H

#include <stddef.h>
#include <stdint.h>

enum {
    BT_LANES = 16,
    BT_LANE_STEP = 8,   /* a stored list is padded to a multiple of this, with words of all ones */
    BT_LANE_SLACK = 16, /* the words that a kernel may read or overwrite past the end of a list */
    BT_TAIL_ROWS_MAX = 11,
    BT_TAIL_COLUMNS_MAX = 17,
};

/* The lists of all the lanes, end to end. It must be aligned to 64 bytes. */
typedef struct bt_lane_lists {
    uint32_t lengths[BT_LANES];
    uint64_t words[];
} bt_lane_lists;

/* A count stays at UINT16_MAX once it has got there. */
typedef struct bt_lane_counts {
    uint16_t lanes[BT_LANES];
} bt_lane_counts;

/* A row, as the columns of one parity see it. Column i stands for the bits `rising + i` and
 * `falling + i` of a word. */
typedef struct bt_class_row {
    int rising, falling;
    uint32_t open; /* bit i: a queen may stand in column i */
} bt_class_row;

/* Two rows or two columns of a tail, by their places in it. */
typedef struct bt_tail_pair {
    uint8_t first, second;
    uint8_t
        distance; /* two queens attack each other if their rows and columns are equally far apart */
    uint32_t offset; /* the count for two rows and two columns lies at the sum of their offsets */
} bt_tail_pair;

/* The squares on which the last two queens of a colour may stand. */
typedef struct bt_tail {
    size_t row_count, column_count, row_pair_count, column_pair_count;
    const bt_tail_pair *row_pairs;
    bt_tail_pair column_pairs[BT_TAIL_COLUMNS_MAX * (BT_TAIL_COLUMNS_MAX - 1) / 2];
    bt_class_row rows[BT_TAIL_ROWS_MAX];
    uint8_t columns[BT_TAIL_COLUMNS_MAX];
} bt_tail;

/* The places of two counts that are to be multiplied. */
typedef struct bt_factors {
    uint16_t white, black;
} bt_factors;

typedef struct bt_colour_kernel {
    /* Adds a queen to each word that it fits, and appends the results at each lane's end. */
    void (*extend)(const bt_lane_lists *from, uint64_t queen, uint64_t *ends[BT_LANES]);
    /* For each pair of rows and each pair of columns, adds the number of ways to put two more
     * queens there, over all the words of each lane. Each list must be readable as far as the
     * longest. */
    void (*count_tails)(uint64_t *const lists[BT_LANES], const uint32_t lengths[BT_LANES],
                        const bt_tail *tail, bt_lane_counts *counts);
    /* Sums the products of each lane, and returns the greatest count that it met. */
    uint16_t (*multiply)(const bt_lane_counts *white, const bt_lane_counts *black,
                         const bt_factors *factors, size_t count, uint64_t sums[BT_LANES]);
} bt_colour_kernel;

#endif
