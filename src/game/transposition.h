/* The transposition table: bounds on the scores of positions, shared by all threads.
 *
 * Keys are stored whole, so one position is never taken for another. A bucket is one cache line for
 * keys of one or two words. It is a sequence lock: its version is odd during a write, and a read
 * that overlaps one is a miss. Looking up and storing are inline, because the search spends much of
 * its time here. */
#ifndef BT_GAME_TRANSPOSITION_H
#define BT_GAME_TRANSPOSITION_H

#include "game/game.h"
#include "run/progress.h"

#include <assert.h>

/* A stored score is at most this many plies from the end. */
enum { BT_TT_PLIES = 4000 };

typedef struct bt_tt {
    size_t key_words, buckets;
    uint32_t age;
    char *memory;
} bt_tt;

/* Its key_words must be set, and the rest zero. */
bt_status bt_tt_grow(bt_tt *table, size_t budget, bt_progress_tracker *progress, bt_error *error);
/* Whether growing within the budget would gain much. */
bool bt_tt_can_grow(const bt_tt *table, size_t budget);
void bt_tt_close(bt_tt *table);

static inline size_t bt_tt_ways(size_t key_words)
{
    return key_words == 1 ? 5 : 3;
}

/* A bucket is the version, an entry word for each entry, and then the keys. */
static inline size_t bt_tt_bucket_bytes(size_t key_words)
{
    return 4 + bt_tt_ways(key_words) * (4 + key_words * sizeof(bt_word));
}

static inline size_t bt_tt_bytes(const bt_tt *table)
{
    return table->buckets * bt_tt_bucket_bytes(table->key_words);
}

typedef _Atomic uint32_t bt_bucket;

static inline bt_bucket *bt_tt_bucket(const bt_tt *table, const bt_word *key, size_t key_words)
{
    assert(table->buckets > 0 && key_words == table->key_words);
    size_t place = bt_hash_place(bt_words_hash(key, key_words), table->buckets);
    return (bt_bucket *)(table->memory + place * bt_tt_bucket_bytes(key_words));
}

static inline _Atomic bt_word *bt_bucket_key(bt_bucket *bucket, size_t way, size_t key_words)
{
    return (_Atomic bt_word *)(bucket + 1 + bt_tt_ways(key_words)) + way * key_words;
}

/* An entry word is the two bounds in 13 bits each, the age in 2 and the work in 4. An empty one is
 * 0. */
enum { BT_TT_ENTRY_ZERO = 4096, BT_TT_ENTRY_MASK = 8191 };

static inline bt_score bt_tt_entry_score(uint32_t field)
{
    return bt_score_unpack((int)(field & BT_TT_ENTRY_MASK) - BT_TT_ENTRY_ZERO,
                           BT_TT_ENTRY_ZERO - 1);
}

static inline uint32_t bt_tt_entry_field(bt_score score)
{
    return (uint32_t)(bt_score_pack(score, BT_TT_ENTRY_ZERO - 1) + BT_TT_ENTRY_ZERO);
}

#define BT_RELAXED(atomic) atomic_load_explicit(atomic, memory_order_relaxed)

/* The entry word for this key, or 0. No branch depends on the bucket. */
static inline uint32_t bt_bucket_match(bt_bucket *bucket, const bt_word *key, size_t key_words,
                                       size_t way)
{
    bt_word differences = 0;
    for (size_t i = 0; i < key_words; i++)
        differences |= key[i] ^ BT_RELAXED(bt_bucket_key(bucket, way, key_words) + i);
    return BT_RELAXED(&bucket[1 + way]) & -(uint32_t)!differences;
}

static inline bool bt_bucket_get(bt_bucket *bucket, const bt_word *key, size_t key_words,
                                 bt_bounds *bounds)
{
    uint32_t version = atomic_load_explicit(bucket, memory_order_acquire), entry = 0;
    for (size_t way = 0; way < bt_tt_ways(key_words); way++)
        entry |= bt_bucket_match(bucket, key, key_words, way);
    atomic_thread_fence(memory_order_acquire);
    if (!entry || version % 2 || BT_RELAXED(bucket) != version)
        return false;
    *bounds = (bt_bounds){bt_tt_entry_score(entry), bt_tt_entry_score(entry >> 13)};
    return true;
}

static inline uint32_t bt_tt_entry_merge(uint32_t entry, uint32_t old)
{
    uint32_t low = BT_TT_ENTRY_MASK, high = low << 13, work = 15U << 28;
    return ((entry & low) > (old & low) ? entry & low : old & low) |
           ((entry & high) < (old & high) ? entry & high : old & high) | (entry & 3U << 26) |
           ((entry & work) > (old & work) ? entry & work : old & work);
}

/* Joins the entry with this key, or else replaces the one that took least work, old ones first. */
static inline void bt_bucket_write(bt_bucket *bucket, const bt_word *key, size_t key_words,
                                   uint32_t entry)
{
    assert(entry && "an entry of 0 is an empty one");
    uint32_t cheapest = UINT32_MAX;
    for (uint32_t way = 0; way < bt_tt_ways(key_words); way++) {
        uint32_t old = BT_RELAXED(&bucket[1 + way]);
        if (bt_bucket_match(bucket, key, key_words, way)) {
            atomic_store_explicit(&bucket[1 + way], bt_tt_entry_merge(entry, old),
                                  memory_order_relaxed);
            return;
        }
        uint32_t worth = old ? 1 + (old >> 28) + ((old ^ entry) >> 26 & 3 ? 0 : 6) : 0;
        cheapest = worth * 8 + way < cheapest ? worth * 8 + way : cheapest;
    }
    for (size_t i = 0; i < key_words; i++)
        atomic_store_explicit(bt_bucket_key(bucket, cheapest % 8, key_words) + i, key[i],
                              memory_order_relaxed);
    atomic_store_explicit(&bucket[1 + cheapest % 8], entry, memory_order_relaxed);
}

/* `work` is from 0 to 15. A store that meets another is dropped. */
static inline void bt_bucket_put(bt_bucket *bucket, const bt_word *key, size_t key_words,
                                 bt_bounds bounds, uint32_t age, uint32_t work)
{
    assert(work <= 15);
    uint32_t version = BT_RELAXED(bucket) & ~1U;
    if (!atomic_compare_exchange_strong_explicit(bucket, &version, version + 1,
                                                 memory_order_acquire, memory_order_relaxed))
        return;
    atomic_thread_fence(memory_order_release);
    bt_bucket_write(bucket, key, key_words,
                    bt_tt_entry_field(bounds.low) | bt_tt_entry_field(bounds.high) << 13 |
                        age % 4 << 26 | work << 28);
    assert(BT_RELAXED(bucket) == version + 1 && "no other writer got in");
    atomic_store_explicit(bucket, version + 2, memory_order_release);
}

#endif
