/* Finds the compute devices, and answers the public questions about them. */
#include "queens/gpu/devices.h"

#include "base/fail.h"

#include <stdlib.h>

bt_status bt_devices_find(bt_devices **devices, bt_error *error)
{
    *devices = NULL;
    bt_devices *self = calloc(1, sizeof *self);
    if (!self || !(self->enlisted.each = calloc(BT_DEVICES_MAX, sizeof(bt_gpu)))) {
        free(self);
        return bt_fail_memory(error);
    }
    bt_status status = bt_device_list_fill(&self->list, error);
    if (status == BT_OK)
        *devices = self;
    else
        bt_devices_free(self);
    return status;
}

void bt_gpu_close(bt_gpu *gpu)
{
    bt_colour_programs_close(&gpu->programs);
    bt_program_free(gpu->join.program);
    pthread_mutex_destroy(&gpu->lock);
}

void bt_devices_free(bt_devices *devices)
{
    if (!devices)
        return;
    for (size_t i = 0; i < devices->enlisted.count; i++)
        bt_gpu_close(&devices->enlisted.each[i]);
    free(devices->enlisted.each);
    free(devices->list.driver);
    free(devices);
}

size_t bt_devices_number(const bt_devices *devices)
{
    return devices->list.count;
}

const char *bt_devices_trouble(const bt_devices *devices)
{
    return *devices->list.trouble.message ? devices->list.trouble.message : NULL;
}

const bt_device_info *bt_devices_info(const bt_devices *devices, size_t device)
{
    return device < devices->list.count ? &devices->list.devices[device].info : NULL;
}
