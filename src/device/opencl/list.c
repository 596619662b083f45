/* Lists the devices of every platform. A platform or device that does not answer hides no other. */
#include "device/opencl/driver.h"

#include "base/array.h"
#include "base/digest.h"

#include <stdlib.h>
#include <string.h>

enum { PLATFORMS_MAX = 32, TEXT_MAX = 1024, EXTENSIONS_MAX = 16384, NO_PLATFORM = -1001 };

/* Some drivers pad their names. */
static void keep_name(char *name, const char *text)
{
    size_t length = 0;
    for (text += strspn(text, " "); *text && length < BT_DEVICE_NAME_SIZE - 1; text++)
        name[length++] = (char)(*text >= ' ' && *text <= '~' ? *text : '?');
    while (length && name[length - 1] == ' ')
        length--;
    name[length] = '\0';
}

static bool is_before_1_2(const char *version)
{
    return strncmp(version, "OpenCL 1.0", 10) == 0 || strncmp(version, "OpenCL 1.1", 10) == 0;
}

static bool has_word(const char *words, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = words; (at = strstr(at, word)); at += length)
        if ((at == words || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    return false;
}

/* Khronos's sub-groups need OpenCL C 2.0 or later, and Intel's work under 1.2. */
static void find_sub_groups(bt_device *device, const char *version)
{
    char extensions[EXTENSIONS_MAX] = "";
    if (device->driver->clGetDeviceInfo(device->id, CL_DEVICE_EXTENSIONS, EXTENSIONS_MAX - 1,
                                        extensions, NULL) != CL_SUCCESS)
        return;
    bool first = strncmp(version, "OpenCL 1.", 9) == 0,
         second = strncmp(version, "OpenCL 2.", 9) == 0;
    device->sub_group_language = first ? "CL1.2" : second ? "CL2.0" : "CL3.0";
    if (has_word(extensions, "cl_intel_subgroups") ||
        (!first && has_word(extensions, "cl_khr_subgroups")))
        device->sub_groups =
            BT_SUB_GROUP_SCAN |
            (has_word(extensions, "cl_khr_subgroup_ballot") ? BT_SUB_GROUP_BALLOT : 0);
    if (has_word(extensions, "cl_nv_device_attribute_query"))
        device->sub_groups |= BT_SUB_GROUP_PTX;
}

static void describe(bt_device *device)
{
    char name[TEXT_MAX] = "", version[TEXT_MAX] = "", driver[TEXT_MAX] = "";
    cl_device_type type = 0;
    cl_bool available = 0, compiles = 0, little_endian = 0;
    cl_ulong allocation = 0, local_memory = 0;
    size_t group = 0, widths[16] = {0};
    const struct {
        cl_device_info what;
        size_t size;
        void *value;
    } questions[] = {
        {CL_DEVICE_NAME, TEXT_MAX - 1, name},
        {CL_DEVICE_VERSION, TEXT_MAX - 1, version},
        {CL_DRIVER_VERSION, TEXT_MAX - 1, driver},
        {CL_DEVICE_TYPE, sizeof type, &type},
        {CL_DEVICE_AVAILABLE, sizeof available, &available},
        {CL_DEVICE_COMPILER_AVAILABLE, sizeof compiles, &compiles},
        {CL_DEVICE_ENDIAN_LITTLE, sizeof little_endian, &little_endian},
        {CL_DEVICE_GLOBAL_MEM_SIZE, sizeof(cl_ulong), &device->info.memory},
        {CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint), &device->info.compute_units},
        {CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof allocation, &allocation},
        {CL_DEVICE_LOCAL_MEM_SIZE, sizeof local_memory, &local_memory},
        {CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof group, &group},
        {CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof widths, widths},
    };
    bool answers = true;
    for (size_t i = 0; i < BT_LENGTH(questions); i++)
        answers &= device->driver->clGetDeviceInfo(device->id, questions[i].what, questions[i].size,
                                                   questions[i].value, NULL) == CL_SUCCESS;
    keep_name(device->name, name);
    find_sub_groups(device, version);
    bt_digest_text(&device->model, device->platform);
    bt_digest_text(&device->model, name);
    bt_digest_text(&device->model, driver);
    bt_digest_word(&device->model, device->info.compute_units);
    device->allocation = allocation;
    device->local_memory = local_memory;
    device->group = bt_min(group, widths[0]);
    /* PoCL 3.1 can abort if two queues run a kernel at once, on grids of different sizes. */
    device->one_launch = strcmp(device->platform, "Portable Computing Language") == 0;
    device->info.kind = type & CL_DEVICE_TYPE_GPU   ? "gpu"
                        : type & CL_DEVICE_TYPE_CPU ? "cpu"
                                                    : "other";
    bool host_little_endian = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    device->info.unusable = !answers || !device->group ? "its driver does not describe it"
                            : !available               ? "it is not available"
                            : is_before_1_2(version)   ? "it is older than OpenCL 1.2"
                            : !compiles                ? "its driver has no compiler"
                            : !little_endian == host_little_endian
                                ? "its byte order is not the host's"
                                : NULL;
}

static cl_int add_platform(bt_device_list *list, cl_platform_id platform)
{
    char name[TEXT_MAX] = "";
    cl_device_id ids[BT_DEVICES_MAX];
    cl_uint count = 0;
    cl_int code =
        list->driver->clGetPlatformInfo(platform, CL_PLATFORM_NAME, TEXT_MAX - 1, name, NULL);
    if (code == CL_SUCCESS)
        code =
            list->driver->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, BT_DEVICES_MAX, ids, &count);
    for (cl_uint i = 0; code == CL_SUCCESS && i < count && list->count < BT_DEVICES_MAX; i++) {
        bt_device *device = &list->devices[list->count];
        *device = (bt_device){.info = {.name = device->name, .platform = device->platform},
                              .number = list->count++,
                              .driver = list->driver,
                              .platform_id = platform,
                              .id = ids[i]};
        keep_name(device->platform, name);
        describe(device);
    }
    return code == CL_DEVICE_NOT_FOUND ? CL_SUCCESS : code;
}

static void note_trouble(bt_device_list *list, cl_int code)
{
    if (code != CL_SUCCESS && code != NO_PLATFORM)
        bt_fail(&list->trouble, BT_OK, "an OpenCL driver gave %s when asked for its devices",
                bt_driver_name(code).text);
}

bt_status bt_device_list_fill(bt_device_list *list, bt_error *error)
{
    if (!(list->driver = malloc(sizeof *list->driver)))
        return bt_fail_memory(error);
    *list->driver = (bt_driver){.launching = PTHREAD_MUTEX_INITIALIZER};
    if (bt_driver_load(list->driver, &list->trouble) != BT_OK)
        return BT_OK;
    cl_platform_id platforms[PLATFORMS_MAX];
    cl_uint count = 0;
    cl_int code = list->driver->clGetPlatformIDs(PLATFORMS_MAX, platforms, &count);
    note_trouble(list, code);
    for (cl_uint i = 0; code == CL_SUCCESS && i < count && i < PLATFORMS_MAX; i++)
        note_trouble(list, add_platform(list, platforms[i]));
    if (!list->count && !*list->trouble.message)
        bt_fail(&list->trouble, BT_OK,
                "no OpenCL driver offers a device; install the device's driver, which "
                "/etc/OpenCL/vendors must name");
    return BT_OK;
}
