/* Looks ahead through the plan, for as long as the bits that no step has touched still tell enough
 * of a sample of the states apart. */
#include "cover/sweep/sharding.h"

#include "base/array.h"

#include <string.h>

enum { SAMPLE = 256, MOST_STEPS = 64, VALUES_PER_SHARD = 3 };

static void drop_touched(const bt_sweep_plan *plan, size_t step, uint64_t *bits)
{
    size_t words = plan->words;
    for (size_t word = 0; word < words; word++) {
        bits[word] &= plan->step_masks[(step * BT_STEP_MASKS + BT_STEP_KEPT) * words + word];
        for (size_t i = bt_sweep_step_start(plan->order, step); i < plan->order->step_ends[step];
             i++)
            bits[word] &= ~plan->option_masks[(i * BT_OPTION_MASKS + BT_OPTION_SET) * words + word];
    }
    for (size_t i = plan->check_starts[step]; i < plan->check_starts[step + 1]; i++)
        bits[plan->checks[i].word] &= ~(plan->checks[i].mask << plan->checks[i].shift);
}

/* The pairs in a sample of the layer that agree on these bits. */
static size_t count_collisions(const bt_layer *layer, const uint64_t *bits)
{
    uint64_t hashes[SAMPLE], state[BT_SWEEP_MOST_WORDS];
    size_t count = 0, pairs = 0;
    for (size_t i = 0; i < SAMPLE; i++) {
        const bt_layer_shard *shard = &layer->shards[i % ((size_t)1 << layer->shard_bits)];
        const uint64_t *entries = shard->entries.items;
        for (size_t word = 0; shard->count && word < layer->words; word++)
            state[word] =
                entries[i * shard->count / SAMPLE * (layer->words + layer->limbs) + word] &
                bits[word];
        hashes[count++] = shard->count ? bt_layer_hash(state, layer->words) : 0;
    }
    bt_sort_words(hashes, count);
    for (size_t i = 1, equal = 0; i < count; i++)
        pairs += equal = hashes[i] == hashes[i - 1] ? equal + 1 : 0;
    return pairs;
}

/* The step itself may touch the bits, since its successors are distributed anyway. */
bt_sharding bt_sharding_choose(const bt_sweep_plan *plan, size_t step, const bt_layer *before,
                               unsigned bits, bool stress_test)
{
    bt_sharding made = {.bits = bits, .until = step + 1}, next;
    size_t most_collisions = SAMPLE * SAMPLE / 2 / VALUES_PER_SHARD >> bits;
    memset(made.hashed, 0xff, sizeof made.hashed);
    for (next = made; bits && next.until < bt_min(step + MOST_STEPS, plan->order->steps);
         made = next) {
        drop_touched(plan, next.until++, next.hashed);
        if (stress_test ? next.until > step + 3
                        : count_collisions(before, next.hashed) > most_collisions)
            break;
    }
    return made;
}
