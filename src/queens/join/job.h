/* The join as a job for the runner. */
#ifndef BT_QUEENS_JOIN_JOB_H
#define BT_QUEENS_JOIN_JOB_H

#include "queens/join/joiner.h"

typedef struct bt_join {
    const bt_kernel *kernel;
    bt_plan plan;
} bt_join;

/* For the caller to free(). NULL without memory. */
bt_join *bt_join_new(const bt_squares *squares, const bt_kernel *kernel);

/* `join` must outlive the job. */
bt_job bt_join_job(bt_join *join);

#endif
