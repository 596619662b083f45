/*
 * One question about a whole instance. It is asked of each independent part in
 * turn. A limit on the cost ties the parts together, so they are then left as
 * one, unless only the cheapest solutions are wanted.
 */
#ifndef BT_COVER_QUERY_H
#define BT_COVER_QUERY_H

#include "cover/part_query.h"
#include "cover/parts.h"

/* It points into itself, so it must stay where it was opened. */
typedef struct bt_cover_query {
    const bt_cover *cover;
    bt_settings settings;
    bt_progress_tracker progress;
    bt_cost_window window;
    bool optimal;
    size_t memory; /* for a part */
    bt_cover_parts parts;
    bool remembers; /* as in a part's query */
} bt_cover_query;

/* Checks the settings for costs. Close it even if it fails to open. */
bt_status bt_cover_query_open(bt_cover_query *self, const bt_cover *cover,
                              const bt_settings *settings, bt_error *error);
/* The same, for what completes a state of a part, whose options cost that much. It also finds the
 * parts. */
bt_status bt_cover_query_open_rest(bt_cover_query *self, const bt_part_query *above,
                                   bt_cover_state *state, double cost, bool whole, bt_error *error);
/* Returns `status`. */
bt_status bt_cover_query_close(bt_cover_query *self, bt_status status);

/* Finds the parts, as `how` and the window allow. */
bt_status bt_cover_query_divide(bt_cover_query *self, bt_cover_division how, bt_error *error);

/* That of each part, once they have been found. */
bt_cost_window bt_cover_query_part_window(const bt_cover_query *self);

/* Hears of a part, whose query is about the solutions that are wanted. BT_END says that it has
 * none. */
typedef bt_status bt_part_visit(void *context, const bt_cover_part *part, bt_part_query *query,
                                bt_error *error);
/* BT_END if there is no solution. That may show only after some parts have been visited. */
bt_status bt_cover_query_each_part(bt_cover_query *self, bt_part_visit *visit, void *context,
                                   bt_error *error);

/* Sets `total` to the product of the parts' counts, as bt_problem_count does. */
bt_status bt_cover_query_count(bt_cover_query *self, uint64_t limit, bt_count *total,
                               bt_error *error);
/* Counts what completes a state. */
bt_status bt_cover_count_rest(const bt_part_query *above, bt_cover_state *state, double cost,
                              bt_count *total, bt_error *error);

/* For an instance that has been left whole. */
bt_status bt_cover_query_list(bt_cover_query *self, bt_solution_sink sink, bt_error *error);

#endif
