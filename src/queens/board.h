/* The layout of a board, and its form as bit masks. Within src/queens, rows and columns count
 * from 0 unless they hold a choice or cross the public interface. */
#ifndef BT_QUEENS_BOARD_H
#define BT_QUEENS_BOARD_H

#include <backtrack/queens.h>

#include "base/reserved.h"

/* The widest board whose rows fit the masks of the fast paths. */
enum { BT_MASK_SIZE = 32 };

/* How often a pass over a huge board looks at the clock. */
enum { BT_ROWS_PER_POLL = 1 << 20 };

struct bt_queens {
    int size;
    int queens;                 /* rows with a given queen */
    int32_t *given;             /* by row: a column from 1, or 0 */
    uint8_t *blocked;           /* a bit a square, row by row; NULL while there is none */
    bt_queens_fault shared_row; /* the first two queens given to one row */
};

static inline bool bt_queens_is_empty(const bt_queens *board)
{
    return !board->queens && !board->blocked;
}

#define BT_CHECK_QUEENS_OPTIONS(options, error)                                                    \
    BT_CHECK_RESERVED_PAST(1, bt_queens_options, options, error)

/* Whether the given queens rule out every solution by themselves. */
bt_status bt_queens_is_infeasible(const bt_queens *board, bool *infeasible, bt_error *error);

/* Fails unless the columns are a solution of the board. It is the last check before reporting. */
bt_status bt_queens_confirm(const bt_queens *board, const bt_choice *columns, const bt_run *run,
                            bt_error *error);

/* A board of up to BT_MASK_SIZE, as the fast paths see it. Bit c of open[r]: a queen may stand on
 * that square, as far as the blocked squares and the given queens say. */
typedef struct bt_squares {
    int size;
    uint32_t open[BT_MASK_SIZE];
} bt_squares;

/* For a board that is not infeasible. */
bt_squares bt_queens_squares(const bt_queens *board);
bt_squares bt_squares_all(int size);

/* Closes every square that a queen here attacks, the rest of its row included. */
void bt_squares_place(bt_squares *squares, int row, int column);

#endif
