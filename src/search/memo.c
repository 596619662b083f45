/* A concurrent hash table of subtree counts, with generational eviction. Keys are spread over
 * shards, each with a lock and two generations. Entries go into the young one. When that is full it
 * becomes the old one, whose entries are dropped unless they are asked for again in time. */
#include "search/memo.h"

#include "base/array.h"
#include "base/count.h"
#include "base/hash.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

enum { SHARDS_MAX = 256, LEAST_SHARD_BYTES = 1 << 20, FIRST_WORDS = 256, WORDS_PER_SLOT = 2 };
#define WORDS_MAX (UINT64_C(1) << 31)

typedef unsigned long word;

/* An entry is a word with the lengths of its key and count, and then the count and the key. A slot
 * has half of a hash, and one more than the place of its entry. */
typedef struct slot {
    uint32_t hash, place;
} slot;

/* Entries take three words or more, so at most two thirds of the slots fill. */
typedef struct generation {
    word *words;
    slot *slots;
    size_t used, capacity;
} generation;

typedef struct shard {
    _Alignas(64) pthread_mutex_t lock;
    generation young, old;
} shard;

struct bt_memo {
    size_t shard_count, most_words;
    shard shards[];
};

bt_memo *bt_memo_new(size_t memory, unsigned threads)
{
    assert(threads > 0);
    size_t shards = 1, wanted = bt_max(32 * (threads - 1), memory >> 28);
    while (shards < bt_min(wanted, SHARDS_MAX) && 2 * shards * LEAST_SHARD_BYTES <= memory)
        shards *= 2;
    bt_memo *self = aligned_alloc(_Alignof(bt_memo), sizeof *self + shards * sizeof(shard));
    if (!self)
        return NULL;
    size_t word_bytes = sizeof(word) + sizeof(slot) / WORDS_PER_SLOT;
    self->shard_count = shards;
    self->most_words = bt_min(memory / shards / 2 / word_bytes, WORDS_MAX);
    for (size_t i = 0; i < shards; i++)
        self->shards[i] = (shard){.lock = PTHREAD_MUTEX_INITIALIZER};
    return self;
}

void bt_memo_free(bt_memo *memo)
{
    for (size_t i = 0; memo && i < memo->shard_count; i++) {
        shard *at = &memo->shards[i];
        pthread_mutex_destroy(&at->lock);
        free(at->young.words);
        free(at->young.slots);
        free(at->old.words);
        free(at->old.slots);
    }
    free(memo);
}

static size_t slot_count(const generation *self)
{
    return self->capacity / WORDS_PER_SLOT;
}

static size_t first_slot(const generation *self, uint32_t hash)
{
    return (uint64_t)hash * slot_count(self) >> 32;
}

static size_t next_slot(const generation *self, size_t at)
{
    return at + 1 < slot_count(self) ? at + 1 : 0;
}

/* `found` borrows its limbs. */
static bool find(const generation *self, uint32_t hash, bt_key key, bt_count *found)
{
    if (!self->used)
        return false;
    for (size_t at = first_slot(self, hash); self->slots[at].place; at = next_slot(self, at)) {
        word *entry = self->words + self->slots[at].place - 1;
        if (self->slots[at].hash != hash || *entry >> 32 != key.length)
            continue;
        *found = (bt_count){.limbs = entry + 1, .length = (uint32_t)*entry};
        if (memcmp(found->limbs + found->length, key.bytes, key.length) == 0)
            return true;
    }
    return false;
}

static void add_slot(generation *self, slot added)
{
    assert(added.place && "a place of 0 marks an empty slot");
    size_t at = first_slot(self, added.hash);
    while (self->slots[at].place)
        at = next_slot(self, at);
    self->slots[at] = added;
}

static bool enlarge(generation *self, size_t capacity)
{
    assert(capacity > self->capacity && capacity <= WORDS_MAX);
    slot *slots = calloc(capacity / WORDS_PER_SLOT, sizeof *slots), *old = self->slots;
    word *words = slots ? realloc(self->words, capacity * sizeof *words) : NULL;
    if (!words) {
        free(slots);
        return false;
    }
    size_t old_count = slot_count(self);
    *self = (generation){words, slots, self->used, capacity};
    for (size_t at = 0; at < old_count; at++)
        if (old[at].place)
            add_slot(self, old[at]);
    free(old);
    return true;
}

static bool make_room(shard *self, size_t words, size_t most)
{
    generation *young = &self->young;
    if (words + FIRST_WORDS > most)
        return false;
    if (young->used + words > most) {
        generation dropped = self->old;
        self->old = *young;
        *young = dropped;
        young->used = 0;
        if (young->slots)
            memset(young->slots, 0, slot_count(young) * sizeof(slot));
    }
    size_t wanted = bt_max(2 * young->capacity, young->used + words + FIRST_WORDS);
    return young->used + words <= young->capacity || enlarge(young, bt_min(wanted, most));
}

static void insert(const bt_memo *memo, shard *self, uint32_t hash, bt_key key,
                   const bt_count *count)
{
    size_t words = 1 + count->length + key.length / sizeof(word) + 1;
    if (key.length > UINT32_MAX || !make_room(self, words, memo->most_words))
        return;
    assert(self->young.used + words <= self->young.capacity);
    word *entry = self->young.words + self->young.used;
    *entry = key.length << 32 | count->length;
    memcpy(entry + 1, count->limbs, count->length * sizeof(word));
    memcpy(entry + 1 + count->length, key.bytes, key.length);
    add_slot(&self->young, (slot){hash, (uint32_t)self->young.used + 1});
    self->young.used += words;
}

static shard *lock_shard(bt_memo *self, uint64_t hash)
{
    shard *found = &self->shards[hash >> 32 & (self->shard_count - 1)];
    pthread_mutex_lock(&found->lock);
    return found;
}

bt_status bt_memo_lookup(bt_memo *memo, bt_key key, bt_count *total, bool *hit, bt_error *error)
{
    uint64_t hash = bt_hash_bytes(key.bytes, key.length);
    shard *self = lock_shard(memo, hash);
    bt_count found;
    bool young = find(&self->young, (uint32_t)hash, key, &found);
    bool old = !young && find(&self->old, (uint32_t)hash, key, &found);
    *hit = young || old;
    bt_status status = *hit ? bt_count_add(total, &found, error) : BT_OK;
    /* Only if the generations need not change over, which would drop what is being copied. */
    if (old && self->young.used + found.length + key.length / sizeof(word) + 2 <= memo->most_words)
        insert(memo, self, (uint32_t)hash, key, &found);
    pthread_mutex_unlock(&self->lock);
    return status;
}

void bt_memo_store(bt_memo *memo, bt_key key, const bt_count *count)
{
    uint64_t hash = bt_hash_bytes(key.bytes, key.length);
    shard *self = lock_shard(memo, hash);
    bt_count found;
    if (!find(&self->young, (uint32_t)hash, key, &found))
        insert(memo, self, (uint32_t)hash, key, count);
    pthread_mutex_unlock(&self->lock);
}
