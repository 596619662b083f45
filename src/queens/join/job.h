/* The join as a job for the thread pool. A unit of the job is a batch of the plan's sets of columns
 * where those are quick, and a slice of one where they take long. Ledgers rely on the very numbers,
 * so a change to them, here or in the plan, needs a new scheme beside this one. */
#ifndef BT_QUEENS_JOIN_JOB_H
#define BT_QUEENS_JOIN_JOB_H

#include "queens/gpu/gpu.h"
#include "queens/join/cpu_worker.h"

typedef struct bt_join {
    const bt_kernel *kernel;
    bool checking; /* CPUs cut the lists in other places, and devices take other keys and words */
    bt_gpus gpus;
    bt_plan plan;
    double length; /* of a list of halves: a mean, from seeded probes */

    uint64_t units, batch;
    int cuts;
    uint64_t stride; /* from one unit's batch to the next one's; 1 where they share tables */
} bt_join;

/* For the caller to free(). NULL without memory. It has no units until it is cut. */
bt_join *bt_join_new(const bt_squares *squares, const bt_kernel *kernel);

/* Makes about `wanted` units, or the usual number for 0; but more where they would be long. */
void bt_join_cut(bt_join *join, uint64_t wanted);
/* Makes units that are in order, and as short as gives a fair idea of the time. */
void bt_join_cut_for_timing(bt_join *join);
/* The first set of a unit's batch. */
uint64_t bt_join_first_set(const bt_join *join, uint64_t unit);
/* Whether a count finds most of its tables already made. */
bool bt_join_shares_tables(const bt_join *join);

/* `join` must outlive the job. */
bt_job bt_join_job(bt_join *join);

#endif
