/* The interface to a compute device. opencl/ provides it, and no_opencl.c stands in where the
 * build has no OpenCL headers. Every failure names the device. */
#ifndef BT_DEVICE_DEVICE_H
#define BT_DEVICE_DEVICE_H

#include <backtrack/devices.h>
#include <backtrack/units.h>

enum { BT_DEVICES_MAX = 64, BT_DEVICE_NAME_SIZE = 128 };

typedef struct bt_driver bt_driver;

/* The ways in which the items of a sub-group can work together. */
enum {
    BT_SUB_GROUP_SCAN = 1,   /* cl_khr_subgroups or cl_intel_subgroups */
    BT_SUB_GROUP_BALLOT = 2, /* cl_khr_subgroup_ballot as well */
    BT_SUB_GROUP_PTX = 4,    /* NVIDIA has none of those, but takes inline assembly */
};

typedef struct bt_device {
    bt_device_info info;
    char name[BT_DEVICE_NAME_SIZE], platform[BT_DEVICE_NAME_SIZE];
    size_t number;
    size_t allocation, local_memory, group; /* the most of each */
    bool one_launch;                        /* at a time, among all such devices */
    unsigned sub_groups;
    const char *sub_group_language; /* the -cl-std under which it offers scans and ballots */
    bt_fingerprint model;           /* of the device and its driver */
    bt_driver *driver;
    void *platform_id, *id;
} bt_device;

/* It points into itself, so it must stay where it was filled in. */
typedef struct bt_device_list {
    bt_driver *driver; /* for the caller to free() */
    bt_device devices[BT_DEVICES_MAX];
    size_t count;
    bt_error trouble; /* empty if there was none */
} bt_device_list;

/* `list` arrives as zeros. */
bt_status bt_device_list_fill(bt_device_list *list, bt_error *error);

/* --- Programs --- */

enum { BT_PROGRAM_KERNELS_MAX = 8, BT_QUEUE_BUFFERS = 6 };

typedef struct bt_program bt_program;

/* Every kernel takes all the buffers, and then two numbers. */
typedef struct bt_program_spec {
    const char *source;
    char options[128];
    int buffers;
    struct {
        const char *name; /* NULL past the last */
        size_t group;     /* the device must have room for this many items */
    } kernels[BT_PROGRAM_KERNELS_MAX];
    /* Optional: a program of the same device, whose context this one shares. It is freed later. */
    const bt_program *beside;
} bt_program_spec;

/* `too_large` says that it failed only because a kernel's groups are too large for the device. */
bt_status bt_program_new(const bt_device *device, const bt_program_spec *spec, bt_program **program,
                         bool *too_large, bt_error *error);
void bt_program_free(bt_program *program);

/* The largest work-group that all of its kernels can have. */
size_t bt_program_most_items(const bt_program *program);

/* --- Queues --- */

/* One thread's buffers and queue of commands. The commands run in order, and none is known to have
 * run, or to have let go of the host's memory, before a wait. Queues run beside each other. */
typedef struct bt_queue bt_queue;

bt_status bt_queue_new(const bt_program *program, bt_queue **queue, bt_error *error);
/* Waits for what is under way. */
void bt_queue_free(bt_queue *queue);

/* Makes a buffer hold at least `bytes` and at most `limit`. If it grows, its content is lost. */
bt_status bt_queue_reserve(bt_queue *queue, int buffer, size_t bytes, size_t limit,
                           bt_error *error);

/* Each is for the start of a buffer. Sizes are multiples of 4, and not 0. */
bt_status bt_queue_clear(bt_queue *queue, int buffer, size_t bytes, bt_error *error);
bt_status bt_queue_write(bt_queue *queue, int buffer, const void *from, size_t bytes,
                         bt_error *error);
bt_status bt_queue_read(bt_queue *queue, int buffer, void *into, size_t bytes, bt_error *error);

typedef struct bt_launch {
    int kernel;
    size_t items;       /* in each group; 0 for those of the program's spec */
    size_t local_bytes; /* for a last parameter in local memory, if the kernel has one */
    uint32_t numbers[2];
} bt_launch;

bt_status bt_queue_launch(bt_queue *queue, bt_launch launch, size_t groups, bt_error *error);
bt_status bt_queue_wait(bt_queue *queue, bt_error *error);

/* Writes "device 0 (its name) " and then `what`, and returns `status`. */
bt_status bt_device_fail(const bt_device *device, bt_status status, const char *what,
                         bt_error *error);

#endif
