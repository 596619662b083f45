/*
 * One thread's part in a colour split: it sums the terms of a block, within a
 * budget of memory.
 */
#ifndef BT_QUEENS_COLOURS_WORKER_H
#define BT_QUEENS_COLOURS_WORKER_H

#include "queens/colours/plain.h"

typedef struct bt_colour_limits {
    size_t lists, tables; /* in bytes */
    /* An entry of this or more is counted again by plain code. Entries saturate at UINT16_MAX, and
     * only tests ask for less. */
    uint16_t exact_below;
} bt_colour_limits;

size_t bt_colour_worker_least_memory(const bt_colour_plan *plan);
bt_colour_limits bt_colour_limits_for(const bt_colour_plan *plan, size_t memory);

typedef struct bt_colour_worker bt_colour_worker;

/* NULL without memory. */
bt_colour_worker *bt_colour_worker_new(const bt_colour_plan *plan, const bt_colour_kernel *kernel,
                                       bt_colour_limits limits, bt_stop *stop);
void bt_colour_worker_free(bt_colour_worker *worker);

/* Both give BT_CANCELLED if they are stopped. */
bt_status bt_colour_worker_sum(bt_colour_worker *worker, const bt_colour_block *block,
                               bt_block_sum *sum, bt_error *error);
/* Estimates the seconds that the sum would take, by timing a part of it that `seed` picks. */
bt_status bt_colour_worker_time(bt_colour_worker *worker, const bt_colour_block *block,
                                uint64_t seed, double *seconds, bt_error *error);

#endif
