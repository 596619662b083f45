/* Chooses and enlists the OpenCL devices of a count. Every device asked for must work, or the count
 * does not begin. */
#include "cli/subjects/devices.h"

#include "base/fail.h"
#include "base/text.h"
#include "cli/output.h"
#include "cli/signals.h"
#include "cli/subjects/variant_cache.h"
#include "queens/gpu/enlist.h"

#include <stdlib.h>
#include <string.h>

static bt_status check_options(const command_options *options, bt_error *error)
{
    if (options->given & WITH(GPU) && options->given & WITH(DEVICE))
        return bt_fail(error, BT_BAD_INPUT,
                       "--gpu takes every GPU and --device those named; give one of the two");
    if (options->given & WITH(KERNEL) && !(options->given & WITH(THREADS)))
        return bt_fail(error, BT_BAD_INPUT,
                       "--kernel is for CPUs, which count beside devices only with --threads");
    return BT_OK;
}

static bt_status choose_gpus(const bt_devices *devices, uint64_t *chosen, bt_error *error)
{
    const bt_device_info *each;
    for (size_t i = 0; (each = bt_devices_info(devices, i)); i++) {
        if (strcmp(each->kind, "gpu") != 0)
            continue;
        if (each->unusable)
            output_remark("device %zu (%s) is left out: %s", i, each->name, each->unusable);
        else
            *chosen |= UINT64_C(1) << i;
    }
    if (!*chosen)
        return bt_fail(error, BT_BAD_INPUT,
                       "there is no usable GPU; 'backtrack info' lists the devices, and --device "
                       "takes any of them");
    return BT_OK;
}

static bt_status choose(const command_options *options, const bt_devices *devices, uint64_t *chosen,
                        bt_error *error)
{
    const char *trouble = bt_devices_trouble(devices);
    if (!bt_devices_number(devices))
        return bt_fail(error, BT_BAD_INPUT, "there is no device: %s", trouble);
    if (trouble)
        output_remark("%s", trouble);
    *chosen = options->devices;
    if (!*chosen)
        return choose_gpus(devices, chosen, error);
    for (size_t i = bt_devices_number(devices); i < 64; i++)
        if (*chosen >> i & 1)
            return bt_fail(error, BT_BAD_INPUT,
                           "there is no device %zu; 'backtrack info' lists them", i);
    return BT_OK;
}

static void remember_variant(const bt_device *device, bt_variant chosen)
{
    bool kept = variant_cache_put(device, chosen);
    output_remark("device %zu (%s) has tuned itself, and takes the variant %s%s", device->number,
                  device->name, bt_variant_name_of(chosen).text,
                  kept ? "" : "; there is no cache folder in which to remember that");
}

static bt_status enlist(const command_options *options, bt_devices *devices, size_t device,
                        bt_error *error)
{
    const char *named = getenv("BACKTRACK_VARIANT");
    bt_variant variant;
    bool known = named && *named;
    if (known && !bt_variant_find(named, &variant))
        return bt_fail(error, BT_BAD_INPUT,
                       "BACKTRACK_VARIANT is '%s', which is no variant; give one such as "
                       "item-loop-128, or unset it",
                       bt_text_quote(named).text);
    if (!known && !(options->given & WITH(TUNE)))
        known = variant_cache_get(&devices->list.devices[device], &variant);
    activity before = signals_set_activity(ACTIVITY_CHECKED);
    bt_status status =
        bt_devices_enlist_as(devices, device, known ? &variant : NULL, remember_variant, error);
    signals_set_activity(before);
    BT_TRY(status);
    const bt_gpu *gpu = &devices->enlisted.each[devices->enlisted.count - 1];
    const struct bt_gpu_readiness *colours = &gpu->readiness[BT_GPU_COLOURS];
    if (colours->status == BT_OK && *colours->trouble.message && !(options->given & WITH(TUNE)))
        output_remark("the colour split takes the variant %s, since with a likelier one %s",
                      bt_variant_name_of(gpu->colours.variant).text, colours->trouble.message);
    return BT_OK;
}

bt_status devices_open(const command_options *options, bool needed, const bt_run *run,
                       bt_devices **devices, bt_error *error)
{
    uint64_t chosen = 0;
    BT_TRY(check_options(options, error));
    BT_TRY(bt_devices_find(devices, error));
    BT_TRY(choose(options, *devices, &chosen, error));
    for (size_t i = 0; i < bt_devices_number(*devices) && bt_run_poll(run, NULL) != BT_CANCELLED;
         i++)
        if (needed && chosen >> i & 1)
            BT_TRY(enlist(options, *devices, i, error));
    return BT_OK;
}
