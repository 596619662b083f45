/* Loads the OpenCL library, and puts its codes into words. */
#include "device/opencl/driver.h"

#include "base/array.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#define PLACE(call) {#call, offsetof(bt_driver, call)},
static const struct {
    const char *name;
    size_t offset;
} CALLS[] = {BT_DRIVER_CALLS(PLACE)};

static const char *const LIBRARIES[] = {"libOpenCL.so.1", "libOpenCL.so",
                                        "/System/Library/Frameworks/OpenCL.framework/OpenCL"};

/* An OpenCL that is already in the process comes first, which lets Oclgrind take its place. */
static void *open_library(void)
{
    void *library = dlsym(RTLD_DEFAULT, "clGetPlatformIDs") ? dlopen(NULL, RTLD_NOW) : NULL;
    for (size_t i = 0; !library && i < BT_LENGTH(LIBRARIES); i++)
        library = dlopen(LIBRARIES[i], RTLD_NOW | RTLD_LOCAL);
    return library;
}

bt_status bt_driver_load(bt_driver *driver, bt_error *error)
{
    void *library = open_library();
    if (!library)
        return bt_fail(error, BT_SYSTEM_ERROR,
                       "%s cannot be loaded; install an OpenCL loader and the device's driver",
                       LIBRARIES[0]);
    for (size_t i = 0; i < BT_LENGTH(CALLS); i++) {
        void *call = dlsym(library, CALLS[i].name);
        if (!call)
            return bt_fail(error, BT_SYSTEM_ERROR,
                           "the OpenCL library has no %s; install one for OpenCL 1.2 or later",
                           CALLS[i].name);
        memcpy((char *)driver + CALLS[i].offset, &call, sizeof call);
    }
    return BT_OK;
}

/* clang-format off */
#define NAMED(code) {code, #code}
/* clang-format on */

/* Those that a sound program can meet. */
static const struct {
    cl_int code;
    const char *name;
} CODES[] = {
    NAMED(CL_DEVICE_NOT_AVAILABLE),
    NAMED(CL_COMPILER_NOT_AVAILABLE),
    NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
    NAMED(CL_OUT_OF_RESOURCES),
    NAMED(CL_OUT_OF_HOST_MEMORY),
    NAMED(CL_BUILD_PROGRAM_FAILURE),
    NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    NAMED(CL_INVALID_DEVICE),
    NAMED(CL_INVALID_COMMAND_QUEUE),
    NAMED(CL_INVALID_WORK_GROUP_SIZE),
};

bt_code_name bt_driver_name(cl_int code)
{
    bt_code_name name;
    snprintf(name.text, sizeof name.text, "error %d", code);
    for (size_t i = 0; i < BT_LENGTH(CODES); i++)
        if (CODES[i].code == code)
            snprintf(name.text, sizeof name.text, "%s", CODES[i].name);
    return name;
}

bt_status bt_driver_check(const bt_device *device, const char *call, cl_int code, bt_error *error)
{
    if (code == CL_SUCCESS)
        return BT_OK;
    char what[256];
    bool full = code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY;
    snprintf(
        what, sizeof what,
        full ? "is out of memory: %s gave %s"
             : "failed: %s gave %s; check its driver and what else is using it, or leave it out",
        call, bt_driver_name(code).text);
    return bt_device_fail(device, full ? BT_OUT_OF_MEMORY : BT_SYSTEM_ERROR, what, error);
}
