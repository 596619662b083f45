/*
 * The states of a sweep between two steps, as a hash table. A large layer has
 * several shards, so that threads can add to it at once. They do so in
 * batches, which also lets the processor fetch many slots ahead.
 */
#ifndef BT_COVER_SWEEP_LAYER_H
#define BT_COVER_SWEEP_LAYER_H

#include "base/metered_array.h"
#include "cover/sweep/row.h"

#include <backtrack/status.h>

#include <pthread.h>

enum { BT_LAYER_MOST_SHARDS = 256, BT_LAYER_BATCH = 512, BT_LAYER_LOOK_AHEAD = 32 };

typedef struct bt_layer_shard {
    _Alignas(64) pthread_mutex_t lock;
    bt_metered_array entries; /* each is a state and then its count */
    bt_metered_array slots;   /* of 32 bits: one more than an entry's number, or 0 */
    size_t count;
    unsigned slot_bits;
    bool failed;  /* to grow, so it may have no slots */
    bt_limb tops; /* the bits of the counts' top limbs */
} bt_layer_shard;

typedef struct bt_layer {
    size_t words, limbs; /* of a state, and of its count; the second may be 0 */
    unsigned shard_bits;
    bt_memory_budget *memory;
    bt_layer_shard *shards;
    size_t most_shards;
} bt_layer;

/* Close it even if it fails to open. */
bt_status bt_layer_open(bt_layer *layer, size_t words, size_t most_shards, bt_memory_budget *memory,
                        bt_error *error);
void bt_layer_close(bt_layer *layer);

/* After the first, each shard must be emptied by the second. `states` is about how many the layer
 * before had for it. */
void bt_layer_reshape(bt_layer *layer, size_t limbs, unsigned shard_bits);
bt_status bt_layer_clear_shard(bt_layer *layer, size_t shard, size_t states, bt_error *error);

size_t bt_layer_states(const bt_layer *layer);
/* The limbs that a sum of this many of its counts needs. */
size_t bt_layer_limbs_for(const bt_layer *layer, uint64_t terms);
/* Gives each count one more limb. The layer can then only be read. */
bt_status bt_layer_widen(bt_layer *layer, bt_error *error);

/* States that wait to be added to one shard. Each has one more word. That is the address of a count
 * to add to the state's. In a layer without counts, it is left alone. */
typedef struct bt_layer_batch {
    size_t count;
    uint64_t *states;
    uint32_t
        numbers[BT_LAYER_BATCH + BT_LAYER_LOOK_AHEAD]; /* get the states' numbers in the shard */
} bt_layer_batch;

/* Any thread may call this. */
bt_status bt_layer_add(bt_layer *layer, size_t shard, bt_layer_batch *batch, bt_error *error);

BT_INLINE uint64_t bt_layer_hash(const uint64_t *state, size_t words)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < words; i++) {
        hash = (hash ^ state[i]) * UINT64_C(0x9e3779b97f4a7c15);
        hash = (hash ^ hash >> 32) * UINT64_C(0xbf58476d1ce4e5b9);
    }
    return hash;
}

#endif
