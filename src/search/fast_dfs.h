/* One thread's depth-first search of a task. It is the search of stepped_dfs.c without its events,
 * and it can memoise subtrees, or branch and bound. */
#ifndef BT_SEARCH_FAST_DFS_H
#define BT_SEARCH_FAST_DFS_H

#include "base/memory_budget.h"
#include "search/memo.h"
#include "search/stack.h"
#include "search/state.h"

typedef struct bt_dfs bt_dfs;

/* What the caller supplies to a search. A callback that gives anything but BT_OK ends the task. */
typedef struct bt_dfs_host {
    void *context;
    bt_memory_budget *memory; /* for the stack */

    /* Called every few thousand nodes, and at each node while either flag is set. It may split the
     * stack, or leave the path and come back to it. */
    bt_status (*poll)(void *context, bt_error *error);
    const atomic_bool *stop, *wanted;

    /* Optional: hears of solutions as they are found. It is one, on the stack, unless there is a
     * memo; UINT64_MAX stands for more. With `best`, it hears only of those that cost less. */
    bt_status (*found)(void *context, uint64_t solutions, double cost, bt_error *error);
    /* At most one of these. */
    bt_memo *memo;
    const _Atomic double *best;
    /* The way to one task's first branch stays made for the next, so that many small tasks under a
     * wide node do not each ask for all its choices. It is only for a count that needs no path. */
    bool keeps_base;
} bt_dfs_host;

struct bt_dfs {
    bt_dfs_host host;
    bt_state state;
    bt_stack stack;
    uint64_t tries; /* in all its tasks: the choices of the nodes that it has entered */
    size_t bytes;   /* taken from the host's memory */
    size_t count_bytes;
    bt_task base;        /* the levels that lie under the stack */
    bool base_confirmed; /* the state above them has been asked for its choices */

    /* By the depth of a node on the path, plus one: its solutions so far, and the highest bound of
     * it and its ancestors. The first stands for the task. */
    struct bt_dfs_node {
        bt_count *solutions;
        double bound;
    } * nodes;
    size_t node_count, nodes_capacity;
    bt_choices path;
    size_t path_kept; /* how much of `path` is as it was the time before */
    size_t unchanged; /* with `best`: the levels that have not moved since then */
};

/* Close it even if it fails to open. */
bt_status bt_dfs_open(bt_dfs *dfs, const bt_problem *problem, bt_dfs_host host, bt_error *error);
void bt_dfs_close(bt_dfs *dfs);

/* Adds the task's solutions to `total`. After a failure, the search can only be closed. */
bt_status bt_dfs_run(bt_dfs *dfs, const bt_task *task, bt_count *total, bt_error *error);

/* For the callbacks. */

/* As bt_stack_split. */
bt_status bt_dfs_split(bt_dfs *dfs, bt_task *task, bt_error *error);
/* Fills in `path` with the choices made. */
bt_status bt_dfs_find_path(bt_dfs *dfs, bt_error *error);
/* Takes the state to the root, and back again. */
void bt_dfs_unwind(bt_dfs *dfs);
bt_status bt_dfs_rewind(bt_dfs *dfs, bt_error *error);

#endif
