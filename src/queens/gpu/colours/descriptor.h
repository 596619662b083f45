/* Describes a tile to the kernels. */
#ifndef BT_QUEENS_GPU_COLOURS_DESCRIPTOR_H
#define BT_QUEENS_GPU_COLOURS_DESCRIPTOR_H

#include "queens/colours/tile.h"
#include "queens/gpu/colours/entries.h"

/* On a device, a tile also has only some of the block's lanes. */
typedef struct bt_gpu_tile {
    bt_colour_tile rows;
    const bt_line_set *odd_columns;
    size_t lanes;
} bt_gpu_tile;

/* The tables that it has of each colour. */
static inline size_t bt_gpu_tile_tables(bt_gpu_tile tile)
{
    return tile.lanes * tile.rows.counts[BT_EVEN] * tile.rows.counts[BT_ODD];
}

/* How the searches are divided among the groups. This changes the speed, and never a result. */
typedef struct bt_task_sizes {
    uint32_t siblings; /* the most that share a search */
    double nodes;      /* a search that has more is cut into slices */
    uint32_t tickets;  /* in a slice, at least, if there are that many */
    uint8_t bias;      /* a high one makes the counters wrap at once */
} bt_task_sizes;

/* Gives a guess at the mean nodes of a group of each colour. */
void bt_tile_descriptor_write(bt_tile_descriptor *descriptor, const bt_colour_plan *plan,
                              const bt_entry_order *order, bt_gpu_tile tile, bt_task_sizes sizes,
                              double nodes[2]);

#endif
