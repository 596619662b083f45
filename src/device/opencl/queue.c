/* An OpenCL command queue with its buffers. It keeps an event for every command, since a command
 * can fail long after it was accepted, and a queue need not say so. Kernels hold their
 * arguments, so each queue has its own. */
#include "device/opencl/driver.h"

#include "base/array.h"

#include <assert.h>
#include <stdlib.h>

enum { PENDING_MAX = 16, LEAST_BYTES = 4096 };

struct bt_queue {
    const bt_program *program;
    const bt_device *device;
    cl_command_queue queue;
    cl_kernel kernels[BT_PROGRAM_KERNELS_MAX];
    cl_mem buffers[BT_QUEUE_BUFFERS];
    size_t sizes[BT_QUEUE_BUFFERS];
    cl_event pending[PENDING_MAX];
    const char *pending_calls[PENDING_MAX];
    cl_uint pending_count;
};

static bt_status open_queue(bt_queue *self, bt_error *error)
{
    const bt_program *program = self->program;
    const bt_driver *driver = self->device->driver;
    cl_int code;
    self->queue = driver->clCreateCommandQueue(program->context, self->device->id, 0, &code);
    BT_TRY(bt_driver_check(self->device, "clCreateCommandQueue", code, error));
    for (int i = 0; program->spec.kernels[i].name; i++) {
        self->kernels[i] =
            driver->clCreateKernel(program->code, program->spec.kernels[i].name, &code);
        BT_TRY(bt_driver_check(self->device, "clCreateKernel", code, error));
    }
    for (int buffer = 0; buffer < program->spec.buffers; buffer++)
        BT_TRY(bt_queue_reserve(self, buffer, LEAST_BYTES, LEAST_BYTES, error));
    return BT_OK;
}

