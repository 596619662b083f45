/*
 * Expands the states of each shard, and gathers their successors in batches
 * for the shards of the next layer. The order in which states arrive depends
 * on the threads, but no answer does.
 */
#include "cover/sweep/step.h"

#include "base/array.h"
#include "base/bits.h"
#include "run/parallel_for.h"

#include <string.h>

enum {
    LEAST_TRANSPOSED = 48,
    WORK_PER_POLL = 1 << 20,
    ARC_WORK = 12,
    FEW_OPTIONS = 4,
    SAMPLED_STATES = 8
};

typedef struct shard_expansion {
    const bt_sweep_step *step;
    bt_shard_arcs *leaving;
    bt_progress_tracker *progress; /* on the caller's thread, and otherwise NULL */
    const bt_worker *worker;

    size_t shard;
    size_t destinations;   /* the shards that its successors go to; 0 if that is only one */
    bt_metered_array room; /* for the next three */
    bt_layer_batch *gathered, *by_shard;
    uint64_t *conflicts; /* the options that one state cannot take */
    bt_diagram_arc *arcs;
    size_t most_arcs;

    const uint32_t *options;
    size_t option_count, check_count;
    const uint64_t *masks;
    const bt_counter_check *checks;
} shard_expansion;

static size_t option_count(const bt_sweep_step *step)
{
    return bt_sweep_step_options(step->plan->order, step->number);
}

/* The words of a set of the step's options; 0 if they are tested one by one. */
static size_t set_words(const bt_sweep_step *step)
{
    return option_count(step) < LEAST_TRANSPOSED ? 0 : (option_count(step) + 63) / 64;
}

static size_t work_per_state(const bt_sweep_step *step)
{
    return 4 +
           step->plan->words * (set_words(step) ? 20 + 6 * set_words(step) : option_count(step));
}

static const uint64_t *option_masks(const bt_sweep_step *step)
{
    return step->plan->option_masks + bt_sweep_step_start(step->plan->order, step->number) *
                                          BT_OPTION_MASKS * step->plan->words;
}

double bt_sweep_step_work(const bt_sweep_step *step, double arcs)
{
    return (double)bt_layer_states(step->from) * (double)work_per_state(step) +
           arcs * (double)(ARC_WORK + 2 * (step->from->words + step->from->limbs)) +
           20 * (double)option_count(step) + 300;
}

double bt_sweep_step_guess_arcs(const bt_sweep_step *step)
{
    const bt_layer *from = step->from;
    size_t words = from->words, states = from->shards->count,
           sampled = bt_min(states, SAMPLED_STATES), arcs = sampled;
    if (option_count(step) < FEW_OPTIONS || !sampled)
        return 2 * (double)bt_layer_states(from);
    for (size_t i = 0; i < sampled; i++) {
        const uint64_t *state = (const uint64_t *)from->shards->entries.items +
                                i * states / sampled * (words + from->limbs);
        const uint64_t *masks = option_masks(step);
        for (size_t left = option_count(step); left--; masks += BT_OPTION_MASKS * words) {
            uint64_t conflicts = 0;
            for (size_t word = 0; word < words; word++)
                conflicts |= state[word] & masks[BT_OPTION_CONFLICT * words + word];
            arcs += !conflicts;
        }
    }
    return (double)bt_layer_states(from) * (double)arcs / (double)sampled;
}

/* --- One state --- */

static bt_status add_batch(shard_expansion *self, size_t shard, bt_layer_batch *batch,
                           bt_error *error)
{
    bt_layer *into = self->step->into;
    size_t stride = into->words + 1;
    BT_TRY(batch->count ? bt_layer_add(into, shard, batch, error) : BT_OK);
    for (size_t i = 0; !into->limbs && i < batch->count; i++)
        self->arcs[batch->states[i * stride + stride - 1]].target =
            batch->numbers[i] << into->shard_bits | (uint32_t)shard;
    batch->count = 0;
    return BT_OK;
}

BT_INLINE bt_status distribute(shard_expansion *self, size_t count, size_t words, bt_error *error)
{
    const bt_sharding sharding = self->step->sharding;
    for (const uint64_t *state = self->gathered->states; count--; state += words + 1) {
        size_t shard = bt_sharding_shard_of(&sharding, state, words);
        bt_layer_batch *batch = &self->by_shard[shard];
        memcpy(batch->states + batch->count * (words + 1), state, (words + 1) * sizeof *state);
        if (++batch->count == BT_LAYER_BATCH)
            BT_TRY(add_batch(self, shard, batch, error));
    }
    return BT_OK;
}

