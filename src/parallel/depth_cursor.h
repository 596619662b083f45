/* Numbers the pieces of a search tree. Cut the tree at a depth: its units are the nodes at that
 * depth and the solutions above it, in the search's order. */
#ifndef BT_PARALLEL_DEPTH_CURSOR_H
#define BT_PARALLEL_DEPTH_CURSOR_H

#include "run/thread_pool.h"

typedef struct bt_depth_cursor {
    bt_search *search; /* stands at the unit last found */
    size_t cut;
    uint64_t found;
    uint32_t steps;
    /* Finding a unit can take long, so one of these says when to give up. */
    const bt_worker *worker;
    const bt_settings *settings;
} bt_depth_cursor;

/* The caller then sets `worker` or `settings`. */
bt_status bt_depth_cursor_open(bt_depth_cursor *cursor, const bt_problem *problem, size_t cut,
                               bt_error *error);
void bt_depth_cursor_close(bt_depth_cursor *cursor);

/* Moves to a unit; going forwards is cheap. BT_END if there are not that many. */
bt_status bt_depth_cursor_seek(bt_depth_cursor *cursor, uint64_t unit, bt_error *error);

/* Finds a shallow cut with `wanted` units, or for 0 enough to share out, by the problem alone. */
bt_status bt_depth_cursor_choose_depth(const bt_problem *problem, uint64_t wanted,
                                       const bt_settings *settings, size_t *cut, uint64_t *units,
                                       bt_error *error);

#endif
