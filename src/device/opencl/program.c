/* Compiles a program for one device, and checks that its kernels fit there. */
#include "device/opencl/driver.h"

#include "base/array.h"
#include "base/fail.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

static bt_status fail_to_compile(const bt_program *self, bt_error *error)
{
    const bt_device *device = self->device;
    size_t size = 0;
    char what[800], *log = NULL;
    if (device->driver->clGetProgramBuildInfo(self->code, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL,
                                              &size) == CL_SUCCESS)
        log = calloc(size + 1, 1);
    bool logged =
        log && device->driver->clGetProgramBuildInfo(self->code, device->id, CL_PROGRAM_BUILD_LOG,
                                                     size, log, NULL) == CL_SUCCESS;
    snprintf(what, sizeof what, "cannot compile the kernels: %s",
             logged && *log ? log : "its driver does not say why");
    free(log);
    return bt_device_fail(device, BT_SYSTEM_ERROR, what, error);
}

static bt_status compile(bt_program *self, bt_error *error)
{
    const bt_device *device = self->device;
    cl_device_id id = device->id;
    cl_context_properties platform[] = {CL_CONTEXT_PLATFORM,
                                        (cl_context_properties)device->platform_id, 0};
    cl_int code = CL_SUCCESS;
    assert(!self->spec.beside || self->spec.beside->device->id == id);
    self->context = self->spec.beside
                        ? self->spec.beside->context
                        : device->driver->clCreateContext(platform, 1, &id, NULL, NULL, &code);
    BT_TRY(bt_driver_check(device, "clCreateContext", code, error));
    self->code = device->driver->clCreateProgramWithSource(self->context, 1, &self->spec.source,
                                                           NULL, &code);
    BT_TRY(bt_driver_check(device, "clCreateProgramWithSource", code, error));
    code = device->driver->clBuildProgram(self->code, 1, &id, self->spec.options, NULL, NULL);
    return code == CL_BUILD_PROGRAM_FAILURE
               ? fail_to_compile(self, error)
               : bt_driver_check(device, "clBuildProgram", code, error);
}

static bt_status check_fit(bt_program *self, cl_kernel kernel, size_t group, bool *fits,
                           bt_error *error)
{
    const bt_device *device = self->device;
    size_t most;
    cl_ulong local_memory;
    BT_TRY(BT_DRIVE(device, error, clGetKernelWorkGroupInfo, kernel, device->id,
                    CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, NULL));
    BT_TRY(BT_DRIVE(device, error, clGetKernelWorkGroupInfo, kernel, device->id,
                    CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_memory, &local_memory, NULL));
    self->most_items = bt_min(self->most_items, most);
    *fits = group <= most && local_memory <= device->local_memory;
    return BT_OK;
}

static bt_status check_kernels(bt_program *self, bool *too_large, bt_error *error)
{
    const bt_device *device = self->device;
    for (int i = 0; self->spec.kernels[i].name; i++) {
        cl_int code;
        cl_kernel kernel =
            device->driver->clCreateKernel(self->code, self->spec.kernels[i].name, &code);
        BT_TRY(bt_driver_check(device, "clCreateKernel", code, error));
        bool fits = false;
        bt_status status = check_fit(self, kernel, self->spec.kernels[i].group, &fits, error);
        BT_TRY(BT_DRIVE(device, error, clReleaseKernel, kernel));
        BT_TRY(status);
        *too_large = !fits;
        if (!fits)
            return bt_device_fail(device, BT_SYSTEM_ERROR,
                                  "has no room for the kernels' work-groups", error);
    }
    return BT_OK;
}

bt_status bt_program_new(const bt_device *device, const bt_program_spec *spec, bt_program **program,
                         bool *too_large, bt_error *error)
{
    assert(!spec->kernels[BT_PROGRAM_KERNELS_MAX - 1].name && spec->buffers <= BT_QUEUE_BUFFERS);
    *too_large = false;
    bt_program *self = malloc(sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    *self = (bt_program){.device = device, .spec = *spec, .most_items = device->group};
    bt_status status = compile(self, error);
    if (status == BT_OK)
        status = check_kernels(self, too_large, error);
    if (status == BT_OK)
        *program = self;
    else
        bt_program_free(self);
    return status;
}

/* A release that fails here can change no result, and leaves nothing else to do. */
void bt_program_free(bt_program *program)
{
    if (program && program->code)
        program->device->driver->clReleaseProgram(program->code);
    if (program && program->context && !program->spec.beside)
        program->device->driver->clReleaseContext(program->context);
    free(program);
}

size_t bt_program_most_items(const bt_program *program)
{
    return program->most_items;
}
