/* Work whose results are known, by which a variant is tested and timed. */
#ifndef BT_QUEENS_GPU_COLOURS_KNOWN_H
#define BT_QUEENS_GPU_COLOURS_KNOWN_H

#include "queens/gpu/colours/worker.h"

/* Parts of units of large boards. Each is at least eight times as large as the one before. */
enum { BT_KNOWN_PARTS = 6 };

/* It points into itself, so it must stay where it was opened. */
typedef struct bt_known_part {
    bt_colour_plan plan;
    bt_column_group group;
    bt_colour_block block;
    uint64_t sum;
} bt_known_part;

/* Close its plan, even if it fails to open. */
bt_status bt_known_part_open(bt_known_part *part, size_t number, bt_error *error);

/* Sums a part `turns` times, and gives the shortest time. It fails if any sum is wrong. */
bt_status bt_known_part_time(const bt_known_part *part, bt_colour_program program, size_t memory,
                             int turns, bt_stop *stop, double *seconds, bt_error *error);

/* Counts an odd and an even board, as a count does and as a recount does, and the smallest part. */
bt_status bt_colour_program_self_test(bt_colour_program program, bt_error *error);

#endif
