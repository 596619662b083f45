/* Enlists a device for counting. It is enlisted only once its kernels have compiled and have
 * passed the self-test. */
#include "base/fail.h"
#include "queens/gpu/devices.h"
#include "queens/gpu/join/self_test.h"

#include <assert.h>

bt_status bt_devices_enlist(bt_devices *devices, size_t device, bt_error *error)
{
    if (device >= devices->list.count)
        return bt_fail(error, BT_BAD_INPUT, "there is no device %zu", device);
    const bt_device *found = &devices->list.devices[device];
    if (found->info.unusable)
        return bt_fail(error, BT_BAD_INPUT, "device %zu (%s) cannot be used: %s", device,
                       found->name, found->info.unusable);
    for (size_t i = 0; i < devices->enlisted_count; i++)
        if (devices->enlisted[i].device == found)
            return BT_OK;
    assert(devices->enlisted_count < devices->list.count);
    bt_join_program *program = &devices->enlisted[devices->enlisted_count];
    BT_TRY(bt_join_program_build(program, found, error));
    bt_status status = bt_join_program_self_test(program, error);
    if (status == BT_OK)
        devices->enlisted_count++;
    else
        bt_program_free(program->program);
    return status;
}
