/*
 * Frontier-based search, which counts the solutions of a narrow instance
 * without visiting them.
 *
 * It decides the options in a fixed order. Partial solutions that leave the
 * open items in the same state have the same completions, so a layer keeps
 * each state once, with the number of ways to reach it. It can keep the arcs
 * between the layers instead, which make a decision diagram.
 *
 * The caller advances it a little at a time, so that it can take turns with a
 * search.
 */
#ifndef BT_COVER_SWEEP_SWEEP_H
#define BT_COVER_SWEEP_SWEEP_H

#include "cover/sweep/ordering.h"
#include "cover/sweep/step.h"
#include "search/histogram.h"

/* Set the first group of fields, and the rest to zero. */
typedef struct bt_sweep {
    const bt_cover_index *index;
    bt_sweep_costs costs;
    bt_memory_budget *memory;
    unsigned threads;    /* the most that any step will get */
    bt_diagram *diagram; /* optional: to be built, in place of counting */
    bool always_shards;  /* for tests */

    uint64_t work;   /* so far, in about nanoseconds */
    uint64_t states; /* so far */
    bt_sweep_ordering *ordering;
    size_t ordering_bytes;
    bool ordered;
    bt_sweep_plan plan;
    bt_layer layers[2];
    bt_sweep_step step;
    double next_arcs; /* a guess */
} bt_sweep;

/* Returns its memory to the budget, and leaves the diagram. It may be closed twice. */
void bt_sweep_close(bt_sweep *sweep);

/* About what the next advance will add to `work`. */
double bt_sweep_next_work(const bt_sweep *sweep);
/* The estimate of the best order, and infinity until an order has been tried. */
double bt_sweep_expected_work(const bt_sweep *sweep);

/* Tries one order, or takes one step. BT_END when it has finished, and BT_OUT_OF_MEMORY if it
 * cannot. The instance must be as a plan needs it. */
bt_status bt_sweep_advance(bt_sweep *sweep, bt_progress_tracker *progress, bt_error *error);

/* For a sweep that has finished, and built no diagram. Each adds to its argument. */
bt_status bt_sweep_total(const bt_sweep *sweep, bt_count *total, bt_error *error);
bt_status bt_sweep_by_cost(const bt_sweep *sweep, bt_histogram *histogram, bt_error *error);

#endif
