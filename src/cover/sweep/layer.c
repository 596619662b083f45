/* Open addressing with linear probing, in slots that are at most half full. The entries lie end to
 * end in the order of their arrival, so the next step reads them in one pass. */
#include "cover/sweep/layer.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_SLOT_BITS = 4, SLOTS_AHEAD = BT_LAYER_LOOK_AHEAD, ENTRIES_AHEAD = 12 };

static size_t shard_count(const bt_layer *layer)
{
    return (size_t)1 << layer->shard_bits;
}

bt_status bt_layer_open(bt_layer *layer, size_t words, size_t most_shards, bt_memory_budget *memory,
                        bt_error *error)
{
    *layer = (bt_layer){
        .words = words,
        .memory = memory,
        .shards = aligned_alloc(_Alignof(bt_layer_shard), most_shards * sizeof(bt_layer_shard))};
    if (!layer->shards)
        return bt_fail_memory(error);
    for (; layer->most_shards < most_shards; layer->most_shards++)
        layer->shards[layer->most_shards] = (bt_layer_shard){.lock = PTHREAD_MUTEX_INITIALIZER};
    return BT_OK;
}

void bt_layer_close(bt_layer *layer)
{
    for (size_t i = 0; i < layer->most_shards; i++) {
        pthread_mutex_destroy(&layer->shards[i].lock);
        bt_metered_close(&layer->shards[i].entries, layer->memory);
        bt_metered_close(&layer->shards[i].slots, layer->memory);
    }
    free(layer->shards);
    *layer = (bt_layer){0};
}

/* A state's number must fit in 32 bits together with that of its shard. */
static bt_status make_slots(const bt_layer *layer, bt_layer_shard *shard, size_t states,
                            bt_error *error)
{
    size_t stride = layer->words + layer->limbs;
    shard->slot_bits = LEAST_SLOT_BITS;
    while ((size_t)1 << shard->slot_bits < 2 * states)
        shard->slot_bits++;
    if (shard->slot_bits + layer->shard_bits > 32)
        return bt_fail(error, BT_OUT_OF_MEMORY, "a layer of the sweep has too many states");
    size_t mask = ((size_t)1 << shard->slot_bits) - 1;
    BT_TRY(bt_metered_allocate(&shard->slots, (mask + 1) * sizeof(uint32_t), layer->memory, error));
    uint32_t *slots = memset(shard->slots.items, 0, (mask + 1) * sizeof(uint32_t));
    for (size_t i = 0; i < shard->count; i++) {
        size_t at = (size_t)(bt_layer_hash((const uint64_t *)shard->entries.items + i * stride,
                                           layer->words) >>
                             (64 - shard->slot_bits));
        while (slots[at])
            at = (at + 1) & mask;
        slots[at] = (uint32_t)i + 1;
    }
    return BT_OK;
}

void bt_layer_reshape(bt_layer *layer, size_t limbs, unsigned shard_bits)
{
    layer->limbs = limbs;
    layer->shard_bits = shard_bits;
    assert(shard_count(layer) <= layer->most_shards);
}

bt_status bt_layer_clear_shard(bt_layer *layer, size_t shard, size_t states, bt_error *error)
{
    bt_layer_shard *own = &layer->shards[shard];
    own->count = own->tops = 0;
    return make_slots(layer, own, 2 * states + states / 2, error);
}

size_t bt_layer_states(const bt_layer *layer)
{
    size_t states = 0;
    for (size_t i = 0; i < shard_count(layer); i++)
        states += layer->shards[i].count;
    return states;
}

size_t bt_layer_limbs_for(const bt_layer *layer, uint64_t terms)
{
    bt_limb tops = 0;
    for (size_t i = 0; i < shard_count(layer); i++)
        tops |= layer->shards[i].tops;
    return layer->limbs ? bt_row_width_for(layer->limbs, tops, terms) : 0;
}

bt_status bt_layer_widen(bt_layer *layer, bt_error *error)
{
    size_t stride = layer->words + layer->limbs++;
    for (bt_layer_shard *shard = layer->shards; shard < layer->shards + shard_count(layer);
         shard++) {
        BT_TRY(bt_metered_reserve(&shard->entries, shard->count * (stride + 1) * sizeof(uint64_t),
                                  layer->memory, error));
        uint64_t *entries = shard->entries.items;
        for (size_t i = shard->count; i--;) {
            memmove(entries + i * (stride + 1), entries + i * stride, stride * sizeof *entries);
            entries[i * (stride + 1) + stride] = 0;
        }
        shard->tops = 0;
    }
    return BT_OK;
}

