/* Counts a scheme's workers and names its engines, where it has devices. */
#include "queens/schemes/on_devices.h"

#include "base/fail.h"

#include <stdio.h>

bt_settings bt_queens_counter_settings(const bt_queens_counter *counter,
                                       const bt_settings *settings)
{
    bt_settings scaled = *settings;
    scaled.threads = bt_gpus_workers(counter->gpus) +
                     (bt_queens_counter_has_threads(counter) ? bt_settings_threads(settings) : 0);
    return scaled;
}

/* Fewer threads only take longer, but a device that was asked for must not be left idle. */
bt_status bt_queens_counter_check_memory(const bt_queens_counter *counter, const bt_job *job,
                                         const bt_settings *settings, bt_error *error)
{
    size_t needed = job->least_memory * bt_settings_threads(settings);
    return counter->gpus.count && needed > bt_settings_memory(settings)
               ? bt_fail_budget(error, needed)
               : BT_OK;
}

void bt_queens_counter_list_devices(bt_queens_counter *counter, bt_units *units)
{
    if (!counter->gpus.count)
        return;
    bool with_cpus = counter->options.with_cpus;
    for (size_t i = 0; i < 2; i++)
        snprintf(counter->device_engines[i], sizeof counter->device_engines[i],
                 with_cpus ? "opencl+%s" : "opencl", units->engines[i]);
    for (size_t i = 0; i < BT_ENGINES_MAX; i++)
        units->engines[i] = i < 2 ? counter->device_engines[i] : NULL;
    units->own_workers = bt_gpus_workers(counter->gpus);
    units->without_threads = !with_cpus;
}
