/* The layout of the public list of devices. */
#ifndef BT_QUEENS_GPU_DEVICES_H
#define BT_QUEENS_GPU_DEVICES_H

#include "queens/gpu/gpu.h"

struct bt_devices {
    bt_device_list list;
    bt_gpus enlisted; /* with room for all */
};

/* Frees what it holds. */
void bt_gpu_close(bt_gpu *gpu);

#endif
