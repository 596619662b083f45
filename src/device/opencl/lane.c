/* A queue that keeps an event for every command, since a command can fail long after it was
 * accepted, and a queue need not say so. Kernels hold their arguments, so each lane has its own. */
#include "device/opencl/driver.h"

#include "base/array.h"

#include <stdlib.h>

enum { PENDING_MAX = 16, LEAST_BYTES = 4096 };

struct bt_lane {
    const bt_program *program;
    const bt_device *device;
    cl_command_queue queue;
    cl_kernel kernels[BT_PROGRAM_KERNELS_MAX];
    cl_mem buffers[BT_LANE_BUFFERS];
    size_t sizes[BT_LANE_BUFFERS];
    cl_event pending[PENDING_MAX];
    const char *pending_calls[PENDING_MAX];
    cl_uint pending_count;
};

static bt_status open_lane(bt_lane *self, bt_error *error)
{
    const bt_program *program = self->program;
    const bt_driver *driver = self->device->driver;
    cl_int code;
    self->queue = driver->clCreateCommandQueue(program->context, self->device->id, 0, &code);
    BT_TRY(bt_driver_check(self->device, "clCreateCommandQueue", code, error));
    for (int i = 0; program->recipe.kernels[i].name; i++) {
        self->kernels[i] =
            driver->clCreateKernel(program->code, program->recipe.kernels[i].name, &code);
        BT_TRY(bt_driver_check(self->device, "clCreateKernel", code, error));
    }
    for (int buffer = 0; buffer < BT_LANE_BUFFERS; buffer++)
        BT_TRY(bt_lane_reserve(self, buffer, LEAST_BYTES, LEAST_BYTES, error));
    return BT_OK;
}

bt_status bt_lane_new(const bt_program *program, bt_lane **lane, bt_error *error)
{
    bt_lane *self = malloc(sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    *self = (bt_lane){.program = program, .device = program->device};
    bt_status status = open_lane(self, error);
    if (status == BT_OK)
        *lane = self;
    else
        bt_lane_free(self);
    return status;
}

/* A call that fails here can change no result, and leaves nothing else to do. */
void bt_lane_free(bt_lane *lane)
{
    if (!lane)
        return;
    const bt_driver *driver = lane->device->driver;
    if (lane->queue)
        driver->clFinish(lane->queue);
    for (cl_uint i = 0; i < lane->pending_count; i++)
        driver->clReleaseEvent(lane->pending[i]);
    for (int i = 0; lane->kernels[i]; i++)
        driver->clReleaseKernel(lane->kernels[i]);
    for (int buffer = 0; buffer < BT_LANE_BUFFERS; buffer++)
        if (lane->buffers[buffer])
            driver->clReleaseMemObject(lane->buffers[buffer]);
    if (lane->queue)
        driver->clReleaseCommandQueue(lane->queue);
    free(lane);
}

bt_status bt_lane_wait(bt_lane *lane, bt_error *error)
{
    const bt_device *device = lane->device;
    if (!lane->pending_count)
        return BT_OK;
    cl_int waited = device->driver->clWaitForEvents(lane->pending_count, lane->pending);
    for (cl_uint i = 0; i < lane->pending_count; i++) {
        cl_int state;
        BT_TRY(BT_DRIVE(device, error, clGetEventInfo, lane->pending[i],
                        CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
        BT_TRY(bt_driver_check(device, lane->pending_calls[i], state < 0 ? state : 0, error));
    }
    BT_TRY(bt_driver_check(device, "clWaitForEvents", waited, error));
    while (lane->pending_count)
        BT_TRY(BT_DRIVE(device, error, clReleaseEvent, lane->pending[--lane->pending_count]));
    return BT_OK;
}

/* Leaves room for another event. */
static bt_status note_command(bt_lane *self, const char *call, cl_int code, bt_error *error)
{
    BT_TRY(bt_driver_check(self->device, call, code, error));
    self->pending_calls[self->pending_count++] = call;
    return self->pending_count == PENDING_MAX ? bt_lane_wait(self, error) : BT_OK;
}

#define ENQUEUE(lane, error, call, ...)                                                            \
    note_command(lane, #call,                                                                      \
                 (lane)->device->driver->call((lane)->queue, __VA_ARGS__, 0, NULL,                 \
                                              &(lane)->pending[(lane)->pending_count]),            \
                 error)

bt_status bt_lane_clear(bt_lane *lane, int buffer, size_t bytes, bt_error *error)
{
    static const cl_uint ZERO = 0;
    return ENQUEUE(lane, error, clEnqueueFillBuffer, lane->buffers[buffer], &ZERO, sizeof ZERO, 0,
                   bytes);
}

bt_status bt_lane_write(bt_lane *lane, int buffer, const void *from, size_t bytes, bt_error *error)
{
    return ENQUEUE(lane, error, clEnqueueWriteBuffer, lane->buffers[buffer], CL_FALSE, 0, bytes,
                   from);
}

bt_status bt_lane_read(bt_lane *lane, int buffer, void *into, size_t bytes, bt_error *error)
{
    return ENQUEUE(lane, error, clEnqueueReadBuffer, lane->buffers[buffer], CL_FALSE, 0, bytes,
                   into);
}

/* Drivers find the memory only at its first use, so a new buffer is cleared at once. */
bt_status bt_lane_reserve(bt_lane *lane, int buffer, size_t bytes, size_t limit, bt_error *error)
{
    const bt_device *device = lane->device;
    if (bytes <= lane->sizes[buffer])
        return BT_OK;
    BT_TRY(bt_lane_wait(lane, error));
    cl_mem old = lane->buffers[buffer];
    lane->buffers[buffer] = NULL;
    lane->sizes[buffer] = 0;
    if (old)
        BT_TRY(BT_DRIVE(device, error, clReleaseMemObject, old));
    size_t size = bt_max(bytes, bt_min(bytes + bytes / 2, limit) / 4 * 4);
    cl_int code;
    lane->buffers[buffer] = device->driver->clCreateBuffer(lane->program->context,
                                                           CL_MEM_READ_WRITE, size, NULL, &code);
    BT_TRY(bt_driver_check(device, "clCreateBuffer", code, error));
    lane->sizes[buffer] = size;
    for (int i = 0; lane->kernels[i]; i++)
        BT_TRY(BT_DRIVE(device, error, clSetKernelArg, lane->kernels[i], (cl_uint)buffer,
                        sizeof(cl_mem), &lane->buffers[buffer]));
    return bt_lane_clear(lane, buffer, size, error);
}

static bt_status launch(bt_lane *lane, int kernel, size_t groups, const uint32_t numbers[2],
                        bt_error *error)
{
    size_t group = lane->program->recipe.kernels[kernel].group, items = groups * group;
    for (cl_uint i = 0; i < 2; i++)
        BT_TRY(BT_DRIVE(lane->device, error, clSetKernelArg, lane->kernels[kernel],
                        BT_LANE_BUFFERS + i, sizeof numbers[i], &numbers[i]));
    return ENQUEUE(lane, error, clEnqueueNDRangeKernel, lane->kernels[kernel], 1, NULL, &items,
                   &group);
}

bt_status bt_lane_launch(bt_lane *lane, int kernel, size_t groups, const uint32_t numbers[2],
                         bt_error *error)
{
    if (!lane->device->one_launch)
        return launch(lane, kernel, groups, numbers, error);
    pthread_mutex_lock(&lane->device->driver->launching);
    bt_status status = launch(lane, kernel, groups, numbers, error);
    if (status == BT_OK)
        status = bt_lane_wait(lane, error);
    pthread_mutex_unlock(&lane->device->driver->launching);
    return status;
}
