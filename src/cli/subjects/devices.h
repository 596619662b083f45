/* Opens the OpenCL devices that --gpu or --device asks for. */
#ifndef BT_CLI_SUBJECTS_DEVICES_H
#define BT_CLI_SUBJECTS_DEVICES_H

#include "cli/options.h"

/* Finds the devices, and enlists those asked for if they are `needed`. A failure may still leave
 * them to free. */
bt_status devices_open(const command_options *options, bool needed, const bt_run *run,
                       bt_devices **devices, bt_error *error);

#endif
