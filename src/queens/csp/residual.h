/* A residual board is what is left open of a board: its rows without a queen, its columns
 * without one, and their squares that are neither attacked nor blocked. Within src/queens/csp,
 * rows and columns are numbered among the open ones. Threads share a residual board, and only
 * read it. */
#ifndef BT_QUEENS_CSP_RESIDUAL_H
#define BT_QUEENS_CSP_RESIDUAL_H

#include "queens/board.h"
#include "run/settings.h"

#include <assert.h>

enum { BT_RESIDUAL_MAX = 32768 };

/* A square as one of its diagonals sees it. */
typedef struct bt_crossing {
    uint16_t row, column;
    uint32_t other; /* diagonal */
} bt_crossing;

typedef struct bt_residual {
    const bt_queens *board;
    size_t size, words;      /* the open rows, and the words in a set of them */
    int32_t *rows, *columns; /* their places on the board */
    /* A line is a row, or `size` plus a column. For each, the set of those that cross it at an open
     * square. */
    uint64_t *lines;
    uint32_t (
        *diagonals)[2]; /* by row and column, for an open square: its rising and falling one */
    size_t square_count, diagonal_count;
    uint32_t *starts; /* by diagonal, and one more: where its crossings lie */
    bt_crossing *crossings;
    size_t bytes; /* at most, in all */
} bt_residual;

/* For a board that is not infeasible, and outlives it. Close it even if it fails to open. */
bt_status bt_residual_open(bt_residual *residual, const bt_queens *board,
                           const bt_settings *settings, bt_error *error);
void bt_residual_close(bt_residual *residual);

/* A square as a choice. */
static inline bt_choice bt_square_at(size_t row, size_t column)
{
    return (bt_choice)(row << 16 | column);
}

static inline size_t bt_row_of(bt_choice square)
{
    return (size_t)square >> 16;
}

static inline size_t bt_column_of(bt_choice square)
{
    return (size_t)square & 0xffff;
}

static inline const uint32_t *bt_residual_diagonals(const bt_residual *residual, bt_choice square)
{
    assert(bt_row_of(square) < residual->size && bt_column_of(square) < residual->size);
    return residual->diagonals[bt_row_of(square) * residual->size + bt_column_of(square)];
}

/* Writes a whole solution of the board, from the column of each open row. */
void bt_residual_to_solution(const bt_residual *residual, const uint16_t *open_columns,
                             bt_choice *columns);

#endif
