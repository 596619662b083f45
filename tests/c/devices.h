/* Runs a suite on every usable OpenCL device. With the argument "light", it runs only the few tests
 * that an interpreter such as Oclgrind has time for. */
#ifndef TESTS_DEVICES_H
#define TESTS_DEVICES_H

#include "harness.h"

#include "queens/gpu/devices.h"

enum { SKIPPED = 77, MEMORY = 256 << 20 };

static size_t device_number;
static bt_devices *devices;

static inline int run_on_every_device(int argc, char **argv, int (*run_on_device)(bool light))
{
    int failures = 0, tested = 0;
    const bt_device_info *info;
    if (bt_devices_find(&devices, NULL) != BT_OK)
        return 1;
    for (; (info = bt_devices_info(devices, device_number)); device_number++)
        if (!info->unusable) {
            print_message("%s\n", info->name);
            failures += run_on_device(argc > 1 && strcmp(argv[1], "light") == 0);
            tested++;
        }
    bt_devices_free(devices);
    return tested ? failures > 0 : SKIPPED;
}

#endif
