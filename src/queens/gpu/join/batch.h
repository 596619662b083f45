/* A batch is a group of joins that a device counts together, through one queue. */
#ifndef BT_QUEENS_GPU_JOIN_BATCH_H
#define BT_QUEENS_GPU_JOIN_BATCH_H

#include "base/stop.h"
#include "queens/gpu/fitness.h"
#include "queens/gpu/join/descriptor.h"
#include "queens/gpu/join/program.h"

enum { BT_GPU_BATCH_JOINS = 256 };

/* How a queue spends the device's memory. These change the speed of a join, never its result. */
typedef struct bt_gpu_batch_limits {
    size_t cells; /* for the lists of the joins that are matched together; at least 8 */
    bt_tuning tuning;
} bt_gpu_batch_limits;

/* For at least BT_GPU_WORKER_LEAST_MEMORY, of which no buffer may take more than `allocation`. */
bt_gpu_batch_limits bt_gpu_batch_limits_for(size_t memory, size_t allocation);

/* What came of one join. */
typedef struct bt_join_result {
    bool too_long; /* its lists did not fit, and `pairs` means nothing */
    int longer;    /* the half with the longer list */
    uint64_t pairs;
} bt_join_result;

typedef struct bt_gpu_batch bt_gpu_batch;

/* `length` is a guess at that of a whole list of the plan. The pointers must outlive the batch. */
bt_status bt_gpu_batch_new(const bt_join_program *program, const bt_plan *plan, double length,
                           bt_gpu_batch_limits limits, bt_stop *stop, bt_gpu_batch **batch,
                           bt_error *error);
void bt_gpu_batch_free(bt_gpu_batch *batch);

/* Counts as many of the first pairings as make a good batch: at least one, and `*taken` in all.
 * BT_CANCELLED soon after a stop is requested. After a failure, the batch can only be freed. */
bt_status bt_gpu_batch_count(bt_gpu_batch *batch, const bt_pairing *pairings, size_t count,
                             size_t *taken, bt_join_result results[BT_GPU_BATCH_JOINS],
                             bt_error *error);

#endif
