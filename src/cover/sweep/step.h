/*
 * One step of a sweep: takes each state of a layer through each option of the
 * step, and through none, into the next layer.
 */
#ifndef BT_COVER_SWEEP_STEP_H
#define BT_COVER_SWEEP_STEP_H

#include "cover/sweep/diagram.h"
#include "cover/sweep/layer.h"
#include "cover/sweep/plan.h"
#include "cover/sweep/sharding.h"

/* The arcs that leave one shard. They are counted in any case, and recorded for a diagram. A target
 * is a state's number, and its shard's in the low bits. */
typedef struct bt_shard_arcs {
    _Alignas(64) bt_metered_array arc_starts;
    bt_metered_array arcs;
    size_t arc_count;
} bt_shard_arcs;

typedef struct bt_sweep_step {
    const bt_sweep_plan *plan;
    size_t number;
    const bt_layer *from;
    bt_layer *into;         /* if it has no counts, the arcs are recorded */
    bt_sharding sharding;   /* of the next layer */
    bool keeps_shards;      /* each state's successors are in the shard of the same number */
    bt_shard_arcs *leaving; /* by shard */
    /* For a step of many options, by bit of a state: the set of those that conflict with it. */
    bt_metered_array conflicts;
    uint64_t conflicting[BT_SWEEP_MOST_WORDS]; /* the bits whose sets are not empty */
} bt_sweep_step;

/* About the nanoseconds that it takes, if it has that many arcs. */
double bt_sweep_step_work(const bt_sweep_step *step, double arcs);
/* From a few of its states. */
double bt_sweep_step_guess_arcs(const bt_sweep_step *step);

/* Takes the step, on the run's threads if the layer has several shards. */
bt_status bt_sweep_step_take(bt_sweep_step *step, bt_progress_tracker *progress, bt_error *error);

#endif
