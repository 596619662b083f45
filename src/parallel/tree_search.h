/*
 * One depth-first search of a problem's tree, on all threads. The problem has
 * no subproblems: a bt_restriction turns them into keys.
 */
#ifndef BT_PARALLEL_TREE_SEARCH_H
#define BT_PARALLEL_TREE_SEARCH_H

#include "parallel/work_sharing.h"
#include "run/radix_select.h"
#include "search/branch_and_bound.h"
#include "search/count_by_cost.h"
#include "search/count_by_depth.h"
#include "search/incumbent.h"

/* A search with a slice is suspended once it reaches one of the limits, and the next search with
 * the same slice goes on from there. All zeros is one that has not begun. */
typedef struct bt_search_slice {
    uint64_t most_nodes;
    size_t most_bytes; /* of one thread's stack and state */
    double deadline;   /* 0 for none */

    bool begun;
    bt_task *tasks; /* the work that is left */
    size_t task_count, task_capacity;
    _Atomic size_t peak_bytes;
} bt_search_slice;

static inline bool bt_search_slice_is_finished(const bt_search_slice *slice)
{
    return slice->begun && !slice->task_count;
}

/* Leaves it as one that has not begun. */
void bt_search_slice_close(bt_search_slice *slice);

typedef struct bt_tree_search {
    const bt_problem *problem;
    bt_progress_tracker *progress; /* with the settings, but for the limit */
    size_t memory;                 /* for the stacks */

    /* The rest is optional. At most one of these four makes each thread's visitor. */
    bt_memo *counts;
    bt_cost_tally *tally;
    bt_depth_tally *depths;
    bt_bounding *bounding;
    bt_memo *counts_by_path; /* beside `counts` */

    bt_solution_sink sink;
    bt_radix_pass *pass;     /* in place of the sink */
    double *listed_cost;     /* is that of the solution, during the sink's visit */
    bt_incumbent *incumbent; /* with `bounding`; one as cheap as `proved` is BT_LIMIT_REACHED */

    unsigned most_workers;
    const atomic_bool *indivisible; /* once this is set, no stack is split */
    const bt_choices *prefix;       /* these two are as in bt_dfs_host */
    bt_random *random;              /* for one worker */
    bt_search_slice *slice;         /* with `bounding` */
    const bt_frontier *frontier;
    const bt_dispatch *dispatch;

    _Atomic uint64_t nodes; /* is added to */
} bt_tree_search;

/* `total` is as for bt_problem_count, and may be NULL. A suspended search gives BT_OK. */
bt_status bt_tree_search_run(bt_tree_search *search, bt_count *total, bt_error *error);

#endif
