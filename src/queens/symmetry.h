/* The symmetries of the square that leave a board unchanged. */
#ifndef BT_QUEENS_SYMMETRY_H
#define BT_QUEENS_SYMMETRY_H

#include "queens/board.h"

/* A symmetry is any sum of these, applied in this order. */
enum {
    BT_TRANSPOSE = 1,
    BT_FLIP_ROWS = 2,
    BT_FLIP_COLUMNS = 4,
    BT_SYMMETRIES = 8,
    BT_HALF_TURN = BT_FLIP_ROWS + BT_FLIP_COLUMNS,
    BT_QUARTER_TURN = BT_TRANSPOSE + BT_FLIP_COLUMNS,
};

typedef struct bt_square {
    int row, column;
} bt_square;

bt_square bt_square_image(bt_square square, int symmetry, int size);

/* Bit s is set if symmetry s keeps the given queens and the blocked squares. */
typedef struct bt_group {
    unsigned members;
} bt_group;

bt_group bt_queens_group(const bt_queens *board);

/* Whether a solution comes first among its images under `group`, a bt_group. */
bool bt_group_is_least(const void *group, const bt_choice *columns, size_t size);

/* Burnside's lemma: turns the sum, over all symmetries, of the solutions that each one fixes into
 * the number of classes. The lemma leaves no remainder, so one is a failure. */
bt_status bt_group_count_classes(bt_count *total, uint32_t symmetries, bt_error *error);

#endif
