/* The options --gpu and --device. */
#ifndef BT_CLI_DEVICES_H
#define BT_CLI_DEVICES_H

#include "cli/request.h"

/* Finds the devices, and enlists those asked for if they are `needed`. A failure may still leave
 * them to free. */
bt_status devices_open(const request *asked, bool needed, const bt_run *run, bt_devices **devices,
                       bt_error *error);

#endif