bt_status bt_queue_new(const bt_program *program, bt_queue **queue, bt_error *error)
{
    bt_queue *self = malloc(sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    *self = (bt_queue){.program = program, .device = program->device};
    bt_status status = open_queue(self, error);
    if (status == BT_OK)
        *queue = self;
    else
        bt_queue_free(self);
    return status;
}

/* A call that fails here can change no result, and leaves nothing else to do. */
void bt_queue_free(bt_queue *queue)
{
    if (!queue)
        return;
    const bt_driver *driver = queue->device->driver;
    if (queue->queue)
        driver->clFinish(queue->queue);
    for (cl_uint i = 0; i < queue->pending_count; i++)
        driver->clReleaseEvent(queue->pending[i]);
    for (int i = 0; queue->kernels[i]; i++)
        driver->clReleaseKernel(queue->kernels[i]);
    for (int buffer = 0; buffer < BT_QUEUE_BUFFERS; buffer++)
        if (queue->buffers[buffer])
            driver->clReleaseMemObject(queue->buffers[buffer]);
    if (queue->queue)
        driver->clReleaseCommandQueue(queue->queue);
    free(queue);
}

bt_status bt_queue_wait(bt_queue *queue, bt_error *error)
{
    const bt_device *device = queue->device;
    if (!queue->pending_count)
        return BT_OK;
    cl_int waited = device->driver->clWaitForEvents(queue->pending_count, queue->pending);
    for (cl_uint i = 0; i < queue->pending_count; i++) {
        cl_int state;
        BT_TRY(BT_DRIVE(device, error, clGetEventInfo, queue->pending[i],
                        CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
        BT_TRY(bt_driver_check(device, queue->pending_calls[i], state < 0 ? state : 0, error));
    }
    BT_TRY(bt_driver_check(device, "clWaitForEvents", waited, error));
    while (queue->pending_count)
        BT_TRY(BT_DRIVE(device, error, clReleaseEvent, queue->pending[--queue->pending_count]));
    return BT_OK;
}

/* Leaves room for another event. */
static bt_status note_command(bt_queue *self, const char *call, cl_int code, bt_error *error)
{
    assert(self->pending_count < PENDING_MAX);
    BT_TRY(bt_driver_check(self->device, call, code, error));
    self->pending_calls[self->pending_count++] = call;
    return self->pending_count == PENDING_MAX ? bt_queue_wait(self, error) : BT_OK;
}

#define ENQUEUE(queue, error, call, ...)                                                           \
    note_command(queue, #call,                                                                     \
                 (queue)->device->driver->call((queue)->queue, __VA_ARGS__, 0, NULL,               \
                                               &(queue)->pending[(queue)->pending_count]),         \
                 error)

bt_status bt_queue_clear(bt_queue *queue, int buffer, size_t bytes, bt_error *error)
{
    assert(bytes > 0 && bytes % 4 == 0 && bytes <= queue->sizes[buffer]);
    static const cl_uint ZERO = 0;
    return ENQUEUE(queue, error, clEnqueueFillBuffer, queue->buffers[buffer], &ZERO, sizeof ZERO, 0,
                   bytes);
}

bt_status bt_queue_write(bt_queue *queue, int buffer, const void *from, size_t bytes,
                         bt_error *error)
{
    assert(bytes > 0 && bytes % 4 == 0 && bytes <= queue->sizes[buffer]);
    return ENQUEUE(queue, error, clEnqueueWriteBuffer, queue->buffers[buffer], CL_FALSE, 0, bytes,
                   from);
}

bt_status bt_queue_read(bt_queue *queue, int buffer, void *into, size_t bytes, bt_error *error)
{
    assert(bytes > 0 && bytes % 4 == 0 && bytes <= queue->sizes[buffer]);
    return ENQUEUE(queue, error, clEnqueueReadBuffer, queue->buffers[buffer], CL_FALSE, 0, bytes,
                   into);
}

/* Drivers find the memory only at its first use, so a new buffer is cleared at once. */
bt_status bt_queue_reserve(bt_queue *queue, int buffer, size_t bytes, size_t limit, bt_error *error)
{
    assert(buffer >= 0 && buffer < queue->program->spec.buffers && bytes <= limit);
    const bt_device *device = queue->device;
    if (bytes <= queue->sizes[buffer])
        return BT_OK;
    BT_TRY(bt_queue_wait(queue, error));
    cl_mem old = queue->buffers[buffer];
    queue->buffers[buffer] = NULL;
    queue->sizes[buffer] = 0;
    if (old)
        BT_TRY(BT_DRIVE(device, error, clReleaseMemObject, old));
    size_t size = bt_max(bytes, bt_min(bytes + bytes / 2, limit) / 4 * 4);
    cl_int code;
    queue->buffers[buffer] = device->driver->clCreateBuffer(queue->program->context,
                                                            CL_MEM_READ_WRITE, size, NULL, &code);
    BT_TRY(bt_driver_check(device, "clCreateBuffer", code, error));
    queue->sizes[buffer] = size;
    for (int i = 0; queue->kernels[i]; i++)
        BT_TRY(BT_DRIVE(device, error, clSetKernelArg, queue->kernels[i], (cl_uint)buffer,
                        sizeof(cl_mem), &queue->buffers[buffer]));
    return bt_queue_clear(queue, buffer, size, error);
}

static bt_status enqueue_kernel(bt_queue *queue, bt_launch launch, size_t groups, bt_error *error)
{
    const bt_program_spec *spec = &queue->program->spec;
    cl_kernel kernel = queue->kernels[launch.kernel];
    size_t group = launch.items ? launch.items : spec->kernels[launch.kernel].group,
           items = groups * group;
    cl_uint place = (cl_uint)spec->buffers;
    assert(groups > 0 && kernel && launch.items <= queue->program->most_items);
    for (size_t i = 0; i < BT_LENGTH(launch.numbers); i++)
        BT_TRY(BT_DRIVE(queue->device, error, clSetKernelArg, kernel, place++,
                        sizeof *launch.numbers, &launch.numbers[i]));
    if (launch.local_bytes)
        BT_TRY(BT_DRIVE(queue->device, error, clSetKernelArg, kernel, place, launch.local_bytes,
                        NULL));
    return ENQUEUE(queue, error, clEnqueueNDRangeKernel, kernel, 1, NULL, &items, &group);
}

bt_status bt_queue_launch(bt_queue *queue, bt_launch launch, size_t groups, bt_error *error)
{
    if (!queue->device->one_launch)
        return enqueue_kernel(queue, launch, groups, error);
    pthread_mutex_lock(&queue->device->driver->launching);
    bt_status status = enqueue_kernel(queue, launch, groups, error);
    if (status == BT_OK)
        status = bt_queue_wait(queue, error);
    pthread_mutex_unlock(&queue->device->driver->launching);
    return status;
}
