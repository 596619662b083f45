/*
 * The questions about one part of an instance. Each is answered by a search,
 * or by a method that takes turns with it. Where a sweep has left a diagram,
 * later questions are answered from that.
 */
#ifndef BT_COVER_PART_QUERY_H
#define BT_COVER_PART_QUERY_H

#include "cover/race.h"

/* It points into itself, so it must stay where it was opened. */
typedef struct bt_part_query {
    const bt_cover *cover;
    bt_cover_method method;
    bt_progress_tracker *progress;
    bt_cost_window window; /* of the solutions that the questions are about */
    bool remembers;        /* a memo or a sweep has spared some work */
    bool enumerates;       /* as in the last race */

    bt_cover_index index;
    bt_memory_budget memory;
    bt_diagram diagram;
    bool has_diagram;
} bt_part_query;

/* Close it even if it fails to open. */
bt_status bt_part_query_open(bt_part_query *self, const bt_cover *cover,
                             bt_progress_tracker *progress, size_t memory, bt_error *error);
void bt_part_query_close(bt_part_query *self);

/* Leaves out what does not limit this part. */
void bt_part_query_set_window(bt_part_query *self, bt_cost_window window);

/* Searches the window by one method. All but the sink may be NULL. */
bt_status bt_part_query_search(bt_part_query *self, bt_solution_sink sink,
                               const bt_frontier *frontier, const bt_dispatch *dispatch,
                               bt_count *total, bt_error *error);

/* For the status of a pass over the diagram. If that lacked memory, this drops the diagram and
 * returns true, so that the question can be asked again without it. */
bool bt_part_query_drops_diagram(bt_part_query *self, bt_status status);

/* As bt_problem_count. The second tries to leave a diagram whose paths have been counted. */
bt_status bt_part_query_count(bt_part_query *self, uint64_t limit, bt_count *total,
                              bt_error *error);
bt_status bt_part_query_count_paths(bt_part_query *self, bt_count *total, bt_error *error);
bt_status bt_part_query_count_by_cost(bt_part_query *self, bt_histogram *histogram,
                                      bt_error *error);

/* Finds a solution of any cost, if there is one. */
bt_status bt_part_query_find(bt_part_query *self, bt_cover_best *found, bt_error *error);
/* Improves on `best`, which may have no solution yet, until it is the cheapest in the window. It
 * has none if there is none. From then on, the questions are about the solutions of that cost. */
bt_status bt_part_query_optimise(bt_part_query *self, bt_cover_best *best, bt_error *error);

/* The options of a solution are ascending. */
bt_status bt_part_query_list(bt_part_query *self, bt_solution_sink sink, bt_error *error);

#endif
