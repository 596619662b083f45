/*
 * Places the queens of one colour row by row, and tallies each placement by
 * the even columns that it uses.
 */
#include "queens/colours/plain.h"

#include "base/bits.h"

#include <assert.h>
#include <string.h>

enum { QUEENS_BELOW_A_POLL = 8 };

typedef struct placer {
    int count;
    int rows[BT_MASK_SIZE];
    uint64_t open[BT_MASK_SIZE]; /* the columns of each of those rows */
    uint64_t *tally;             /* optional */
    bt_stop *stop;
} placer;

/* Bit c of `rising` is the diagonal of column c in row 0, and of `falling` that in row 31. */
static uint64_t place(const placer *self, int depth, uint64_t columns, uint64_t rising,
                      uint64_t falling, bt_line_set even)
{
    if (depth == self->count) {
        if (self->tally)
            self->tally[even]++;
        return 1;
    }
    if (self->count - depth >= QUEENS_BELOW_A_POLL && bt_stop_requested(self->stop))
        return 0;
    int row = self->rows[depth];
    uint64_t total = 0,
             safe = self->open[depth] & ~(columns | rising >> row | falling >> (31 - row));
    for (; safe; safe &= safe - 1) {
        uint64_t queen = safe & -safe;
        int column = bt_bits_first(safe);
        total += place(self, depth + 1, columns | queen, rising | queen << row,
                       falling | queen << (31 - row), column % 2 ? even : even | 1U << column / 2);
    }
    return total;
}

/* The rows that go with the odd columns come first, since those have fewer choices. Within a class,
 * the central rows come first, since their queens attack the most. */
static placer placer_for(const bt_colour_plan *plan, int parity, const bt_line_set rows[2],
                         const bt_line_set columns[2])
{
    placer made = {0};
    for (int side = BT_ODD; side >= BT_EVEN; side--, parity = !parity) {
        uint64_t allowed = 0;
        for (int column = side; column <= plan->squares.size; column += 2)
            allowed |= (uint64_t)(columns[side] >> column / 2 & 1) << column;
        for (int step = 0, size = plan->squares.size; step < size; step++) {
            int row = size / 2 + (step % 2 ? -(step + 1) / 2 : step / 2);
            if (row % 2 == parity && rows[parity] >> row / 2 & 1) {
                made.open[made.count] =
                    plan->symmetric ? allowed : allowed & plan->squares.open[row];
                made.rows[made.count++] = row;
            }
        }
    }
    return made;
}

uint64_t bt_colour_placements(const bt_colour_plan *plan, int parity, const bt_line_set rows[2],
                              const bt_line_set columns[2])
{
    assert(bt_bits_count(rows[parity]) == bt_bits_count(columns[BT_ODD]));
    assert(bt_bits_count(rows[!parity]) == bt_bits_count(columns[BT_EVEN]));
    placer self = placer_for(plan, parity, rows, columns);
    return place(&self, 0, 0, 0, 0, 0);
}

static void tally(const bt_colour_plan *plan, int parity, const bt_line_set rows[2],
                  bt_line_set odd_columns, bt_stop *stop, uint64_t *counts)
{
    placer self =
        placer_for(plan, parity, rows, (bt_line_set[]){plan->columns[BT_EVEN], odd_columns});
    memset(counts, 0, ((size_t)plan->columns[BT_EVEN] + 1) * sizeof *counts);
    self.tally = counts;
    self.stop = stop;
    place(&self, 0, 0, 0, 0, 0);
}

/* The terms that have these rows and this lane. */
static bt_block_sum sum_terms(const bt_colour_plan *plan, const bt_line_set rows[2],
                              bt_line_set lane, bool mirror, uint64_t *white, bt_stop *stop)
{
    bt_line_set all = plan->columns[BT_EVEN],
                odd_columns = mirror ? bt_line_set_reversed(lane, plan->squares.size / 2) : lane;
    bt_line_set other_rows[] = {plan->rows[BT_EVEN] ^ rows[BT_EVEN],
                                plan->rows[BT_ODD] ^ rows[BT_ODD]};
    uint64_t *black = white + all + 1;
    bt_block_sum sum = 0;
    tally(plan, BT_ODD, rows, odd_columns, stop, white);
    tally(plan, BT_EVEN, other_rows, plan->columns[BT_ODD] ^ odd_columns, stop, black);
    for (bt_line_set even = 0; even <= all; even++)
        if (white[even])
            sum += (bt_block_sum)white[even] * black[all ^ even] *
                   bt_colour_weight(plan, rows, bt_colour_rank(plan, BT_EVEN, even), lane, mirror);
    return sum;
}

bool bt_colour_block_plainly(const bt_colour_plan *plan, const bt_colour_block *block,
                             uint64_t *tallies, bt_stop *stop, bt_block_sum *sum)
{
    *sum = 0;
    for (size_t pair = 0; pair < block->counts[BT_EVEN] * block->counts[BT_ODD]; pair++) {
        bt_line_set rows[] = {block->rows[BT_EVEN][pair % block->counts[BT_EVEN]],
                              block->rows[BT_ODD][pair / block->counts[BT_EVEN]]};
        for (int lane = 0; lane < block->group->lanes; lane++)
            for (int mirror = 0; mirror <= plan->mirrored; mirror++)
                *sum +=
                    sum_terms(plan, rows, block->group->odd_columns[lane], mirror, tallies, stop);
        if (bt_stop_requested(stop))
            return false;
    }
    return true;
}
