/* A GPU worker counts the sets of a join's plan through one queue of a device. Its results are
 * those of a CPU worker. */
#ifndef BT_QUEENS_GPU_JOIN_GPU_WORKER_H
#define BT_QUEENS_GPU_JOIN_GPU_WORKER_H

#include "base/stop.h"
#include "queens/gpu/join/batch.h"

/* For a GPU worker that may use `memory`, or less if the device is small. */
bt_status bt_gpu_worker_limits_for(const bt_device *device, size_t memory,
                                   bt_gpu_batch_limits *limits, bt_error *error);

typedef struct bt_gpu_worker bt_gpu_worker;

/* As bt_gpu_batch_new. */
bt_status bt_gpu_worker_new(const bt_join_program *program, const bt_plan *plan, double length,
                            bt_gpu_batch_limits limits, bt_stop *stop, bt_gpu_worker **gpu_worker,
                            bt_error *error);
void bt_gpu_worker_free(bt_gpu_worker *gpu_worker);

/* What a slice of the sets from `first` up to `end` adds to the number of solutions. */
bt_status bt_gpu_worker_count(bt_gpu_worker *gpu_worker, uint64_t first, uint64_t end,
                              bt_slice slice, uint64_t *result, bt_error *error);

#endif
