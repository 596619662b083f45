/*
 * How the states of a layer are divided among its shards.
 *
 * A shard is chosen by a hash of some bits of the state. If a step touches
 * none of those, every state's successors stay in its shard. Threads then share nothing.
 */
#ifndef BT_COVER_SWEEP_SHARDING_H
#define BT_COVER_SWEEP_SHARDING_H

#include "cover/sweep/layer.h"
#include "cover/sweep/plan.h"

/* All zeros is one shard. */
typedef struct bt_sharding {
    unsigned bits; /* of a shard's number */
    uint64_t hashed[BT_SWEEP_MOST_WORDS];
    size_t until; /* the steps before this one touch no hashed bit */
} bt_sharding;

/* For the layer after that step, given the one before it. It hashes the bits that stay untouched
 * for longest. A stress test looks two steps ahead, however uneven that makes the shards. */
bt_sharding bt_sharding_choose(const bt_sweep_plan *plan, size_t step, const bt_layer *before,
                               unsigned bits, bool stress_test);

/* A slot is chosen by the top 32 bits of a hash at most, and a shard by some of the others. */
BT_INLINE size_t bt_sharding_shard_of(const bt_sharding *sharding, const uint64_t *state,
                                      size_t words)
{
    uint64_t hashed[BT_SWEEP_MOST_WORDS];
    for (size_t i = 0; i < words; i++)
        hashed[i] = state[i] & sharding->hashed[i];
    return bt_layer_hash(hashed, words) >> 24 & (((size_t)1 << sharding->bits) - 1);
}

#endif
