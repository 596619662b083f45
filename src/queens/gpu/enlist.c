/* Enlists a device for counting. It takes no part in a scheme until the kernels of that have
 * compiled and have passed their self-test. */
#include "queens/gpu/enlist.h"

#include "base/fail.h"
#include "queens/gpu/colours/known.h"
#include "queens/gpu/join/self_test.h"

#include <assert.h>

enum { USUAL_ITEMS = 128 };

/* Some drivers name an extension that they have only in part. Even after a success, `error` says
 * why a likelier team was left out. */
static bt_status compile_likeliest(bt_gpu *gpu, bt_error *error)
{
    bt_variant variant = {.tally = BT_TALLY_LOOP, .items = USUAL_ITEMS};
    for (; variant.team < BT_TEAM_ITEM; variant.team++)
        if (bt_team_suits(variant.team, gpu->device) &&
            bt_colour_programs_get(&gpu->programs, variant, &gpu->colours, error) == BT_OK)
            return BT_OK;
    return bt_colour_programs_get(&gpu->programs, variant, &gpu->colours, error);
}

static bt_status open_colours(bt_gpu *gpu, const bt_variant *variant, bt_error *error)
{
    gpu->programs = (bt_colour_programs){.device = gpu->device, .beside = gpu->join.program};
    BT_TRY(variant ? bt_colour_programs_get(&gpu->programs, *variant, &gpu->colours, error)
                   : compile_likeliest(gpu, error));
    return bt_colour_program_self_test(gpu->colours, error);
}

static bt_status open_join(bt_gpu *gpu, bt_error *error)
{
    BT_TRY(bt_join_program_build(&gpu->join, gpu->device, error));
    return bt_join_program_self_test(&gpu->join, error);
}

/* A driver may get one method wrong and the other right, so one is enough. */
static bt_status open_gpu(bt_gpu *gpu, const bt_variant *variant, bt_error *error)
{
    struct bt_gpu_readiness *join = &gpu->readiness[BT_GPU_JOIN],
                            *colours = &gpu->readiness[BT_GPU_COLOURS];
    if (gpu->device->local_memory < BT_GPU_LEAST_LOCAL_MEMORY)
        return bt_device_fail(gpu->device, BT_SYSTEM_ERROR,
                              "has too little local memory: the kernels need 18K", error);
    join->status = open_join(gpu, &join->trouble);
    colours->status = open_colours(gpu, variant, &colours->trouble);
    return colours->status == BT_OK ? BT_OK : bt_gpu_check(gpu, BT_GPU_JOIN, error);
}

bt_status bt_devices_enlist_as(bt_devices *devices, size_t device, const bt_variant *variant,
                               bt_gpu_listener *listener, bt_error *error)
{
    if (device >= devices->list.count)
        return bt_fail(error, BT_BAD_INPUT, "there is no device %zu", device);
    const bt_device *found = &devices->list.devices[device];
    if (found->info.unusable)
        return bt_fail(error, BT_BAD_INPUT, "device %zu (%s) cannot be used: %s", device,
                       found->name, found->info.unusable);
    if (variant && !bt_team_suits(variant->team, found))
        return bt_fail(error, BT_BAD_INPUT,
                       "device %zu (%s) lacks the sub-groups for the variant %s", device,
                       found->name, bt_variant_name_of(*variant).text);
    bt_gpus *enlisted = &devices->enlisted;
    for (size_t i = 0; i < enlisted->count; i++)
        if (enlisted->each[i].device == found)
            return BT_OK;
    assert(enlisted->count < devices->list.count);
    bt_gpu *gpu = &enlisted->each[enlisted->count];
    *gpu = (bt_gpu){.device = found,
                    .listener = listener,
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .tuned = variant != NULL};
    bt_status status = open_gpu(gpu, variant, error);
    if (status == BT_OK)
        enlisted->count++;
    else
        bt_gpu_close(gpu);
    return status;
}

bt_status bt_devices_enlist(bt_devices *devices, size_t device, bt_error *error)
{
    return bt_devices_enlist_as(devices, device, NULL, NULL, error);
}
