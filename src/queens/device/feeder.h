/* One worker's means of counting the sets of a plan on a device, as a joiner does on the CPU. */
#ifndef BT_QUEENS_DEVICE_FEEDER_H
#define BT_QUEENS_DEVICE_FEEDER_H

#include "queens/device/load.h"

/* While the device runs one feeder's kernels, the others prepare and transfer. */
enum { BT_FEEDERS_PER_DEVICE = 4 };

/* For a feeder that may use `memory`, or less if the device is small. */
bt_status bt_feeder_limits_for(const bt_device *device, size_t memory, bt_load_limits *limits,
                               bt_error *error);

typedef struct bt_feeder bt_feeder;

/* As bt_load_new. */
bt_status bt_feeder_new(const bt_join_program *program, const bt_plan *plan, double length,
                        bt_load_limits limits, const atomic_bool *stop, bt_feeder **feeder,
                        bt_error *error);
void bt_feeder_free(bt_feeder *feeder);

/* What a slice of the sets from `first` up to `end` adds to the number of solutions. */
bt_status bt_feeder_count(bt_feeder *feeder, uint64_t first, uint64_t end, bt_slice slice,
                          uint64_t *result, bt_error *error);

#endif
