/* The layout of the public list of devices, with the program of each one that is enlisted. */
#ifndef BT_QUEENS_GPU_DEVICES_H
#define BT_QUEENS_GPU_DEVICES_H

#include "queens/gpu/join/program.h"

struct bt_devices {
    bt_device_list list;
    bt_join_program enlisted[BT_DEVICES_MAX];
    size_t enlisted_count;
};

#endif
