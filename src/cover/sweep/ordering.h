/*
 * Tries several orders for a sweep, and keeps the one with the least estimated
 * work. The outcome depends on the instance alone.
 */
#ifndef BT_COVER_SWEEP_ORDERING_H
#define BT_COVER_SWEEP_ORDERING_H

#include "cover/sweep/order.h"

typedef struct bt_sweep_ordering bt_sweep_ordering;

/* The most memory that it takes. */
size_t bt_sweep_ordering_bytes(const bt_cover_index *index);

/* NULL without memory. The instance has a usable option. */
bt_sweep_ordering *bt_sweep_ordering_new(const bt_cover_index *index);
void bt_sweep_ordering_free(bt_sweep_ordering *ordering);

/* Tries one more order, and adds what that took to `work`. BT_END when enough have been tried. */
bt_status bt_sweep_ordering_improve(bt_sweep_ordering *ordering, uint64_t *work, bt_error *error);

/* The best so far. Its work is infinite before the first trial. */
const bt_sweep_order *bt_sweep_ordering_best(const bt_sweep_ordering *ordering);

#endif
