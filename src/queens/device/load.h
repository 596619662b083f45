/* Some joins that a device counts together, by one queue. */
#ifndef BT_QUEENS_DEVICE_LOAD_H
#define BT_QUEENS_DEVICE_LOAD_H

#include "queens/device/brief.h"
#include "queens/device/program.h"

#include <stdatomic.h>

enum { BT_LOAD_JOINS = 256, BT_LOAD_LEAST_MEMORY = 4 << 20 };

/* How a queue spends the device's memory. These change the speed of a join, never its result. */
typedef struct bt_load_limits {
    size_t cells; /* for the lists of the joins that are matched together; at least 8 */
    bt_tuning tuning;
} bt_load_limits;

/* For at least BT_LOAD_LEAST_MEMORY, of which no buffer may take more than `allocation`. */
bt_load_limits bt_load_limits_for(size_t memory, size_t allocation);

/* What came of one join. */
typedef struct bt_yield {
    bool too_long; /* its lists did not fit, and `pairs` means nothing */
    int longer;    /* the half with the longer list */
    uint64_t pairs;
} bt_yield;

typedef struct bt_load bt_load;

/* `length` is a guess at that of a whole list of the plan. The pointers must outlive the load. */
bt_status bt_load_new(const bt_join_program *program, const bt_plan *plan, double length,
                      bt_load_limits limits, const atomic_bool *stop, bt_load **load,
                      bt_error *error);
void bt_load_free(bt_load *load);

/* Counts as many of the first pairings as make a good load: at least one, and `*taken` in all.
 * BT_CANCELLED soon after `*stop` is set. After a failure, the load can only be freed. */
bt_status bt_load_count(bt_load *load, const bt_pairing *pairings, size_t count, size_t *taken,
                        bt_yield yields[BT_LOAD_JOINS], bt_error *error);

#endif
