/* The calls of OpenCL 1.2 that the library uses. They are loaded at run time, so that it also
 * runs where OpenCL is not installed. */
#ifndef BT_DEVICE_OPENCL_DRIVER_H
#define BT_DEVICE_OPENCL_DRIVER_H

#include "device/device.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <pthread.h>

/* clang-format off */
#define BT_DRIVER_CALLS(EACH) \
    EACH(clGetPlatformIDs) EACH(clGetPlatformInfo) EACH(clGetDeviceIDs) EACH(clGetDeviceInfo) \
    EACH(clCreateContext) EACH(clReleaseContext) \
    EACH(clCreateProgramWithSource) EACH(clBuildProgram) EACH(clGetProgramBuildInfo) \
    EACH(clReleaseProgram) \
    EACH(clCreateKernel) EACH(clGetKernelWorkGroupInfo) EACH(clSetKernelArg) EACH(clReleaseKernel) \
    EACH(clCreateCommandQueue) EACH(clFinish) EACH(clReleaseCommandQueue) \
    EACH(clCreateBuffer) EACH(clReleaseMemObject) \
    EACH(clEnqueueFillBuffer) EACH(clEnqueueWriteBuffer) EACH(clEnqueueReadBuffer) \
    EACH(clEnqueueNDRangeKernel) EACH(clWaitForEvents) EACH(clGetEventInfo) EACH(clReleaseEvent)
/* clang-format on */

struct bt_driver {
    pthread_mutex_t launching; /* for devices that take one launch at a time */
#define BT_DRIVER_FIELD(call) __typeof__(call) *(call);
    BT_DRIVER_CALLS(BT_DRIVER_FIELD)
};

struct bt_program {
    const bt_device *device;
    bt_program_spec spec;
    cl_context context;
    cl_program code;
    size_t most_items;
};

/* The library stays loaded for good, since drivers leave threads running. */
bt_status bt_driver_load(bt_driver *driver, bt_error *error);

/* The name of an error code, or its number. */
typedef struct bt_code_name {
    char text[48];
} bt_code_name;
bt_code_name bt_driver_name(cl_int code);

/* Turns the code from a call into a status. */
bt_status bt_driver_check(const bt_device *device, const char *call, cl_int code, bt_error *error);

/* Makes and checks a call that returns a code. */
#define BT_DRIVE(device, error, call, ...)                                                         \
    bt_driver_check(device, #call, (device)->driver->call(__VA_ARGS__), error)

#endif
