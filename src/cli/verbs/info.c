/* The verb `info`: what this build would do on this machine. */
#include "cli/verbs/info.h"

#include "base/fail.h"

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

bt_status info(command_context *self, bt_error *error)
{
    bt_devices *devices;
    BT_TRY(bt_devices_find(&devices, error));
    (self->out.format == OUTPUT_JSON ? write_json : write_text)(self, devices);
    bt_devices_free(devices);
    return BT_OK;
}
