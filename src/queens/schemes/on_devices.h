/* What every scheme does to count on devices: it has workers that feed them, in place of the run's
 * threads or beside those. Without devices, all of this changes nothing. */
#ifndef BT_QUEENS_SCHEMES_ON_DEVICES_H
#define BT_QUEENS_SCHEMES_ON_DEVICES_H

#include "queens/schemes/scheme.h"

static inline bool bt_queens_counter_has_threads(const bt_queens_counter *counter)
{
    return counter->options.with_cpus || !counter->gpus.count;
}

/* The settings, with a thread for each of a whole count's workers. */
bt_settings bt_queens_counter_settings(const bt_queens_counter *counter,
                                       const bt_settings *settings);

/* Fails unless all of those threads have memory for the job. */
bt_status bt_queens_counter_check_memory(const bt_queens_counter *counter, const bt_job *job,
                                         const bt_settings *settings, bt_error *error);

/* For units that have the CPUs' engines: leaves one that counts, and one that checks. */
void bt_queens_counter_list_devices(bt_queens_counter *counter, bt_units *units);

#endif
