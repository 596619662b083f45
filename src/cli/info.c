/* The verb `info`: what this build would do on this machine. */
#include "cli/verbs.h"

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

bt_status info(errand *self, bt_error *error)
{
    (void)error;
    output *out = &self->out;
    unsigned threads = bt_run_threads(self->run);
    size_t memory = bt_run_memory(self->run);
    const char *name, *chosen = bt_queens_kernel_chosen();
    if (out->format == OUTPUT_JSON) {
        output_json(out, json_pack("{s:s, s:i, s:I, s:s, s:o}", "version", bt_version(), "threads",
                                   (int)threads, "memory", (json_int_t)memory, "kernel", chosen,
                                   "kernels", kernels_json()));
        return BT_OK;
    }
    output_print(out, "version: %s\nthreads: %u\nmemory:  %zuM\nkernel:  %s\nkernels:\n",
                 bt_version(), threads, memory >> 20, chosen);
    for (size_t i = 0; (name = bt_queens_kernel_name(i)); i++)
        output_print(out, "  %-9s %s\n", name,
                     strcmp(name, chosen) == 0       ? "chosen"
                     : bt_queens_kernel_usable(name) ? "usable"
                                                     : "not on this machine");
    return BT_OK;
}
