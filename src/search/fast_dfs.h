/*
 * One thread's depth-first search of a task. It is the search of stepped_dfs.c
 * without its events. A visitor can make it memoise subtrees, or branch and
 * bound.
 */
#ifndef BT_SEARCH_FAST_DFS_H
#define BT_SEARCH_FAST_DFS_H

#include "search/dfs.h"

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
