/*
 * The order in which a sweep decides the options, and an estimate of its work.
 *
 * A sweep takes the primary items in turn, and decides those of an item's
 * options that are left. An item is open from its first option to its last,
 * and the states grow exponentially with the open items.
 */
#ifndef BT_COVER_SWEEP_ORDER_H
#define BT_COVER_SWEEP_ORDER_H

#include "cover/index.h"

/* A step is some options of which a solution has at most one. */
typedef struct bt_sweep_order {
    uint32_t *options;   /* every usable one, step by step */
    uint32_t *step_ends; /* by step: where its options end */
    size_t steps;
    double work; /* in nanoseconds; it may be off by a large factor, and is as a rule too much */
} bt_sweep_order;

static inline size_t bt_sweep_step_start(const bt_sweep_order *order, size_t step)
{
    return step ? order->step_ends[step - 1] : 0;
}

static inline size_t bt_sweep_step_options(const bt_sweep_order *order, size_t step)
{
    return order->step_ends[step] - bt_sweep_step_start(order, step);
}

/* An item's width is the logarithm of the number of values that it can have. The states double with
 * this much width, which is more than one bit's, since not all combinations occur. */
enum { BT_WIDTH_PER_DOUBLING = 16, BT_WIDEST = 900 * BT_WIDTH_PER_DOUBLING };

/* `widths` is by item. */
bt_status bt_sweep_find_widths(const bt_cover_index *index, int32_t *widths, bt_error *error);

/* Sets the order's `work`. */
bt_status bt_sweep_order_estimate(bt_sweep_order *order, const bt_cover_index *index,
                                  const int32_t *widths, bt_error *error);

#endif
