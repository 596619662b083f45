/* The verb `info`: what this build would do on this machine. With --tune, it tunes devices instead.
 */
#include "cli/verbs/info.h"

#include "base/fail.h"
#include "cli/subjects/devices.h"
#include "queens/gpu/colours/tuning.h"
#include "queens/gpu/devices.h"

#include <inttypes.h>
#include <string.h>

static json_t *kernels_json(void)
{
    json_t *kernels = json_array();
    const char *name;
    for (size_t i = 0; (name = bt_queens_kernel_name(i)); i++)
        if (json_array_append_new(kernels, json_pack("{s:s, s:b}", "name", name, "usable",
                                                     bt_queens_kernel_usable(name)))) {
            json_decref(kernels);
            return NULL;
        }
    return kernels;
}

static json_t *devices_json(const bt_devices *devices)
{
    json_t *list = json_array();
    const bt_device_info *each;
    for (size_t i = 0; (each = bt_devices_info(devices, i)); i++)
        if (json_array_append_new(list,
                                  json_pack("{s:i, s:s, s:s, s:s, s:I, s:I, s:b, s:s*}", "number",
                                            (int)i, "name", each->name, "platform", each->platform,
                                            "kind", each->kind, "memory", (json_int_t)each->memory,
                                            "compute_units", (json_int_t)each->compute_units,
                                            "usable", !each->unusable, "reason", each->unusable))) {
            json_decref(list);
            return NULL;
        }
    return list;
}

static void write_json(command_context *self, const bt_devices *devices)
{
    output_json(&self->out,
                json_pack("{s:s, s:i, s:I, s:s, s:o, s:o, s:s*}", "version", bt_version(),
                          "threads", (int)bt_run_threads(self->run), "memory",
                          (json_int_t)bt_run_memory(self->run), "kernel", bt_queens_kernel_chosen(),
                          "kernels", kernels_json(), "devices", devices_json(devices),
                          "devices_trouble", bt_devices_trouble(devices)));
}

static void write_devices(output *out, const bt_devices *devices)
{
    const bt_device_info *each;
    output_print(out, "devices:%s\n", bt_devices_number(devices) ? "" : " none");
    for (size_t i = 0; (each = bt_devices_info(devices, i)); i++)
        output_print(out, "  %-2zu %-6s %s, %" PRIu64 "M, %u compute units (%s)%s%s\n", i,
                     each->kind, each->name, each->memory >> 20, each->compute_units,
                     each->platform, each->unusable ? "; unusable: " : "",
                     each->unusable ? each->unusable : "");
    if (bt_devices_trouble(devices))
        output_print(out, "  %s\n", bt_devices_trouble(devices));
}

static void write_text(command_context *self, const bt_devices *devices)
{
    output *out = &self->out;
    const char *name, *chosen = bt_queens_kernel_chosen();
    output_print(out, "version: %s\nthreads: %u\nmemory:  %zuM\nkernel:  %s\nkernels:\n",
                 bt_version(), bt_run_threads(self->run), bt_run_memory(self->run) >> 20, chosen);
    for (size_t i = 0; (name = bt_queens_kernel_name(i)); i++)
        output_print(out, "  %-9s %s\n", name,
                     strcmp(name, chosen) == 0       ? "chosen"
                     : bt_queens_kernel_usable(name) ? "usable"
                                                     : "not on this machine");
    write_devices(out, devices);
}

/* --- Tuning --- */

/* After a failure, none is chosen. */
static void write_times(output *out, const bt_device *device, const bt_variant_times *times,
                        bool ended)
{
    if (out->format != OUTPUT_JSON && times->count)
        output_print(out, "device %zu (%s):\n", device->number, device->name);
    for (size_t i = 0; i < times->count; i++) {
        bt_variant_name name = bt_variant_name_of(times->each[i].variant);
        double seconds = times->each[i].seconds;
        bool chosen = ended && i == times->fastest;
        if (*times->each[i].left_out.message)
            output_remark("%s is left out: %s", name.text, times->each[i].left_out.message);
        else if (out->format != OUTPUT_JSON)
            output_print(out, "  %-20s %.4f s%s\n", name.text, seconds, chosen ? ", chosen" : "");
        else
            output_json(out, json_pack("{s:i, s:s, s:f, s:b}", "device", (int)device->number,
                                       "variant", name.text, "seconds", seconds, "chosen", chosen));
    }
}

static bt_status tune(command_context *self, bt_error *error)
{
    bt_devices *devices = NULL;
    bt_settings settings = bt_run_settings(self->run);
    bt_status status = devices_open(self->options, true, self->run, &devices, error);
    for (size_t i = 0; status == BT_OK && i < devices->enlisted.count; i++) {
        bt_gpu *gpu = &devices->enlisted.each[i];
        bt_variant_times times;
        status = bt_gpu_tune(gpu, &settings, &times, error);
        write_times(&self->out, gpu->device, &times, status == BT_OK);
    }
    bt_devices_free(devices);
    return status == BT_OK ? bt_run_poll(self->run, error) : status;
}

bt_status info(command_context *self, bt_error *error)
{
    if (self->options->given & WITH(TUNE))
        return tune(self, error);
    if (self->options->given & DEVICE_OPTIONS)
        return bt_fail(error, BT_BAD_INPUT,
                       "info lists every device; --gpu and --device choose those to --tune");
    bt_devices *devices;
    BT_TRY(bt_devices_find(&devices, error));
    (self->out.format == OUTPUT_JSON ? write_json : write_text)(self, devices);
    bt_devices_free(devices);
    return BT_OK;
}
