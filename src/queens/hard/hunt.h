/* The complete search of a grid, on all threads. */
#ifndef BT_QUEENS_HARD_HUNT_H
#define BT_QUEENS_HARD_HUNT_H

#include "parallel/frontier.h"
#include "queens/hard/grid.h"
#include "queens/symmetry.h"

/* Set the first group of fields. All but the grid are optional. */
typedef struct bt_hunt {
    const bt_grid *grid;
    const bt_group *group; /* only the least solution of each class counts */
    uint64_t seed;
    bool eager; /* as for a prover */
    /* Keep the solutions, which needs a limit in the settings. Once there is one, stop as at the
     * limit after this many nodes more. */
    bool keeps;
    uint64_t patience;
    /* The units to count, of bt_grid_problem. */
    const bt_frontier *frontier;
    const bt_dispatch *dispatch;

    uint16_t *kept; /* for the caller to free(): each solution as the column of each row */
    size_t kept_count, kept_capacity;
    _Atomic uint64_t nodes; /* it only grows, so it can sum up several hunts */
} bt_hunt;

/* As bt_problem_count, but `total` may be NULL. */
bt_status bt_hunt_run(bt_hunt *hunt, const bt_settings *settings, bt_count *total, bt_error *error);

#endif
