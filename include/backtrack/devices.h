/* GPUs and other OpenCL devices, which can count queens (docs/gpu.md).
 *
 * OpenCL is loaded by bt_devices_find, so a program that uses this still starts without it. */
#ifndef BACKTRACK_DEVICES_H
#define BACKTRACK_DEVICES_H

#include <backtrack/run.h>

BT_BEGIN_API

/* The machine's devices, numbered from 0. Any number of counts may use it at once, as long as no
 * device is being enlisted. */
typedef struct bt_devices bt_devices;

/* Finding none is not a failure. */
bt_status bt_devices_find(bt_devices **devices, bt_error *error);
void bt_devices_free(bt_devices *devices);

size_t bt_devices_number(const bt_devices *devices);
/* Why there are none, or why some may be missing. Otherwise NULL. */
const char *bt_devices_trouble(const bt_devices *devices);

typedef struct bt_device_info {
    const char *name, *platform; /* in printable ASCII */
    const char *kind;            /* "gpu", "cpu" or "other" */
    const char *unusable;        /* why it is, or NULL */
    uint64_t memory;
    unsigned compute_units;
} bt_device_info;

/* NULL past the last. It lasts as long as `devices`. */
const bt_device_info *bt_devices_info(const bt_devices *devices, size_t device);

/* Makes a device take part in the counts that are given `devices`. It compiles the kernels and
 * counts known boards first, which can take some seconds. If the kernels of only one scheme fail,
 * that is the failure of each count that needs them. Before its first colour split of a minute or
 * more, the device also times some variants of its kernels. It keeps the fastest for as long as
 * `devices` lasts. */
bt_status bt_devices_enlist(bt_devices *devices, size_t device, bt_error *error);

BT_END_API

#endif
