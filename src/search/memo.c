/* A concurrent hash table, with generational eviction. Keys are spread over
 * shards, each with a lock and two generations. Entries go into the young one. When that is full it
 * becomes the old one, whose entries are dropped unless they are asked for again in time.
 *
 * That alone can take exponential time, if a search keeps needing what has just been dropped. So it
 * keeps tags of a sample of its keys for longer. When many of them come back, it asks for
 * more costly entries only. Those form layers across the tree, and what lies between is recomputed.
 */
#include "search/memo.h"

#include "base/array.h"
#include "base/count.h"
#include "base/hash.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

enum {
    SHARDS_MAX = 256,
    LEAST_SHARD_BYTES = 1 << 20,
    FIRST_WORDS = 256,
    WORDS_PER_SLOT = 2,
    LEAST_WORDS = 3
};
#define WORDS_MAX (UINT64_C(1) << 31)

enum { SAMPLES_PER_GENERATION = 64, TAGS = 1024, EFFORT_MAX = 1 << 24 };

typedef bt_limb word;

/* An entry is a word with the lengths of its key and value, and then the value and the key. A slot
 * has one more than the place of its entry in as many low bits as that needs, and bits of the hash
 * in the others. */
typedef uint32_t slot;

/* Entries take LEAST_WORDS or more, so at most two thirds of the slots fill. */
typedef struct generation {
    word *words;
    slot *slots;
    size_t used, capacity;
    slot place_mask;
} generation;

typedef struct shard {
    _Alignas(64) pthread_mutex_t lock;
    generation young, old;
} shard;

