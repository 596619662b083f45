/* Sums blocks of the colour split through one queue of a device. Its results are those of a
 * bt_colour_worker. */
#ifndef BT_QUEENS_GPU_COLOURS_WORKER_H
#define BT_QUEENS_GPU_COLOURS_WORKER_H

#include "queens/colours/plain.h"
#include "queens/gpu/colours/descriptor.h"
#include "queens/gpu/colours/program.h"

/* These change the speed, and never a result. */
typedef struct bt_gpu_colour_limits {
    size_t tables;   /* in bytes; a tile has one table of each colour even if that is more */
    size_t counters; /* of a group, if the device has room for them */
    bt_task_sizes tasks;
} bt_gpu_colour_limits;

/* For a worker that may use `memory`, or less if the device is small. */
bt_status bt_gpu_colour_limits_for(const bt_device *device, size_t memory,
                                   bt_gpu_colour_limits *limits, bt_error *error);
/* The same, with every search divided in other ways: for a recount. */
bt_gpu_colour_limits bt_gpu_colour_limits_to_check(bt_gpu_colour_limits limits,
                                                   const bt_colour_plan *plan);

typedef struct bt_gpu_colour_worker bt_gpu_colour_worker;

/* The pointers must outlive the worker. */
bt_status bt_gpu_colour_worker_new(bt_colour_program program, const bt_colour_plan *plan,
                                   bt_gpu_colour_limits limits, bt_stop *stop,
                                   bt_gpu_colour_worker **worker, bt_error *error);
/* The same, with the limits for this much memory: those of a count, or of a recount. */
bt_status bt_gpu_colour_worker_for(bt_colour_program program, const bt_colour_plan *plan,
                                   size_t memory, bool checking, bt_stop *stop,
                                   bt_gpu_colour_worker **worker, bt_error *error);
void bt_gpu_colour_worker_free(bt_gpu_colour_worker *worker);

/* All of these give BT_CANCELLED soon after a stop is requested. After any failure, the worker can
 * only be freed. */
bt_status bt_gpu_colour_worker_sum(bt_gpu_colour_worker *worker, const bt_colour_block *block,
                                   bt_block_sum *sum, bt_error *error);
/* Estimates the seconds that the sum would take, by timing a part of it that `seed` picks. */
bt_status bt_gpu_colour_worker_time(bt_gpu_colour_worker *worker, const bt_colour_block *block,
                                    uint64_t seed, double *seconds, bt_error *error);

/* What the searches of a block come to. */
typedef struct bt_search_figures {
    double placements, team_steps[BT_PHASES], item_steps[BT_PHASES];
} bt_search_figures;

/* Estimates those from one random group of each search, for a program that is `simulated`. */
bt_status bt_gpu_colour_worker_simulate(bt_gpu_colour_worker *worker, const bt_colour_block *block,
                                        uint64_t seed, bt_search_figures *figures, bt_error *error);

#endif
