/* An OpenCL library that passes calls on to the one that REAL_OPENCL names, and misbehaves as the
 * environment says:
 *
 *   FAIL_CALL, FAIL_AT, FAIL_CODE   that call gives that code, once it has been made so many times
 *   DROP_AT                         likewise, a launch does nothing and reports success
 *   SPOIL_AT, SPOIL_WITH            likewise, the next large buffer to be cleared gets that word
 *   PRELUDE                         text that is compiled before the kernels
 *   AS_GPU, AS_OLD                  devices say that they are GPUs, or of OpenCL 1.1
 *   EXTENSIONS                      devices say that they have these
 *   MOST_MEMORY, MOST_ALLOCATION, MOST_LOCAL, MOST_GROUP, MOST_KERNEL_GROUP
 *                                   limits, which are reported, and enforced by abort() */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long setting(const char *name, long usual)
{
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : usual;
}

static void *find_real(const char *name)
{
    void *library = dlopen(getenv("REAL_OPENCL"), RTLD_NOW | RTLD_LOCAL);
    if (!library)
        abort();
    return dlsym(library, name);
}

#define REAL(call) (__extension__(__typeof__(call) *) find_real(#call))

static cl_int fault(const char *call)
{
    static atomic_long made;
    const char *chosen = getenv("FAIL_CALL");
    bool fails = chosen && strcmp(chosen, call) == 0 && made++ == setting("FAIL_AT", 0);
    return fails ? (cl_int)setting("FAIL_CODE", CL_OUT_OF_RESOURCES) : CL_SUCCESS;
}

static void enforce(const char *limit, size_t value)
{
    if (value > (size_t)setting(limit, -1)) {
        fprintf(stderr, "%zu is past %s\n", value, limit);
        abort();
    }
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
#define PASS(call, ...) (code = fault(#call), code ? code : REAL(call)(__VA_ARGS__))
#define MAKE(call, ...) ((*code = fault(#call)) ? NULL : REAL(call)(__VA_ARGS__, code))

/* clang-format off */
#define PLAIN(call, parameters, ...) cl_int call parameters { cl_int code; return PASS(call, __VA_ARGS__); }
#define MAKER(type, call, parameters, ...) type call parameters { return MAKE(call, __VA_ARGS__); }
#define EVENTS cl_uint n, const cl_event *after, cl_event *event

PLAIN(clGetPlatformIDs, (cl_uint a, cl_platform_id *b, cl_uint *c), a, b, c)
PLAIN(clGetPlatformInfo, (cl_platform_id a, cl_platform_info b, size_t c, void *d, size_t *e), a, b, c, d, e)
PLAIN(clGetDeviceIDs, (cl_platform_id a, cl_device_type b, cl_uint c, cl_device_id *d, cl_uint *e), a, b, c, d, e)
PLAIN(clGetProgramBuildInfo, (cl_program a, cl_device_id b, cl_program_build_info c, size_t d, void *e, size_t *f), a, b, c, d, e, f)
PLAIN(clSetKernelArg, (cl_kernel a, cl_uint b, size_t c, const void *d), a, b, c, d)
PLAIN(clBuildProgram, (cl_program a, cl_uint b, const cl_device_id *c, const char *d, void (*e)(cl_program, void *), void *f), a, b, c, d, e, f)
PLAIN(clFinish, (cl_command_queue a), a)
PLAIN(clWaitForEvents, (cl_uint a, const cl_event *b), a, b)
PLAIN(clGetEventInfo, (cl_event a, cl_event_info b, size_t c, void *d, size_t *e), a, b, c, d, e)
PLAIN(clEnqueueWriteBuffer, (cl_command_queue a, cl_mem b, cl_bool c, size_t d, size_t e, const void *f, EVENTS), a, b, c, d, e, f, n, after, event)
PLAIN(clEnqueueReadBuffer, (cl_command_queue a, cl_mem b, cl_bool c, size_t d, size_t e, void *f, EVENTS), a, b, c, d, e, f, n, after, event)
PLAIN(clReleaseContext, (cl_context a), a)
PLAIN(clReleaseProgram, (cl_program a), a)
PLAIN(clReleaseKernel, (cl_kernel a), a)
PLAIN(clReleaseCommandQueue, (cl_command_queue a), a)
PLAIN(clReleaseEvent, (cl_event a), a)
MAKER(cl_context, clCreateContext, (const cl_context_properties *a, cl_uint b, const cl_device_id *c, void (*d)(const char *, const void *, size_t, void *), void *e, cl_int *code), a, b, c, d, e)
MAKER(cl_kernel, clCreateKernel, (cl_program a, const char *b, cl_int *code), a, b)
MAKER(cl_command_queue, clCreateCommandQueue, (cl_context a, cl_device_id b, cl_command_queue_properties c, cl_int *code), a, b, c)
/* clang-format on */

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t size, void *value,
                       size_t *used)
{
    cl_int code;
    code = PASS(clGetDeviceInfo, device, what, size, value, used);
    const char *limit = what == CL_DEVICE_GLOBAL_MEM_SIZE       ? "MOST_MEMORY"
                        : what == CL_DEVICE_MAX_MEM_ALLOC_SIZE  ? "MOST_ALLOCATION"
                        : what == CL_DEVICE_LOCAL_MEM_SIZE      ? "MOST_LOCAL"
                        : what == CL_DEVICE_MAX_WORK_GROUP_SIZE ? "MOST_GROUP"
                                                                : NULL;
    if (limit && getenv(limit))
        *(cl_ulong *)value = (cl_ulong)setting(limit, 0);
    if (what == CL_DEVICE_TYPE)
        *(cl_device_type *)value = getenv("AS_GPU") ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
    if (what == CL_DEVICE_VERSION && getenv("AS_OLD"))
        snprintf(value, size, "OpenCL 1.1");
    if (what == CL_DEVICE_EXTENSIONS && getenv("EXTENSIONS"))
        snprintf(value, size, "%s", getenv("EXTENSIONS"));
    return code;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info what, size_t size, void *value,
                                size_t *used)
{
    cl_int code;
    code = PASS(clGetKernelWorkGroupInfo, kernel, device, what, size, value, used);
    if (what == CL_KERNEL_WORK_GROUP_SIZE && getenv("MOST_KERNEL_GROUP"))
        *(size_t *)value = (size_t)setting("MOST_KERNEL_GROUP", 0);
    return code;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts,
                                     const size_t *lengths, cl_int *code)
{
    const char *both[] = {getenv("PRELUDE") ? getenv("PRELUDE") : "\n", texts[0]};
    (void)count, (void)lengths;
    return MAKE(clCreateProgramWithSource, context, 2, both, NULL);
}

