/* Enlists a device for a caller that remembers how it was tuned. */
#ifndef BT_QUEENS_GPU_ENLIST_H
#define BT_QUEENS_GPU_ENLIST_H

#include "queens/gpu/devices.h"

/* As bt_devices_enlist. With a `variant`, the device takes that and does not tune itself. Both that
 * and the listener are optional. */
bt_status bt_devices_enlist_as(bt_devices *devices, size_t device, const bt_variant *variant,
                               bt_gpu_listener *listener, bt_error *error);

#endif
