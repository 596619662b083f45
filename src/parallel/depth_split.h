/* Counts the solutions of a search tree on all threads, or lists them in order, a subtree to a
 * unit. The choices must always come in one order. */
#ifndef BT_PARALLEL_DEPTH_SPLIT_H
#define BT_PARALLEL_DEPTH_SPLIT_H

#include "run/thread_pool.h"

/* Where the solutions of one subtree go. Any status other than BT_OK ends the subtree, and must be
 * returned. */
typedef struct bt_subtree_worker bt_subtree_worker;
bt_status bt_subtree_worker_put(bt_subtree_worker *worker, const bt_choice *choices, size_t length);
/* To be called every millisecond or so. */
bt_status bt_subtree_worker_poll(bt_subtree_worker *worker);

/* A subject's faster way through a subtree. It finds what the plain search would, in its order. */
typedef struct bt_subtree_engine {
    const void *context;
    size_t scratch_size;
    bt_status (*explore)(const void *context, void *scratch, const bt_choice *prefix, size_t length,
                         bt_subtree_worker *worker);
} bt_subtree_engine;

typedef struct bt_depth_split {
    bt_problem problem;
    bt_subtree_engine engine; /* optional */
    size_t list_cut; /* optional: a cut whose subtrees are small enough to list side by side */
    /* Optional: only the solutions that pass count. */
    bool (*keep)(const void *context, const bt_choice *choices, size_t length);
    const void *keep_context;
} bt_depth_split;

typedef struct bt_depth_split_job {
    const bt_depth_split *tree;
    size_t cut;
    struct bt_reorder_buffer *buffer; /* NULL when counting */
    _Atomic double share;
} bt_depth_split_job;

/* Makes a job that counts the tree in at least `wanted` units, or the usual number for 0, if it has
 * that many. `self` and `tree` must outlive the job. */
bt_status bt_depth_split_cut(bt_depth_split_job *self, const bt_depth_split *tree, uint64_t wanted,
                             const bt_settings *settings, bt_job *job, bt_error *error);

bt_status bt_depth_split_list(const bt_depth_split *tree, const bt_settings *settings,
                              bt_solution_visit *visit, void *context, bt_error *error);

#endif
