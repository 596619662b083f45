/* Makes a board from its size, given queens and blocked squares, and turns it into bit masks. */
#include "queens/board.h"

#include "base/bits.h"
#include "base/fail.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

bt_status bt_queens_new(int64_t size, bt_queens **board, bt_error *error)
{
    *board = NULL;
    if (size < 0 || size > BT_QUEENS_MAX) {
        bt_fail(error, BT_BAD_INPUT, "board size %" PRId64 " is outside 0..%d", size,
                BT_QUEENS_MAX);
        return BT_BAD_INPUT;
    }
    bt_queens *made = malloc(sizeof *made);
    int32_t *given = calloc((size_t)size + 1, sizeof *given);
    if (!made || !given) {
        free(made);
        free(given);
        return bt_fail_memory(error);
    }
    *made = (bt_queens){.size = (int)size, .given = given};
    *board = made;
    return BT_OK;
}

void bt_queens_free(bt_queens *board)
{
    if (!board)
        return;
    free(board->given);
    free(board->blocked);
    free(board);
}

static bool on_board(const bt_queens *board, int64_t row, int64_t column)
{
    return row >= 1 && row <= board->size && column >= 1 && column <= board->size;
}

static bt_status fail_outside(const bt_queens *board, int64_t row, int64_t column, bt_error *error)
{
    return bt_fail(error, BT_BAD_INPUT,
                   "row %" PRId64 ", column %" PRId64 " is off the board; both run from 1 to %d",
                   row, column, board->size);
}

bt_status bt_queens_give(bt_queens *board, int64_t row, int64_t column, bt_error *error)
{
    if (!on_board(board, row, column))
        return fail_outside(board, row, column, error);
    int32_t *given = &board->given[row - 1];
    if (!*given) {
        *given = (int32_t)column;
        board->queens++;
    } else if (*given != column && !board->shared_row.kind) {
        board->shared_row = (bt_queens_fault){.kind = BT_QUEENS_SAME_ROW,
                                              .row = (int)row,
                                              .column = *given,
                                              .other_row = (int)row,
                                              .other_column = (int)column};
    }
    return BT_OK;
}

static size_t square_index(const bt_queens *board, int64_t row, int64_t column)
{
    assert(on_board(board, row, column));
    return (size_t)((row - 1) * board->size + column - 1);
}

bt_status bt_queens_block(bt_queens *board, int64_t row, int64_t column, bt_error *error)
{
    if (!on_board(board, row, column))
        return fail_outside(board, row, column, error);
    if (board->size > BT_QUEENS_SEARCH_MAX)
        return bt_fail(error, BT_BAD_INPUT, "blocked squares need a board of at most %d, not %d",
                       BT_QUEENS_SEARCH_MAX, board->size);
    if (!board->blocked)
        board->blocked = calloc(square_index(board, board->size, board->size) / 8 + 1, 1);
    if (!board->blocked)
        return bt_fail_memory(error);
    size_t square = square_index(board, row, column);
    board->blocked[square / 8] |= (uint8_t)(1U << square % 8);
    return BT_OK;
}

int bt_queens_size(const bt_queens *board)
{
    return board->size;
}

int bt_queens_given(const bt_queens *board, int row)
{
    return on_board(board, row, 1) ? board->given[row - 1] : 0;
}

bool bt_queens_blocked(const bt_queens *board, int row, int column)
{
    if (!board->blocked || !on_board(board, row, column))
        return false;
    size_t square = square_index(board, row, column);
    return board->blocked[square / 8] >> square % 8 & 1;
}

bt_squares bt_squares_all(int size)
{
    assert(size >= 0 && size <= BT_MASK_SIZE);
    bt_squares squares = {.size = size};
    for (int row = 0; row < size; row++)
        squares.open[row] = bt_bits_below(size);
    return squares;
}

void bt_squares_place(bt_squares *squares, int row, int column)
{
    assert(row >= 0 && row < squares->size && column >= 0 && column < squares->size);
    uint32_t queen = UINT32_C(1) << column;
    for (int other = 0; other < squares->size; other++) {
        int distance = abs(other - row);
        squares->open[other] &= distance ? ~(queen | queen << distance | queen >> distance) : queen;
    }
}

bt_squares bt_queens_squares(const bt_queens *board)
{
    bt_squares squares = bt_squares_all(board->size);
    for (int row = 0; row < board->size; row++) {
        if (board->given[row])
            bt_squares_place(&squares, row, board->given[row] - 1);
        for (int column = 0; column < board->size; column++)
            if (bt_queens_blocked(board, row + 1, column + 1))
                squares.open[row] &= ~(UINT32_C(1) << column);
    }
    return squares;
}