/* Passes on the first `count` states that have been gathered. */
static bt_status flush(shard_expansion *self, size_t count, bt_error *error)
{
    size_t words = self->step->plan->words;
    self->leaving->arc_count += count;
    self->gathered->count = count;
    if (!self->destinations)
        return add_batch(self, self->step->keeps_shards ? self->shard : 0, self->gathered, error);
    return words == 1 ? distribute(self, count, 1, error) : distribute(self, count, words, error);
}

BT_INLINE bool passes_checks(const bt_counter_check *check, size_t count, uint64_t *state,
                             size_t words)
{
    for (; count--; check++) {
        uint64_t *word = state + (words == 1 ? 0 : check->word),
                 value = *word >> check->shift & check->mask;
        if (value < check->low || value > check->high)
            return false;
        if (value >= check->free_low && value <= check->free_high)
            *word += (check->merged - value) << check->shift;
    }
    return true;
}

/* What is fixed in one build of the loop. */
typedef struct step_variant {
    size_t words;
    bool records, checks;
} step_variant;

/* What the loop keeps in registers. No other function sees it, so no store can change it. */
typedef struct loop_values {
    uint64_t required[BT_SWEEP_MOST_WORDS], kept[BT_SWEEP_MOST_WORDS];
    const uint64_t *option_masks;
    size_t option_count;
    size_t arcs;       /* that have been recorded */
    uint64_t *waiting; /* the states that have been gathered, and their number */
    size_t count;
} loop_values;

/* A faulty state is written too, and then not counted, since that takes no branch. */
BT_INLINE bt_status add_state(shard_expansion *self, loop_values *loop, const uint64_t *state,
                              uint64_t extra, bool faulty, step_variant how, bt_error *error)
{
    uint64_t *waiting = loop->waiting + loop->count * (how.words + 1);
    for (size_t i = 0; i < how.words; i++)
        waiting[i] = state[i]; /* NOLINT(*uninitialized.Assign): `follow` has set how.words */
    waiting[how.words] = extra;
    loop->arcs += !faulty;
    loop->count += !faulty;
    if (__builtin_expect(loop->count < BT_LAYER_BATCH, 1))
        return BT_OK;
    loop->count = 0;
    return flush(self, BT_LAYER_BATCH, error);
}

/* Takes the option at that place in the step, or with `skips` none. */
BT_INLINE bt_status follow(shard_expansion *self, loop_values *loop, const uint64_t *from,
                           const uint64_t *entry, size_t place, bool skips, step_variant how,
                           bt_error *error)
{
    size_t words = how.words;
    const uint64_t *masks = loop->option_masks + place * BT_OPTION_MASKS * words;
    uint64_t state[BT_SWEEP_MOST_WORDS], faults = 0;
    for (size_t i = 0; i < words; i++) {
        state[i] = skips ? from[i] : from[i] | masks[BT_OPTION_SET * words + i];
        state[i] += !skips && how.checks ? masks[BT_OPTION_ADD * words + i] : 0;
        faults |= loop->required[i] & ~state[i];
        faults |= skips ? 0 : masks[BT_OPTION_CONFLICT * words + i] & from[i];
    }
    if (how.checks && (faults || !passes_checks(self->checks, self->check_count, state, words)))
        return BT_OK;
    for (size_t i = 0; i < words; i++)
        state[i] &= loop->kept[i];
    if (how.records)
        self->arcs[loop->arcs].option = skips ? BT_NO_OPTION : self->options[place];
    return add_state(self, loop, state, how.records ? loop->arcs : (uintptr_t)(entry + words),
                     faults, how, error);
}

static const uint64_t *find_conflicts(const shard_expansion *self, const uint64_t *state)
{
    size_t width = set_words(self->step), words = self->step->plan->words;
    uint64_t *restrict found = memset(self->conflicts, 0, width * sizeof *found);
    for (size_t word = 0; word < words; word++)
        for (uint64_t rest = state[word] & self->step->conflicting[word]; rest; rest &= rest - 1) {
            const uint64_t *restrict set = (const uint64_t *)self->step->conflicts.items +
                                           (64 * word + (size_t)bt_bits_first(rest)) * width;
            for (size_t i = 0; i < width; i++)
                found[i] |= set[i];
        }
    if (self->option_count % 64)
        found[width - 1] |= UINT64_MAX << self->option_count % 64;
    return found;
}

