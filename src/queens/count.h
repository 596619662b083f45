/* How a board is counted. */
#ifndef BT_QUEENS_COUNT_H
#define BT_QUEENS_COUNT_H

#include "parallel/depth_split.h"
#include "queens/analysis.h"
#include "queens/csp/restarts.h"
#include "queens/job_sequence.h"
#include "queens/join/job.h"
#include "queens/rotation_invariant.h"

/* It points into itself, so it must stay where it was filled in. */
typedef struct bt_queens_method {
    bt_queens_analysis analysis;
    bt_join *join;        /* NULL if the board is searched, or infeasible */
    bt_residual residual; /* if it is searched */
    bt_csp_solver solver;
    bool with_cpus;

    /* Once it has been cut. */
    bt_job_sequence sequence;
    uint32_t divisor;
    bt_rotation_invariant turns[BT_JOB_SEQUENCE_MAX];
    bt_depth_split turn_trees[BT_JOB_SEQUENCE_MAX];
    bt_depth_split_job tree_jobs[BT_JOB_SEQUENCE_MAX];
} bt_queens_method;

/* Refuses an empty board that is too large to count. */
bt_status bt_queens_check_countable(const bt_queens *board, bt_error *error);

/* Close it even if it fails to open. */
bt_status bt_queens_method_open(bt_queens_method *method, const bt_queens *board,
                                const bt_queens_options *options, const bt_settings *settings,
                                bt_error *error);
void bt_queens_method_close(bt_queens_method *method);

/* For a board that is not searched: makes the sequence, whose sum is the count times the divisor.
 * `wanted` is as in units.h. */
bt_status bt_queens_method_cut(bt_queens_method *method, uint64_t wanted,
                               const bt_settings *settings, bt_error *error);

/* How many workers it takes, where `threads` is the run's setting. */
unsigned bt_queens_method_workers(const bt_queens_method *method, unsigned threads);

/* Counts units of the sequence, on as many workers as the settings have threads. */
bt_status bt_queens_method_run(bt_queens_method *method, const bt_dispatch *dispatch,
                               const bt_settings *settings, bt_count *sum, bt_error *error);

/* Burnside's lemma leaves no remainder, so one is a failure. */
bt_status bt_queens_divide_by_symmetries(bt_count *total, uint32_t divisor, bt_error *error);

bt_status bt_queens_method_count(bt_queens_method *method, const bt_settings *settings,
                                 bt_count *total, bt_error *error);

#endif
