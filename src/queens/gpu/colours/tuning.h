/* Finds the variant of the colour split's kernels that is the fastest on a device. */
#ifndef BT_QUEENS_GPU_COLOURS_TUNING_H
#define BT_QUEENS_GPU_COLOURS_TUNING_H

#include "queens/gpu/gpu.h"
#include "run/settings.h"

/* The variants that were tried, and their seconds for the same work. */
typedef struct bt_variant_times {
    size_t count, fastest;
    struct bt_variant_time {
        bt_variant variant;
        double seconds;
        bt_error left_out; /* why it did not compile, or empty */
    } each[16];
} bt_variant_times;

/* The device takes the fastest variant, and tells its listener. A wrong sum is a failure, which
 * leaves the times so far. */
bt_status bt_gpu_tune(bt_gpu *gpu, const bt_settings *settings, bt_variant_times *times,
                      bt_error *error);

bool bt_gpus_are_tuned(bt_gpus gpus);
/* Tunes those that are not. */
bt_status bt_gpus_tune(bt_gpus gpus, const bt_settings *settings, bt_error *error);

#endif