/* --- Adding --- */

BT_INLINE bool is_same(const uint64_t *first, const uint64_t *second, size_t words)
{
    uint64_t differences = 0;
    for (size_t i = 0; i < words; i++)
        differences |= first[i] ^ second[i];
    return !differences;
}

/* The state is first written where a new entry would lie. An empty slot then stands for that entry,
 * which spares the loop a branch that could not be predicted. */
BT_INLINE void insert(bt_layer_shard *shard, bt_layer_batch *batch, size_t words, size_t limbs)
{
    uint32_t *restrict slots = shard->slots.items, *restrict numbers = batch->numbers;
    uint64_t *restrict entries = shard->entries.items;
    const uint64_t *restrict states = batch->states;
    size_t stride = words + limbs, mask = ((size_t)1 << shard->slot_bits) - 1;
    size_t count = shard->count, waiting = batch->count;
    bt_limb tops = shard->tops;
    unsigned shift = 64 - shard->slot_bits;
    for (size_t i = 0; i < waiting; i++)
        numbers[i] = (uint32_t)(bt_layer_hash(states + i * (words + 1), words) >> shift);
    for (size_t i = 0; i < SLOTS_AHEAD; i++) {
        numbers[waiting + i] = 0;
        __builtin_prefetch(slots + numbers[i]);
    }
    for (size_t i = 0; i < waiting; i++, states += words + 1) {
        __builtin_prefetch(slots + numbers[i + SLOTS_AHEAD]);
        __builtin_prefetch(entries + bt_min(slots[numbers[i + ENTRIES_AHEAD]] - 1, count) * stride);
        uint64_t *entry = entries + count * stride;
        for (size_t word = 0; word < stride; word++)
            entry[word] = word < words ? states[word] : 0;
        size_t at = numbers[i], number;
        for (;; at = (at + 1) & mask) {
            number = bt_min(slots[at] - 1, count);
            entry = entries + number * stride;
            if (is_same(entry, states, words))
                break;
        }
        slots[at] = (uint32_t)number + 1;
        numbers[i] = (uint32_t)number;
        count += number == count;
        if (limbs) {
            const bt_limb *more;
            memcpy((void *)&more, states + words, sizeof more);
            bt_row_add(entry + words, limbs, more, limbs);
            tops |= entry[stride - 1];
        }
    }
    shard->count = count;
    shard->tops = tops;
}

static bt_status add_locked(const bt_layer *layer, bt_layer_shard *shard, bt_layer_batch *batch,
                            bt_error *error)
{
    size_t most = shard->count + batch->count, words = layer->words, limbs = layer->limbs;
    BT_TRY(bt_metered_reserve(&shard->entries, most * (words + limbs) * sizeof(uint64_t),
                              layer->memory, error));
    if (2 * most > (size_t)1 << shard->slot_bits)
        BT_TRY(make_slots(layer, shard, most, error));
    if (words == 1 && limbs == 0)
        insert(shard, batch, 1, 0);
    else if (words == 1 && limbs == 1)
        insert(shard, batch, 1, 1);
    else if (words == 1 && limbs == 2)
        insert(shard, batch, 1, 2);
    else if (words == 1 && limbs == 3)
        insert(shard, batch, 1, 3);
    else
        insert(shard, batch, words, limbs);
    return BT_OK;
}

bt_status bt_layer_add(bt_layer *layer, size_t shard, bt_layer_batch *batch, bt_error *error)
{
    assert(shard < shard_count(layer) && batch->count <= BT_LAYER_BATCH);
    bt_layer_shard *own = &layer->shards[shard];
    pthread_mutex_lock(&own->lock);
    bt_status status = own->failed ? bt_fail(error, BT_OUT_OF_MEMORY, "the memory budget ran out")
                                   : add_locked(layer, own, batch, error);
    own->failed = status != BT_OK;
    pthread_mutex_unlock(&own->lock);
    return status;
}
