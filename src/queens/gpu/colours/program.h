/* The colour split's kernels, compiled for one device. */
#ifndef BT_QUEENS_GPU_COLOURS_PROGRAM_H
#define BT_QUEENS_GPU_COLOURS_PROGRAM_H

#include "queens/gpu/colours/variant.h"

/* In the order of the kernels' parameters. */
enum {
    BT_TILE_BUFFER,
    BT_PARTS_BUFFER,
    BT_TERMS_BUFFER,
    BT_TABLES_BUFFER,
    BT_REPORT_BUFFER,
    BT_COLOUR_BUFFERS
};

enum { BT_TALLY_PLACEMENTS, BT_MULTIPLY_TABLES };

/* The text of layout.h and the .cl files. */
extern const unsigned char bt_colours_source[];

/* It is a value, and owns nothing. */
typedef struct bt_colour_program {
    const bt_device *device;
    const bt_program *program;
    bt_variant variant;
} bt_colour_program;

/* The variants that have been compiled for a device. The size of a group needs no compiling. */
typedef struct bt_colour_programs {
    const bt_device *device;
    const bt_program *beside; /* optional, as in a bt_program_spec */
    bool simulated;           /* BT_TEAM_GROUP then reports its steps */
    bt_program *compiled[BT_TEAMS][BT_TALLIES];
} bt_colour_programs;

/* Compiles the variant, unless that has been done. Its team must suit the device. */
bt_status bt_colour_programs_get(bt_colour_programs *programs, bt_variant variant,
                                 bt_colour_program *program, bt_error *error);
void bt_colour_programs_close(bt_colour_programs *programs);

/* The most counters that a group may have. They leave room for the stacks. */
size_t bt_colour_program_counters(const bt_colour_program *program);

/* The largest group of the variant that fits beside so many counters, with so many stacks. */
bt_launch bt_colour_program_tally(const bt_colour_program *program, size_t counters, size_t stacks);
bt_launch bt_colour_program_multiply(const bt_colour_program *program);

#endif
