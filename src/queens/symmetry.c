/* Finds a board's symmetries, and the least solution of a class. */
#include "queens/symmetry.h"

#include "base/bits.h"
#include "base/count.h"
#include "base/fail.h"

#include <assert.h>

bt_square bt_square_image(bt_square square, int symmetry, int size)
{
    if (symmetry & BT_TRANSPOSE)
        square = (bt_square){square.column, square.row};
    if (symmetry & BT_FLIP_ROWS)
        square.row = size - 1 - square.row;
    if (symmetry & BT_FLIP_COLUMNS)
        square.column = size - 1 - square.column;
    return square;
}

static bool keeps_queens(const bt_queens *board, int symmetry)
{
    for (int row = 0; row < board->size; row++) {
        if (!board->given[row])
            continue;
        bt_square queen = {row, board->given[row] - 1};
        bt_square image = bt_square_image(queen, symmetry, board->size);
        if (board->given[image.row] != image.column + 1)
            return false;
    }
    return true;
}

static bool keeps_blocks(const bt_queens *board, int symmetry)
{
    for (int row = 0; board->blocked && row < board->size; row++)
        for (int column = 0; column < board->size; column++) {
            bt_square image = bt_square_image((bt_square){row, column}, symmetry, board->size);
            if (bt_queens_blocked(board, row + 1, column + 1) !=
                bt_queens_blocked(board, image.row + 1, image.column + 1))
                return false;
        }
    return true;
}

bt_group bt_queens_group(const bt_queens *board)
{
    bt_group group = {0};
    for (int symmetry = 0; symmetry < BT_SYMMETRIES; symmetry++)
        if (keeps_queens(board, symmetry) && keeps_blocks(board, symmetry))
            group.members |= 1U << symmetry;
    assert(group.members & 1 && BT_SYMMETRIES % bt_bits_count(group.members) == 0);
    return group;
}

/* `source` is the solution, or its transpose if the symmetry includes that. */
static bool image_is_less(const bt_choice *columns, const bt_choice *source, size_t size,
                          int symmetry)
{
    for (size_t row = 0; row < size; row++) {
        bt_choice column = source[symmetry & BT_FLIP_ROWS ? size - 1 - row : row];
        if (symmetry & BT_FLIP_COLUMNS)
            column = (bt_choice)size + 1 - column;
        if (column != columns[row])
            return column < columns[row];
    }
    return false;
}

bool bt_group_is_least(const void *group, const bt_choice *columns, size_t size)
{
    assert(size <= BT_QUEENS_SEARCH_MAX);
    unsigned members = ((const bt_group *)group)->members;
    bt_choice transposed[BT_QUEENS_SEARCH_MAX];
    for (size_t row = 0; row < size; row++)
        transposed[columns[row] - 1] = (bt_choice)row + 1;
    for (int symmetry = 1; symmetry < BT_SYMMETRIES; symmetry++)
        if (members >> symmetry & 1 &&
            image_is_less(columns, symmetry & BT_TRANSPOSE ? transposed : columns, size, symmetry))
            return false;
    return true;
}

bt_status bt_group_count_classes(bt_count *total, uint32_t symmetries, bt_error *error)
{
    if (bt_count_divide(total, symmetries))
        return bt_fail(error, BT_SYSTEM_ERROR,
                       "the solutions that the %u symmetries fix do not add up to a multiple of "
                       "that; this is a fault in backtrack or in the hardware",
                       symmetries);
    return BT_OK;
}