BT_INLINE bt_status expand_state(shard_expansion *self, loop_values *loop, const uint64_t *entry,
                                 step_variant how, bt_error *error)
{
    size_t count = loop->option_count;
    uint64_t from[BT_SWEEP_MOST_WORDS], blocked = 0;
    for (size_t i = 0; i < how.words; i++) {
        from[i] = entry[i];
        blocked |= count < FEW_OPTIONS ? 0 : from[i] & self->masks[BT_STEP_SHARED * how.words + i];
    }
    if (!blocked && count < LEAST_TRANSPOSED) {
        for (size_t place = 0; place < count; place++)
            BT_TRY(follow(self, loop, from, entry, place, false, how, error));
    } else if (!blocked) {
        const uint64_t *conflicts = find_conflicts(self, entry);
        for (size_t word = 0; 64 * word < count; word++)
            for (uint64_t rest = ~conflicts[word]; rest; rest &= rest - 1)
                BT_TRY(follow(self, loop, from, entry, 64 * word + (size_t)bt_bits_first(rest),
                              false, how, error));
    }
    return follow(self, loop, from, entry, 0, true, how, error);
}

/* --- One shard --- */

static bt_status reserve_arcs(shard_expansion *self, size_t arcs, bt_error *error)
{
    if (arcs >= UINT32_MAX)
        return bt_fail(error, BT_OUT_OF_MEMORY, "a layer of the sweep has too many arcs");
    BT_TRY(bt_metered_reserve(&self->leaving->arcs, arcs * sizeof(bt_diagram_arc),
                              self->step->into->memory, error));
    self->arcs = self->leaving->arcs.items;
    self->most_arcs = bt_min(self->leaving->arcs.bytes / sizeof(bt_diagram_arc), UINT32_MAX - 1);
    return BT_OK;
}

static bt_status poll(const shard_expansion *self, bt_error *error)
{
    return self->progress                    ? bt_progress_poll(self->progress, error)
           : bt_worker_stopped(self->worker) ? BT_CANCELLED
                                             : BT_OK;
}

BT_INLINE bt_status expand_states(shard_expansion *self, const bt_layer_shard *shard,
                                  step_variant how, bt_error *error)
{
    size_t stride = how.words + self->step->from->limbs, states = shard->count;
    size_t per_poll = WORK_PER_POLL / (4 * self->option_count + stride + 16) + 1;
    const uint64_t *entry = shard->entries.items;
    uint32_t *arc_starts = self->leaving->arc_starts.items;
    loop_values loop = {.option_masks = option_masks(self->step),
                        .option_count = self->option_count,
                        .waiting = self->gathered->states};
    for (size_t i = 0; i < how.words; i++) {
        loop.required[i] = self->masks[BT_STEP_REQUIRED * how.words + i];
        loop.kept[i] = self->masks[BT_STEP_KEPT * how.words + i];
    }
    for (size_t at = 0; at < states;) {
        BT_TRY(poll(self, error));
        for (size_t end = bt_min(at + per_poll, states); at < end; at++, entry += stride) {
            if (how.records && loop.arcs + loop.option_count >= self->most_arcs)
                BT_TRY(reserve_arcs(self, loop.arcs + loop.option_count + 1, error));
            if (how.records)
                arc_starts[at] = (uint32_t)loop.arcs;
            BT_TRY(expand_state(self, &loop, entry, how, error));
        }
    }
    return flush(self, loop.count, error);
}

#define DEFINE(name, words, records, checks)                                                       \
    __attribute__((noinline)) static bt_status name(shard_expansion *self,                         \
                                                    const bt_layer_shard *shard, bt_error *error)  \
    {                                                                                              \
        return expand_states(self, shard, (step_variant){words, records, checks}, error);          \
    }

DEFINE(count_plain, 1, false, false)
DEFINE(record_plain, 1, true, false)
DEFINE(expand_one_word, 1, !self->step->into->limbs, true)
DEFINE(expand_any, self->step->plan->words, !self->step->into->limbs, true)

static bt_status expand_by_variant(shard_expansion *self, const bt_layer_shard *shard,
                                   bt_error *error)
{
    if (self->step->plan->words > 1)
        return expand_any(self, shard, error);
    if (self->check_count)
        return expand_one_word(self, shard, error);
    return (self->step->into->limbs ? count_plain : record_plain)(self, shard, error);
}

