/* A proof, by linear programming duality, that a partial placement has no solution.
 *
 * Give each column a price, and each diagonal a price of zero or more. A solution uses every
 * column once and no diagonal twice, so its queens pay at most the sum of all prices. Each pays
 * at least what the cheapest free square of its row costs. If those minima add up to more, there
 * is no solution. Floating point only suggests the prices; the sums are taken in integers. */
#ifndef BT_QUEENS_CSP_DUAL_BOUND_H
#define BT_QUEENS_CSP_DUAL_BOUND_H

#include "queens/csp/residual.h"

enum { BT_ROW, BT_COLUMN, BT_RISING, BT_FALLING, BT_KINDS };

/* All zeros, with a residual board, is ready for use. For one thread at a time. */
typedef struct bt_dual_bound {
    const bt_residual *residual;
    /* Optional: called between rounds on a large residual board. Anything but BT_OK ends the call.
     */
    bt_status (*poll)(void *context, bt_error *error);
    void *context;
    uint64_t work; /* the visits to squares so far */

    /* Here a line is a row, a column or a diagonal, numbered in that order. */
    uint32_t (*squares)[4]; /* the free ones, by their lines */
    uint32_t *live;         /* the lines that have one, by kind */
    size_t square_count, ends[4];
    struct bt_dual_bound_line {
        double scale, sum;
        double earlier, kept; /* its scale some rounds ago, and when last nothing was proved */
        int64_t price;        /* for a row, its minimum */
        enum { BT_LINE_UNSEEN, BT_LINE_TAKEN, BT_LINE_LIVE } state;
    } * lines;
} bt_dual_bound;

void bt_dual_bound_close(bt_dual_bound *bound);
size_t bt_dual_bound_bytes(const bt_residual *residual);

static inline void bt_dual_bound_find_lines(const bt_residual *residual, bt_choice square,
                                            uint32_t *lines)
{
    uint32_t size = (uint32_t)residual->size;
    lines[BT_ROW] = (uint32_t)bt_row_of(square);
    lines[BT_COLUMN] = size + (uint32_t)bt_column_of(square);
    lines[BT_RISING] = 2 * size + bt_residual_diagonals(residual, square)[0];
    lines[BT_FALLING] = 2 * size + bt_residual_diagonals(residual, square)[1];
}

/* Sets `refuted` if `rounds` are enough to prove that no solution has these queens. */
bt_status bt_dual_bound_refute(bt_dual_bound *bound, const bt_choice *queens, size_t count,
                               int rounds, bool *refuted, bt_error *error);

/* After it has been tried: the part of a queen that it last put on a square, or would have. */
static inline double bt_dual_bound_share(const bt_dual_bound *bound, bt_choice square)
{
    uint32_t of[BT_KINDS];
    bt_dual_bound_find_lines(bound->residual, square, of);
    const struct bt_dual_bound_line *lines = bound->lines;
    return lines[of[0]].kept * lines[of[1]].kept * (lines[of[2]].kept * lines[of[3]].kept);
}

#endif
