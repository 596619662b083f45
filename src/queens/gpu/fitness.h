/* What both schemes ask of a device: memory for their workers, and the right answers. */
#ifndef BT_QUEENS_GPU_FITNESS_H
#define BT_QUEENS_GPU_FITNESS_H

#include "base/array.h"
#include "device/device.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    /* While the device runs one worker's kernels, the others prepare and transfer. */
    BT_GPU_WORKERS_PER_DEVICE = 4,
    BT_GPU_WORKER_LEAST_MEMORY = 4 << 20,
    BT_GPU_LEAST_ALLOCATION = 1 << 20,
    BT_GPU_LEAST_LOCAL_MEMORY = 18 << 10,
};

/* Lowers a worker's memory to its share of the device's. Half of that is left to other users. */
static inline bt_status bt_gpu_share_memory(const bt_device *device, size_t *memory,
                                            bt_error *error)
{
    size_t share = bt_min(device->info.memory, SIZE_MAX) / 2 / BT_GPU_WORKERS_PER_DEVICE;
    if (share < BT_GPU_WORKER_LEAST_MEMORY || device->allocation < BT_GPU_LEAST_ALLOCATION)
        return bt_device_fail(device, BT_SYSTEM_ERROR, "has too little memory: it needs 32M",
                              error);
    *memory = bt_min(*memory, share);
    return BT_OK;
}

/* For the result of a self-test of these `kernels`. */
static inline bt_status bt_gpu_check_known(const bt_device *device, const char *kernels,
                                           uint64_t counted, uint64_t expected, bt_error *error)
{
    if (counted == expected)
        return BT_OK;
    char what[240];
    snprintf(what, sizeof what,
             "cannot be trusted: %s counted %" PRIu64 " on a known board, where there are %" PRIu64
             "; try other kernels or another driver, or leave it out",
             kernels, counted, expected);
    return bt_device_fail(device, BT_SYSTEM_ERROR, what, error);
}

#endif