static bt_status prepare(shard_expansion *self, size_t states, bt_error *error)
{
    const bt_layer *into = self->step->into;
    size_t batches = 1 + self->destinations, batch_words = BT_LAYER_BATCH * (into->words + 1);
    BT_TRY(bt_metered_allocate(&self->room,
                               batches * (sizeof(bt_layer_batch) + batch_words * sizeof(uint64_t)) +
                                   set_words(self->step) * sizeof(uint64_t),
                               into->memory, error));
    self->gathered = self->room.items;
    self->by_shard = self->gathered + 1;
    self->conflicts = (uint64_t *)(self->gathered + batches);
    for (size_t i = 0; i < batches; i++) {
        self->gathered[i].count = 0;
        self->gathered[i].states = self->conflicts + set_words(self->step) + i * batch_words;
    }
    self->leaving->arc_count = 0;
    return into->limbs ? BT_OK
                       : bt_metered_reserve(&self->leaving->arc_starts, states * sizeof(uint32_t),
                                            into->memory, error);
}

static bt_status expand_shard(const bt_sweep_step *step, size_t shard,
                              bt_progress_tracker *progress, const bt_worker *worker,
                              bt_error *error)
{
    const bt_sweep_plan *plan = step->plan;
    size_t first = bt_sweep_step_start(plan->order, step->number);
    const size_t *checks = plan->check_starts + step->number;
    shard_expansion self = {.step = step,
                            .leaving = &step->leaving[shard],
                            .progress = progress,
                            .worker = worker,
                            .shard = shard,
                            .destinations = step->keeps_shards || !step->into->shard_bits
                                                ? 0
                                                : (size_t)1 << step->into->shard_bits,
                            .options = plan->order->options + first,
                            .option_count = option_count(step),
                            .check_count = checks[1] - checks[0],
                            .masks = plan->step_masks + step->number * BT_STEP_MASKS * plan->words,

                            .checks = plan->checks + checks[0]};
    bt_status status =
        step->keeps_shards
            ? bt_layer_clear_shard(step->into, shard, step->from->shards[shard].count, error)
            : BT_OK;
    if (status == BT_OK)
        status = prepare(&self, step->from->shards[shard].count, error);
    if (status == BT_OK)
        status = expand_by_variant(&self, &step->from->shards[shard], error);
    for (size_t i = 0; i < self.destinations && status == BT_OK; i++) {
        size_t destination = (i + shard) % self.destinations;
        status = add_batch(&self, destination, &self.by_shard[destination], error);
    }
    bt_metered_close(&self.room, step->into->memory);
    return status;
}

static bt_status expand_on_worker(void *step, uint64_t shard, const bt_worker *worker,
                                  bt_error *error)
{
    return expand_shard(step, (size_t)shard, NULL, worker, error);
}

/* --- The whole step --- */

static bt_status transpose_conflicts(bt_sweep_step *self, bt_error *error)
{
    const bt_sweep_plan *plan = self->plan;
    size_t width = set_words(self), bytes = 64 * plan->words * width * sizeof(uint64_t);
    const uint64_t *masks = option_masks(self) + BT_OPTION_CONFLICT * plan->words;
    BT_TRY(bt_metered_allocate(&self->conflicts, bytes, self->into->memory, error));
    uint64_t *sets = memset(self->conflicts.items, 0, bytes);
    memset(self->conflicting, 0, sizeof self->conflicting);
    for (size_t place = 0; place < option_count(self);
         place++, masks += BT_OPTION_MASKS * plan->words)
        for (size_t word = 0; word < plan->words; word++) {
            self->conflicting[word] |= masks[word];
            for (uint64_t rest = masks[word]; rest; rest &= rest - 1)
                sets[(64 * word + (size_t)bt_bits_first(rest)) * width + place / 64] |=
                    UINT64_C(1) << place % 64;
        }
    return BT_OK;
}

bt_status bt_sweep_step_take(bt_sweep_step *step, bt_progress_tracker *progress, bt_error *error)
{
    size_t states = bt_layer_states(step->from);
    bt_layer_reshape(step->into, step->from->limbs, step->sharding.bits);
    for (size_t i = 0; !step->keeps_shards && i < (size_t)1 << step->sharding.bits; i++)
        BT_TRY(bt_layer_clear_shard(step->into, i, states >> step->sharding.bits, error));
    BT_TRY(set_words(step) ? transpose_conflicts(step, error) : BT_OK);
    size_t shards = (size_t)1 << step->from->shard_bits;
    if (shards > 1 && progress->settings.threads > 1)
        return bt_parallel_for(progress, shards, expand_on_worker, step, error);
    for (size_t shard = 0; shard < shards; shard++)
        BT_TRY(expand_shard(step, shard, progress, NULL, error));
    return BT_OK;
}
