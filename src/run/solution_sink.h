/* The one way out for solutions: it passes them to the caller's visit, and stops at the limit. It
 * is for one thread at a time, so a search that has several holds a lock. */
#ifndef BT_RUN_SOLUTION_SINK_H
#define BT_RUN_SOLUTION_SINK_H

#include <backtrack/run.h>

#include <assert.h>

/* Set the first three fields, each of which may be 0. */
typedef struct bt_solution_sink {
    uint64_t limit;
    bt_solution_visit *visit;
    void *context;

    uint64_t found;  /* at most the limit, if there is one */
    bt_status ended; /* BT_LIMIT_REACHED or BT_CANCELLED, from then on */
} bt_solution_sink;

static inline bt_status bt_fail_stopped(bt_error *error)
{
    bt_fail(error, BT_CANCELLED, "the listing was stopped");
    return BT_CANCELLED;
}

/* Counts solutions that are not listed. */
static inline bt_status bt_solution_sink_add(bt_solution_sink *sink, uint64_t solutions,
                                             bt_error *error)
{
    if (sink->ended == BT_OK) {
        assert(!sink->limit || sink->found < sink->limit);
        bool reached = sink->limit && solutions >= sink->limit - sink->found;
        sink->found = reached ? sink->limit : sink->found + solutions;
        sink->ended = reached ? BT_LIMIT_REACHED : BT_OK;
    }
    return sink->ended == BT_CANCELLED ? bt_fail_stopped(error) : sink->ended;
}

static inline bt_status bt_solution_sink_list(bt_solution_sink *sink, const bt_choice *choices,
                                              size_t length, bt_error *error)
{
    if (sink->ended == BT_OK && !sink->visit(sink->context, choices, length))
        sink->ended = BT_CANCELLED;
    return bt_solution_sink_add(sink, 1, error);
}

#endif
