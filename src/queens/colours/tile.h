/* A tile is a part of a block: some of its sets of rows of each parity. A block whose tables do not
 * fit in memory is summed a tile at a time. */
#ifndef BT_QUEENS_COLOURS_TILE_H
#define BT_QUEENS_COLOURS_TILE_H

#include "queens/colours/plan.h"

#include <assert.h>

typedef struct bt_colour_tile {
    const bt_line_set *rows[2];
    size_t counts[2];
} bt_colour_tile;

static inline bt_colour_tile bt_colour_tile_of(const bt_colour_block *block)
{
    return (bt_colour_tile){{block->rows[BT_EVEN], block->rows[BT_ODD]},
                            {block->counts[BT_EVEN], block->counts[BT_ODD]}};
}

/* Leaves the first half in `tile`, and returns the second. */
static inline bt_colour_tile bt_colour_tile_halve(bt_colour_tile *tile)
{
    int parity = tile->counts[BT_ODD] >= tile->counts[BT_EVEN];
    bt_colour_tile second = *tile;
    assert(tile->counts[parity] > 1);
    tile->counts[parity] /= 2;
    second.rows[parity] += tile->counts[parity];
    second.counts[parity] -= tile->counts[parity];
    return second;
}

#endif
