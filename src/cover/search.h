/*
 * One search of an exact cover on all threads, by the fast engines or by
 * branch and bound.
 */
#ifndef BT_COVER_SEARCH_H
#define BT_COVER_SEARCH_H

#include "cover/method.h"
#include "cover/portfolio.h"
#include "parallel/work_sharing.h"

/* Set the first group of fields, and the rest to zero. */
typedef struct bt_cover_search {
    const bt_cover_index *index;
    bt_cover_method method;
    bt_progress_tracker *progress; /* with the settings */
    bt_memory_budget *memory;      /* for the threads' states and stacks */
    size_t memo_memory;

    /* These are optional. */
    bt_solution_sink sink;
    bt_cover_portfolio *portfolio;
    const bt_frontier *frontier;
    const bt_dispatch *dispatch;

    bool remembers; /* the memo has had a hit */
} bt_cover_search;

/* It pays no heed to costs. `total` is as for bt_problem_count, and may be NULL. */
bt_status bt_cover_search_run(bt_cover_search *search, bt_count *total, bt_error *error);

/* For the engines. */

void bt_cover_search_init_scheduler(const bt_cover_search *search, const bt_sharing_engine *engine,
                                    bt_scheduler *scheduler);
/* Gives the scheduler as many workers as have room for `each`, within half of the memory, and takes
 * that. `*taken` is for the caller to return. */
bt_status bt_cover_search_reserve(const bt_cover_search *search, bt_scheduler *scheduler,
                                  size_t each, size_t *taken, bt_error *error);
/* As in the plain rules, a child excludes the options of the children before it. */
bt_status bt_cover_search_descend(const bt_frontier *frontier, size_t node, bt_task *task,
                                  bt_error *error);

#endif