static atomic_size_t allocated;

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *code)
{
    enforce("MOST_ALLOCATION", size);
    enforce("MOST_MEMORY", atomic_fetch_add(&allocated, size) + size);
    return MAKE(clCreateBuffer, context, flags, size, host);
}

cl_int clReleaseMemObject(cl_mem buffer)
{
    size_t size = 0;
    cl_int code;
    REAL(clGetMemObjectInfo)(buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
    allocated -= size;
    return PASS(clReleaseMemObject, buffer);
}

static atomic_long launches;

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t width,
                           size_t offset, size_t size, EVENTS)
{
    static atomic_bool spoilt;
    cl_uint word = (cl_uint)setting("SPOIL_WITH", 0);
    size_t whole = 0;
    cl_int code;
    REAL(clGetMemObjectInfo)(buffer, CL_MEM_SIZE, sizeof whole, &whole, NULL);
    if (word && launches >= setting("SPOIL_AT", 0) && size > 1024 && size < whole &&
        !atomic_exchange(&spoilt, true))
        pattern = &word;
    return PASS(clEnqueueFillBuffer, queue, buffer, pattern, width, offset, size, n, after, event);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *items, const size_t *group,
                              EVENTS)
{
    cl_ulong local = 0;
    cl_int code;
    REAL(clGetKernelWorkGroupInfo)
    (kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local, &local, NULL);
    enforce("MOST_LOCAL", local);
    enforce("MOST_GROUP", *group);
    enforce("MOST_KERNEL_GROUP", *group);
    if (launches++ == setting("DROP_AT", -1))
        return REAL(clEnqueueMarkerWithWaitList)(queue, n, after, event);
    return PASS(clEnqueueNDRangeKernel, queue, kernel, dimensions, offset, items, group, n, after,
                event);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
