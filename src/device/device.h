/* The interface to a compute device. opencl/ provides it, and no_opencl.c stands in where the
 * build has no OpenCL headers. Every failure names the device. */
#ifndef BT_DEVICE_DEVICE_H
#define BT_DEVICE_DEVICE_H

#include <backtrack/devices.h>

enum { BT_DEVICES_MAX = 64, BT_DEVICE_NAME_SIZE = 128 };

typedef struct bt_driver bt_driver;

typedef struct bt_device {
    bt_device_info info;
    char name[BT_DEVICE_NAME_SIZE], platform[BT_DEVICE_NAME_SIZE];
    size_t number;
    size_t allocation, local_memory, group; /* the most of each */
    bool one_launch;                        /* at a time, among all such devices */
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

/* Every kernel takes all the buffers, and then two numbers. */
typedef struct bt_program_spec {
    const char *source;
    char options[128];
    struct {
        const char *name; /* NULL past the last */
        size_t group;
    } kernels[BT_PROGRAM_KERNELS_MAX];
} bt_program_spec;

typedef struct bt_program bt_program;

/* `too_large` says that it failed only because a kernel's groups are too large for the device. */
bt_status bt_program_new(const bt_device *device, const bt_program_spec *spec, bt_program **program,
                         bool *too_large, bt_error *error);
void bt_program_free(bt_program *program);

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

bt_status bt_queue_launch(bt_queue *queue, int kernel, size_t groups, const uint32_t numbers[2],
                          bt_error *error);
bt_status bt_queue_wait(bt_queue *queue, bt_error *error);

/* Writes "device 0 (its name) " and then `what`, and returns `status`. */
bt_status bt_device_fail(const bt_device *device, bt_status status, const char *what,
                         bt_error *error);

#endif
