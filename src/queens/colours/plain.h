/*
 * The colour split by plain recursion on the squares of the board. It checks
 * the kernels, so it shares only the plan with them.
 */
#ifndef BT_QUEENS_COLOURS_PLAIN_H
#define BT_QUEENS_COLOURS_PLAIN_H

#include "base/stop.h"
#include "queens/colours/plan.h"

/* The weighted sum of a block's terms. */
__extension__ typedef unsigned __int128 bt_block_sum;

/* One entry of a table: the placements of the colour whose odd columns go with rows of this
 * `parity`, on exactly these lines. The even columns may include the one just past the edge of a
 * mirrored plan. */
uint64_t bt_colour_placements(const bt_colour_plan *plan, int parity, const bt_line_set rows[2],
                              const bt_line_set columns[2]);

/* `tallies` has room for two counts for each set of even columns. Returns false if it was stopped.
 */
bool bt_colour_block_plainly(const bt_colour_plan *plan, const bt_colour_block *block,
                             uint64_t *tallies, bt_stop *stop, bt_block_sum *sum);

#endif
