/* A device that has been enlisted, with its kernels for both schemes. */
#ifndef BT_QUEENS_GPU_GPU_H
#define BT_QUEENS_GPU_GPU_H

#include "queens/gpu/colours/program.h"
#include "queens/gpu/fitness.h"
#include "queens/gpu/join/program.h"

#include <pthread.h>
#include <string.h>

typedef struct bt_gpu bt_gpu;

typedef enum bt_gpu_method { BT_GPU_JOIN, BT_GPU_COLOURS, BT_GPU_METHODS } bt_gpu_method;

/* Hears that a device has tuned itself. It is called on the thread that began the count. */
typedef void bt_gpu_listener(const bt_device *device, bt_variant chosen);

struct bt_gpu {
    const bt_device *device;
    bt_join_program join;
    bt_gpu_listener *listener; /* optional */
    /* A method whose status is not BT_OK cannot be used, and `trouble` says why. Otherwise that is
     * empty, or says why the likeliest variant was left out. */
    struct bt_gpu_readiness {
        bt_status status;
        bt_error trouble;
    } readiness[BT_GPU_METHODS];

    pthread_mutex_t lock; /* guards the rest, since one count may tune it while another runs */
    bt_colour_programs programs;
    bt_colour_program colours;
    bool tuned;
};

static inline bt_status bt_gpu_check(const bt_gpu *gpu, bt_gpu_method method, bt_error *error)
{
    const struct bt_gpu_readiness *own = &gpu->readiness[method];
    return own->status == BT_OK ? BT_OK : bt_fail(error, own->status, "%s", own->trouble.message);
}

static inline bt_colour_program bt_gpu_colours(bt_gpu *gpu)
{
    pthread_mutex_lock(&gpu->lock);
    bt_colour_program program = gpu->colours;
    pthread_mutex_unlock(&gpu->lock);
    return program;
}

static inline bool bt_gpus_are_alike(const bt_gpu *one, const bt_gpu *other)
{
    return memcmp(&one->device->model, &other->device->model, sizeof(bt_fingerprint)) == 0;
}

/* The devices of a count. All zeros is none. */
typedef struct bt_gpus {
    bt_gpu *each;
    size_t count;
} bt_gpus;

static inline unsigned bt_gpus_workers(bt_gpus gpus)
{
    return (unsigned)gpus.count * BT_GPU_WORKERS_PER_DEVICE;
}

/* The first workers of a pool feed the devices in turn. NULL for one that counts by itself. */
static inline bt_gpu *bt_gpus_for_worker(bt_gpus gpus, unsigned worker)
{
    return worker < bt_gpus_workers(gpus) ? &gpus.each[worker % gpus.count] : NULL;
}

#endif
