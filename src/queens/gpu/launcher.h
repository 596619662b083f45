/* Runs a step of a batch in launches that are short enough for a card that also drives a display,
 * and checks that every group came to its end. */
#ifndef BT_QUEENS_GPU_LAUNCHER_H
#define BT_QUEENS_GPU_LAUNCHER_H

#include "base/stop.h"
#include "queens/gpu/layout.h"
#include "queens/gpu/program.h"

typedef struct bt_launcher {
    const bt_device *device;
    bt_queue *queue;
    bt_stop *stop;
    double quota[BT_STEPS]; /* the cost of one launch; 0 at first */

    /* Of the batch under way. */
    uint32_t joins;
    bt_report *reports;
    uint64_t groups; /* launched so far */
} bt_launcher;

/* Some of a step's groups, and a guess at their cost, on any scale that is the step's own. */
typedef struct bt_group_range {
    uint32_t first, end;
    double cost;
} bt_group_range;

/* Afterwards the queue is idle, and the reports are up to date. */
bt_status bt_launcher_run(bt_launcher *launcher, int step, bt_group_range range, bt_error *error);

#endif