struct bt_memo {
    size_t shard_count, most_words;
    atomic_uint least_effort;
    /* The first shard stands for all, and its lock guards these. */
    unsigned sampled, returned; /* of the keys written to its young generation */
    uint16_t tags[TAGS];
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
    *self = (bt_memo){.shard_count = shards};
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

size_t bt_memo_bytes(const bt_memo *memo)
{
    size_t bytes = 0;
    for (const shard *at = memo->shards; at < memo->shards + memo->shard_count; at++)
        bytes += (at->young.used + at->old.used) * sizeof(word) +
                 (slot_count(&at->young) + slot_count(&at->old)) * sizeof(slot);
    return bytes;
}

static size_t first_slot(const generation *self, uint64_t hash)
{
    return (hash >> 32) * slot_count(self) >> 32;
}

static size_t next_slot(const generation *self, size_t at)
{
    return at + 1 < slot_count(self) ? at + 1 : 0;
}

static size_t entry_words(size_t key_length, size_t value_length)
{
    return bt_max(1 + value_length + (key_length + sizeof(word) - 1) / sizeof(word), LEAST_WORDS);
}

static bt_memo_value value_of(word *entry)
{
    return (bt_memo_value){.words = entry + 1, .length = (uint32_t)*entry};
}

static bt_key key_of(const word *entry)
{
    return (bt_key){.bytes = entry + 1 + (uint32_t)*entry, .length = *entry >> 32};
}

/* The key's entry, or NULL. */
static word *find(const generation *self, uint64_t hash, bt_key key)
{
    if (!self->used)
        return NULL;
    for (size_t at = first_slot(self, hash); self->slots[at]; at = next_slot(self, at)) {
        if ((self->slots[at] ^ (slot)hash) & ~self->place_mask)
            continue;
        word *entry = self->words + (self->slots[at] & self->place_mask) - 1;
        bt_key own = key_of(entry);
        if (own.length == key.length && memcmp(own.bytes, key.bytes, key.length) == 0)
            return entry;
    }
    return NULL;
}

static void add_slot(generation *self, uint64_t hash, size_t place)
{
    assert(place < self->place_mask);
    size_t at = first_slot(self, hash);
    while (self->slots[at])
        at = next_slot(self, at);
    self->slots[at] = ((slot)hash & ~self->place_mask) | (slot)(place + 1);
}

static bool enlarge(generation *self, size_t capacity)
{
    assert(capacity > self->capacity && capacity <= WORDS_MAX);
    slot *slots = calloc(capacity / WORDS_PER_SLOT, sizeof *slots);
    word *words = slots ? realloc(self->words, capacity * sizeof *words) : NULL;
    if (!words) {
        free(slots);
        return false;
    }
    free(self->slots);
    *self = (generation){.words = words,
                         .slots = slots,
                         .used = self->used,
                         .capacity = capacity,
                         .place_mask = UINT32_MAX >> __builtin_clz((uint32_t)capacity)};
    for (size_t place = 0; place < self->used;) {
        bt_key key = key_of(words + place);
        add_slot(self, bt_hash_bytes(key.bytes, key.length), place);
        place += entry_words(key.length, value_of(words + place).length);
    }
    return true;
}

/* A key's chance of being in the sample goes with the size of its entry. */
static void sample(bt_memo *self, uint64_t hash, size_t words)
{
    uint64_t mixed = bt_hash_word(hash);
    if ((mixed >> 32) * self->most_words >> 32 >= SAMPLES_PER_GENERATION * words)
        return;
    uint16_t *tag = &self->tags[mixed % TAGS], own = (uint16_t)(mixed >> 16) | 1;
    self->sampled++;
    self->returned += *tag == own;
    *tag = own;
}

static void adapt_effort(bt_memo *self)
{
    unsigned effort = self->least_effort;
    if (self->sampled < SAMPLES_PER_GENERATION / 4)
        return;
    if (4 * self->returned > self->sampled)
        self->least_effort = (unsigned)bt_min(effort + effort / 2 + 2, EFFORT_MAX);
    else if (16 * self->returned < self->sampled)
        self->least_effort = effort - (effort + 7) / 8;
    self->sampled = self->returned = 0;
}

const atomic_uint *bt_memo_least_effort(const bt_memo *memo)
{
    return &memo->least_effort;
}

static bool make_room(bt_memo *memo, shard *self, size_t words)
{
    size_t most = memo->most_words;
    generation *young = &self->young;
    if (words + FIRST_WORDS > most)
        return false;
    if (young->used + words > most) {
        if (self == memo->shards)
            adapt_effort(memo);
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

static void insert(bt_memo *memo, shard *self, uint64_t hash, bt_key key, bt_memo_value value)
{
    size_t words = entry_words(key.length, value.length);
    if (key.length > UINT32_MAX || !make_room(memo, self, words))
        return;
    assert(self->young.used + words <= self->young.capacity);
    word *entry = self->young.words + self->young.used;
    *entry = (word)key.length << 32 | value.length;
    memcpy(entry + 1, value.words, value.length * sizeof(word));
    memcpy(entry + 1 + value.length, key.bytes, key.length);
    add_slot(&self->young, hash, self->young.used);
    self->young.used += words;
}

static shard *lock_shard(bt_memo *self, uint64_t hash)
{
    shard *found = &self->shards[hash & (self->shard_count - 1)];
    pthread_mutex_lock(&found->lock);
    return found;
}

bt_status bt_memo_read(bt_memo *memo, bt_key key, bt_memo_reader *read, void *context, bool *hit,
                       bt_error *error)
{
    uint64_t hash = bt_hash_bytes(key.bytes, key.length);
    shard *self = lock_shard(memo, hash);
    word *young = find(&self->young, hash, key), *old = young ? NULL : find(&self->old, hash, key);
    *hit = young || old;
    bt_status status = *hit ? read(context, value_of(young ? young : old), error) : BT_OK;
    /* Only if the generations need not change over, which would drop what is being copied. */
    if (old && self->young.used + entry_words(key.length, value_of(old).length) <= memo->most_words)
        insert(memo, self, hash, key, value_of(old));
    pthread_mutex_unlock(&self->lock);
    return status;
}

void bt_memo_write(bt_memo *memo, bt_key key, bt_memo_value value)
{
    uint64_t hash = bt_hash_bytes(key.bytes, key.length);
    shard *self = lock_shard(memo, hash);
    word *known = find(&self->young, hash, key);
    if (!known && self == memo->shards)
        sample(memo, hash, entry_words(key.length, value.length));
    if (!known)
        insert(memo, self, hash, key, value);
    else if (value_of(known).length == value.length)
        memcpy(value_of(known).words, value.words, value.length * sizeof(word));
    pthread_mutex_unlock(&self->lock);
}

static bt_status add_count(void *total, bt_memo_value value, bt_error *error)
{
    return bt_count_add(total, &(bt_count){.limbs = value.words, .length = value.length}, error);
}

bt_status bt_memo_lookup(bt_memo *memo, bt_key key, bt_count *total, bool *hit, bt_error *error)
{
    return bt_memo_read(memo, key, add_count, total, hit, error);
}

void bt_memo_store(bt_memo *memo, bt_key key, const bt_count *count)
{
    bt_memo_write(memo, key, (bt_memo_value){.words = count->limbs, .length = count->length});
}
