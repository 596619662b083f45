/* The placements of queens in one quadrant, each as the word of its diagonals. */
#ifndef BT_QUEENS_JOIN_QUADRANT_H
#define BT_QUEENS_JOIN_QUADRANT_H

#include "queens/join/quadrant_layout.h"

typedef struct bt_quadrant {
    const bt_quadrant_layout *layout;
    int half, side;
    uint32_t columns; /* the set that holds its queens */
} bt_quadrant;

/* Where rows and columns are the same set of two or more, the placements pair off with their
 * transposes, and each pair has a lesser and a greater. */
typedef enum bt_pick { BT_PICK_ALL, BT_PICK_LESSER, BT_PICK_GREATER } bt_pick;

/* A search for placements, which can be resumed. */
typedef struct bt_placer {
    const bt_quadrant_layout *layout;
    int size, depth;
    bt_pick pick;
    int column[BT_SIDE_MAX];
    uint32_t open[BT_SIDE_MAX];
    uint16_t row_bit[BT_MASK_SIZE];
    struct bt_placer_level {
        uint64_t word, rising, falling;
        uint32_t rows, untried;
        uint16_t row_set;
    } stack[BT_SIDE_MAX + 1];
} bt_placer;

/* Looks for the placements within the set `rows`. */
void bt_placer_start(bt_placer *placer, const bt_quadrant *quadrant, uint32_t rows, bt_pick pick);

/* Just after the start: leaves out the placements that use any of these diagonals. */
void bt_placer_avoid(bt_placer *placer, uint64_t diagonals);

/* Writes up to `room` more placements, and their sets of rows if `row_sets` is not NULL. It may
 * pause early, so that the caller can look for a stop. */
size_t bt_placer_fill(bt_placer *placer, uint64_t *words, uint16_t *row_sets, size_t room);

static inline bool bt_placer_done(const bt_placer *placer)
{
    return placer->depth < 0;
}

#endif
