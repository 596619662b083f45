/* The device interface in a build without OpenCL. It finds no device, so it never has a program
 * or a queue. */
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

bt_status bt_program_new(const bt_device *device, const bt_program_spec *spec, bt_program **program,
                         bool *too_large, bt_error *error)
{
    (void)device, (void)spec, (void)program;
    *too_large = false;
    return refuse(error);
}

void bt_program_free(bt_program *program)
{
    (void)program;
}

size_t bt_program_most_items(const bt_program *program)
{
    (void)program;
    return 0;
}

bt_status bt_queue_new(const bt_program *program, bt_queue **queue, bt_error *error)
{
    (void)program, (void)queue;
    return refuse(error);
}

void bt_queue_free(bt_queue *queue)
{
    (void)queue;
}

bt_status bt_queue_reserve(bt_queue *queue, int buffer, size_t bytes, size_t limit, bt_error *error)
{
    (void)queue, (void)buffer, (void)bytes, (void)limit;
    return refuse(error);
}

bt_status bt_queue_clear(bt_queue *queue, int buffer, size_t bytes, bt_error *error)
{
    (void)queue, (void)buffer, (void)bytes;
    return refuse(error);
}

bt_status bt_queue_write(bt_queue *queue, int buffer, const void *from, size_t bytes,
                         bt_error *error)
{
    (void)queue, (void)buffer, (void)from, (void)bytes;
    return refuse(error);
}

bt_status bt_queue_read(bt_queue *queue, int buffer, void *into, size_t bytes, bt_error *error)
{
    (void)queue, (void)buffer, (void)into, (void)bytes;
    return refuse(error);
}

bt_status bt_queue_launch(bt_queue *queue, bt_launch launch, size_t groups, bt_error *error)
{
    (void)queue, (void)launch, (void)groups;
    return refuse(error);
}

bt_status bt_queue_wait(bt_queue *queue, bt_error *error)
{
    (void)queue;
    return refuse(error);
}
