/* Words the failure of a device. Builds with and without OpenCL share this. */
#include "device/device.h"

bt_status bt_device_fail(const bt_device *device, bt_status status, const char *what,
                         bt_error *error)
{
    return bt_fail(error, status, "device %zu (%s) %s", device->number, device->name, what);
}
