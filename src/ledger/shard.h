/* Which units belong to a shard. Units are dealt in rounds, one to each shard, and each round
 * starts at a shard picked by a hash. So every shard gets its share of every stretch of units, and
 * no pattern in their costs lines up with one. Runs on different releases must agree on this. */
#ifndef BT_LEDGER_SHARD_H
#define BT_LEDGER_SHARD_H

#include "base/hash.h"

#include <assert.h>

enum { SHARDS_MAX = 10000000 };

/* The whole count is shard 0 of 1. */
typedef struct shard {
    uint64_t index, count;
} shard;

static inline uint64_t shard_of(uint64_t unit, uint64_t shards)
{
    return (unit + bt_hash_word(unit / shards) % shards) % shards;
}

/* In the last round, it may lie past the last unit. */
static inline uint64_t shard_unit(shard part, uint64_t round)
{
    assert(part.index < part.count);
    return round * part.count +
           (part.index + part.count - bt_hash_word(round) % part.count) % part.count;
}

static inline uint64_t shard_size(shard part, uint64_t units)
{
    return units / part.count + (shard_unit(part, units / part.count) < units);
}

#endif
