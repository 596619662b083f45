/*
 * One thread's depth-first search of a task. It is the search of stepped_dfs.c
 * without its events. A visitor can make it memoise subtrees, or branch and
 * bound.
 */
#ifndef BT_SEARCH_FAST_DFS_H
#define BT_SEARCH_FAST_DFS_H

#include "base/memory_budget.h"
#include "base/random.h"
#include "search/stack.h"
#include "search/state.h"

#include <backtrack/count.h>

typedef struct bt_dfs bt_dfs;
typedef struct bt_dfs_visitor bt_dfs_visitor;

/* What is done at each node. A visitor is for one search, and puts this first in its own struct.
 * The node is the state, and its depth is that of the stack. */
typedef struct bt_dfs_visitor_methods {
    /* BT_END if nothing below the node needs searching. */
    bt_status (*enter)(bt_dfs_visitor *self, bt_dfs *dfs, bt_error *error);
    /* In place of `enter`, for a node that only leads to the task. */
    bt_status (*pass)(bt_dfs_visitor *self, bt_dfs *dfs, bt_error *error);
    /* `whole` says that the node is to be remembered: it had choices, this task has tried them all,
     * and that took the least effort that the host asks for. */
    bt_status (*leave)(bt_dfs_visitor *self, bt_dfs *dfs, bool whole, bt_error *error);
    /* Moves what a task has counted into `total`. */
    bt_status (*collect)(bt_dfs_visitor *self, bt_count *total, bt_error *error);
    void (*free)(bt_dfs_visitor *self);
} bt_dfs_visitor_methods;

struct bt_dfs_visitor {
    const bt_dfs_visitor_methods *methods;
    size_t bytes; /* that it holds, which are charged with the stack */
};

/* What the caller supplies to a search. A callback that gives anything but BT_OK ends the task. */
typedef struct bt_dfs_host {
    void *context;
    bt_memory_budget *memory; /* for the stack */

    /* Called every so many nodes, and at each node while either flag is set. It may split or
     * suspend the search, or leave the path and come back to it. */
    bt_status (*poll)(void *context, bt_error *error);
    const atomic_bool *stop, *wanted;

    /* The rest is optional. */

    /* Hears of solutions as they are found. It is one, on the stack, unless a visitor says
     * otherwise; UINT64_MAX stands for more. */
    bt_status (*found)(void *context, uint64_t solutions, double cost, bt_error *error);
    bt_dfs_visitor *visitor;         /* which the search frees */
    const atomic_uint *least_effort; /* with a visitor: as bt_memo_least_effort */
    bt_random *random;               /* with a visitor: shuffles each node's choices */
    bool sorts;                      /* with a visitor: tries them in ascending order */
    bt_count *gap;                   /* with a visitor that counts: see search/unranking.h */
    unsigned nodes_per_poll;  /* with a visitor: a power of two, in place of a few thousand */
    const bt_choices *prefix; /* leads to the state that stands for the root */
    /* The way to one task's first branch stays made for the next, so that many small tasks under a
     * wide node do not each ask for all its choices. It is only for a count that needs no path. */
    bool keeps_base;
} bt_dfs_host;

struct bt_dfs {
    bt_dfs_host host;
    bt_state state;
    bt_stack stack;
    uint64_t nodes, tries; /* in all its tasks: those entered, and their choices */
    uint64_t effort; /* the nodes that it has entered, less those under one that was remembered */
    size_t bytes;    /* taken from the host's memory */
    bt_task base;    /* the levels that lie under the stack */
    bool base_confirmed; /* the state above them has been asked for its choices */

    bt_choices path;
    size_t path_kept; /* how much of `path` is as it was the time before */
    size_t unchanged; /* with a visitor or `found`: the levels that have not moved since then */
};

/* Close it even if it fails to open. */
bt_status bt_dfs_open(bt_dfs *dfs, const bt_problem *problem, bt_dfs_host host, bt_error *error);
void bt_dfs_close(bt_dfs *dfs);

/* Adds the task's solutions to `total`. After a failure, the search can only be closed. */
bt_status bt_dfs_run(bt_dfs *dfs, const bt_task *task, bt_count *total, bt_error *error);

/* For the callbacks. */

/* As bt_stack_split. */
bt_status bt_dfs_split(bt_dfs *dfs, bt_task *task, bt_error *error);
/* Moves all the work that is left into `task`, and gives BT_END for the poll to return. The
 * visitor leaves none of the nodes on the stack. */
bt_status bt_dfs_suspend(bt_dfs *dfs, bt_task *task, bt_error *error);
/* Fills in `path` with the choices made. */
bt_status bt_dfs_find_path(bt_dfs *dfs, bt_error *error);
/* Takes the state to the root, and back again. */
void bt_dfs_unwind(bt_dfs *dfs);
bt_status bt_dfs_rewind(bt_dfs *dfs, bt_error *error);

#endif
