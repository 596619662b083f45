/* Counts the solutions of a search tree on all threads, or lists them in order, a subtree to a
 * unit. The choices must always come in one order. */
#ifndef BT_RUN_TREE_H
#define BT_RUN_TREE_H

#include "run/pool.h"

/* Where the solutions of one subtree go. Any status other than BT_OK ends the subtree, and must be
 * returned. */
typedef struct bt_outlet bt_outlet;
bt_status bt_outlet_put(bt_outlet *outlet, const bt_choice *choices, size_t length);
/* To be called every millisecond or so. */
bt_status bt_outlet_poll(bt_outlet *outlet);

/* A subject's faster way through a subtree. It finds what the plain search would, in its order. */
typedef struct bt_shortcut {
    const void *context;
    size_t scratch_size;
    bt_status (*explore)(const void *context, void *scratch, const bt_choice *prefix, size_t length,
                         bt_outlet *outlet);
} bt_shortcut;

typedef struct bt_tree {
    bt_problem problem;
    bt_shortcut shortcut; /* optional */
    size_t list_cut;      /* optional: a cut whose subtrees are small enough to list side by side */
    /* Optional: only the solutions that pass count. */
    bool (*keep)(const void *context, const bt_choice *choices, size_t length);
    const void *keep_context;
} bt_tree;

typedef struct bt_tree_job {
    const bt_tree *tree;
    size_t cut;
    struct bt_relay *relay; /* NULL when counting */
    _Atomic double share;
} bt_tree_job;

/* Makes a job that counts the tree in at least `wanted` units, or the usual number for 0, if it has
 * that many. `self` and `tree` must outlive the job. */
bt_status bt_tree_cut(bt_tree_job *self, const bt_tree *tree, uint64_t wanted,
                      const bt_settings *settings, bt_job *job, bt_error *error);

bt_status bt_tree_list(const bt_tree *tree, const bt_settings *settings, bt_solution_visit *visit,
                       void *context, bt_error *error);

#endif
