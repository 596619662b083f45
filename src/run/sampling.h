/*
 * Uniform samples by unranking. A subject numbers its solutions from 0, in an
 * order that depends on its input alone. A sample is the solution of a random
 * number, so a seed gives the same samples with any threads and memory.
 *
 * Samples are made in batches, so that those in one subtree share the work of
 * finding it.
 */
#ifndef BT_RUN_SAMPLING_H
#define BT_RUN_SAMPLING_H

#include "base/count.h"
#include "run/settings.h"

typedef struct bt_draw {
    bt_count rank;       /* it has no capacity, and may be lowered on the way down */
    bt_choices solution; /* arrives empty */
    double cost;         /* arrives as 0 */
    uint64_t number;     /* of the sample, from 0 */
} bt_draw;

typedef struct bt_draw_batch {
    bt_draw *draws;
    size_t count;
    bt_limb *limbs; /* of the ranks */
} bt_draw_batch;

/* Gives each draw a new rank below `total`, which is not 0, and sorts them by that. A rank depends
 * on the seed, the total and the draw's number alone. */
bt_status bt_draw_batch_rank(bt_draw_batch *batch, const bt_count *total, uint64_t seed,
                             bt_error *error);

typedef struct bt_sampler {
    void *context;
    /* Ranks the draws, and fills in their solutions and costs. It may reorder them. */
    bt_status (*fill)(void *context, bt_draw_batch *batch, bt_error *error);
    size_t draw_bytes; /* about the most that a solution and its rank take */
    size_t memory;     /* for a batch */
    bool shrinks;      /* a batch that runs out of memory is made again with fewer draws */
} bt_sampler;

/* What the caller of a public function asks for. */
typedef struct bt_sample_request {
    uint64_t samples, seed;
    bt_costed_visit *visit;
    void *context;
} bt_sample_request;

/* Visits that many samples, in the order of their numbers. */
bt_status bt_sampler_run(const bt_sampler *sampler, uint64_t samples, const bt_settings *settings,
                         bt_costed_visit *visit, void *context, bt_error *error);

#endif
