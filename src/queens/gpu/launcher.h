/* Runs a kernel in launches that are short enough for a card that also drives a display, and checks
 * that every group came to its end. */
#ifndef BT_QUEENS_GPU_LAUNCHER_H
#define BT_QUEENS_GPU_LAUNCHER_H

#include "base/random.h"
#include "base/stop.h"
#include "device/device.h"

typedef struct bt_launcher {
    const bt_device *device;
    bt_queue *queue;
    bt_stop *stop;
    double quota[BT_PROGRAM_KERNELS_MAX]; /* the cost of one launch; 0 at first */

    /* The kernels' answers, and the host's copy of them. */
    int report_buffer;
    void *report;
    size_t report_bytes;
    uint64_t groups; /* launched since the report was cleared */
} bt_launcher;

/* Some of a kernel's groups, and a guess at their cost, on any scale that is the kernel's own. */
typedef struct bt_group_range {
    uint32_t first, end;
    double cost;
} bt_group_range;

/* Makes a buffer long enough, within `limit` for the second, and fills its start. */
bt_status bt_launcher_send(bt_launcher *launcher, int buffer, const void *from, size_t bytes,
                           bt_error *error);
bt_status bt_launcher_clear(bt_launcher *launcher, int buffer, size_t bytes, size_t limit,
                            bt_error *error);

/* Begins a report of so many bytes, which never has more than `limit`. */
bt_status bt_launcher_begin(bt_launcher *launcher, size_t bytes, size_t limit, bt_error *error);

/* The kernel's second number is that of a launch's first group. Afterwards the queue is idle, and
 * the report is up to date. */
bt_status bt_launcher_run(bt_launcher *launcher, bt_launch launch, bt_group_range range,
                          bt_error *error);

/* Fails unless `ended`, from the report, is the number of groups that were launched. */
bt_status bt_launcher_check(const bt_launcher *launcher, uint64_t ended, bt_error *error);

/* Adds the seconds that the run would take, from one launch of random groups. That leaves the
 * results wrong. */
bt_status bt_launcher_time(bt_launcher *launcher, bt_launch launch, bt_group_range range,
                           bt_random *random, double *seconds, bt_error *error);

#endif
