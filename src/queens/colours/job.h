/*
 * The colour split as a job. A unit is one block, or several where fewer units
 * are wanted.
 */
#ifndef BT_QUEENS_COLOURS_JOB_H
#define BT_QUEENS_COLOURS_JOB_H

#include "estimate/unit_timing.h"
#include "queens/colours/plan.h"
#include "queens/gpu/gpu.h"

typedef struct bt_colour_job {
    const bt_colour_plan *plan;
    const bt_colour_kernel *kernel;
    bt_gpus gpus;
    bool checking; /* CPUs use the plain code, and devices divide their searches in other ways */
    uint64_t units, stride;
} bt_colour_job;

/* `wanted` is 0 for the usual number. The result must not move while its job is in use. */
bt_colour_job bt_colour_job_cut(const bt_colour_plan *plan, const bt_colour_kernel *kernel,
                                uint64_t wanted);
bt_job bt_colour_job_job(bt_colour_job *job);

/* As bt_job_time, on parts of the blocks. */
bt_status bt_colour_job_time(bt_colour_job *job, uint64_t seed, uint64_t samples,
                             const bt_settings *settings, bt_guess *seconds, bt_error *error);

#endif
