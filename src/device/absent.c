/* A build without OpenCL. It finds no device, so it never has a program or a lane. */
#include "device/device.h"

static bt_status refuse(bt_error *error)
{
    return bt_fail(error, BT_SYSTEM_ERROR,
                   "this build has no OpenCL; install the OpenCL headers, and build it again");
}

bt_status bt_device_list_fill(bt_device_list *list, bt_error *error)
{
    (void)error;
    refuse(&list->trouble);
    return BT_OK;
}

bt_status bt_program_new(const bt_device *device, const bt_recipe *recipe, bt_program **program,
                         bt_error *error)
{
    (void)device, (void)recipe, (void)program;
    return refuse(error);
}

void bt_program_free(bt_program *program)
{
    (void)program;
}

bt_status bt_lane_new(const bt_program *program, bt_lane **lane, bt_error *error)
{
    (void)program, (void)lane;
    return refuse(error);
}

void bt_lane_free(bt_lane *lane)
{
    (void)lane;
}

bt_status bt_lane_reserve(bt_lane *lane, int buffer, size_t bytes, size_t limit, bt_error *error)
{
    (void)lane, (void)buffer, (void)bytes, (void)limit;
    return refuse(error);
}

bt_status bt_lane_clear(bt_lane *lane, int buffer, size_t bytes, bt_error *error)
{
    (void)lane, (void)buffer, (void)bytes;
    return refuse(error);
}

bt_status bt_lane_write(bt_lane *lane, int buffer, const void *from, size_t bytes, bt_error *error)
{
    (void)lane, (void)buffer, (void)from, (void)bytes;
    return refuse(error);
}

bt_status bt_lane_read(bt_lane *lane, int buffer, void *into, size_t bytes, bt_error *error)
{
    (void)lane, (void)buffer, (void)into, (void)bytes;
    return refuse(error);
}

bt_status bt_lane_launch(bt_lane *lane, int kernel, size_t groups, const uint32_t numbers[2],
                         bt_error *error)
{
    (void)lane, (void)kernel, (void)groups, (void)numbers;
    return refuse(error);
}

bt_status bt_lane_wait(bt_lane *lane, bt_error *error)
{
    (void)lane;
    return refuse(error);
}
