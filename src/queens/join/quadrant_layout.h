/* A board cut into four quadrants, with a bit for each diagonal that runs through more than one. */
#ifndef BT_QUEENS_JOIN_QUADRANT_LAYOUT_H
#define BT_QUEENS_JOIN_QUADRANT_LAYOUT_H

#include "queens/board.h"

enum { BT_TOP, BT_BOTTOM };
enum { BT_LEFT, BT_RIGHT };
enum { BT_SIDE_MAX = BT_MASK_SIZE / 2 };

/* A rising diagonal's number is row + column, and a falling one's BT_FALLING + row - column. */
enum { BT_FALLING = 3 * BT_MASK_SIZE, BT_DIAGONALS = 4 * BT_MASK_SIZE };

/* The rows or columns on one side of a cut, read outwards from it. A set of them has bit i for
 * line[i]. */
typedef struct bt_side {
    int count;
    int line[BT_SIDE_MAX];
} bt_side;

typedef struct bt_quadrant_layout {
    bt_side rows[2], columns[2];
    /* By column, then row. */
    uint32_t open[BT_MASK_SIZE];
    uint64_t diagonals[BT_MASK_SIZE][BT_MASK_SIZE];
    uint64_t bit[BT_DIAGONALS]; /* 0 for one that stays in a quadrant */
    int size;
    uint8_t settled[BT_MASK_SIZE]; /* by row: the column of a settled one, from 1, or 0 */
} bt_quadrant_layout;

/* The queens of the `settled` rows must have been placed, and are left out with their columns. */
void bt_quadrant_layout_init(bt_quadrant_layout *layout, const bt_squares *squares,
                             uint32_t settled);

/* The bit of a layout's busiest diagonal for place 0, of the next for place 1, and so on. */
uint64_t bt_quadrant_layout_busiest(int place);

/* The columns of one side that have an open square in one half. */
uint32_t bt_quadrant_layout_reach(const bt_quadrant_layout *layout, int half, int side);

#endif
