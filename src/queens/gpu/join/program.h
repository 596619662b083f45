/* The join's kernels, compiled for one device. */
#ifndef BT_QUEENS_GPU_JOIN_PROGRAM_H
#define BT_QUEENS_GPU_JOIN_PROGRAM_H

#include "device/device.h"

/* In the order of the kernels' parameters. */
enum { BT_DESCRIPTORS, BT_ROW_SETS, BT_BUCKETS, BT_TILES, BT_CELLS, BT_REPORTS, BT_JOIN_BUFFERS };

enum { BT_COUNT_HALVES, BT_ADD_TILES, BT_PLACE_BUCKETS, BT_STORE_HALVES, BT_MATCH_BLOCKS };

/* The text of layout.h and the .cl files. */
extern const unsigned char bt_join_source[];

typedef struct bt_join_program {
    const bt_device *device;
    bt_program *program; /* for the caller to free */
    size_t group, block;
} bt_join_program;

/* Takes the largest groups and blocks that the device has room for. */
bt_status bt_join_program_build(bt_join_program *program, const bt_device *device, bt_error *error);

#endif
