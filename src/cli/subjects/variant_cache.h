/* Remembers, from one run to the next, the variant of the kernels that a device has tuned itself
 * to. It only saves time, so a cache that fails is no error. */
#ifndef BT_CLI_SUBJECTS_VARIANT_CACHE_H
#define BT_CLI_SUBJECTS_VARIANT_CACHE_H

#include "queens/gpu/colours/variant.h"

/* Both return whether they could. */
bool variant_cache_get(const bt_device *device, bt_variant *variant);
bool variant_cache_put(const bt_device *device, bt_variant variant);

#endif
