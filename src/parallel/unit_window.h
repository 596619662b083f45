/* Takes a frontier's units from a dispatch some at a time, and gives them out in the tree's order.
 *
 * Units are numbered at random, and a thread that moves to another parent must ask for all of that
 * node's choices again. Under very wide nodes that would be most of the work. The window grows only
 * while its units end quickly, so long units are still shared out one by one. */
#ifndef BT_PARALLEL_UNIT_WINDOW_H
#define BT_PARALLEL_UNIT_WINDOW_H

#include "parallel/frontier.h"

enum { BT_WINDOW_MAX = 1024 };

typedef struct bt_unit_window {
    const bt_frontier *frontier;
    bt_dispatch source;
    uint64_t taken;
    struct bt_window_entry {
        uint64_t node, unit;
    } entries[BT_WINDOW_MAX];
    size_t length, next, wanted;
    double filled_at;
    bool ended;
} bt_unit_window;

/* The dispatch to use in place of `source`, which may be NULL. It points to `window`. */
bt_dispatch bt_unit_window_open(bt_unit_window *window, const bt_frontier *frontier,
                                const bt_dispatch *source);

#endif
