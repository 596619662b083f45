/* Takes a sweep through its stages: the trials of orders, the plan, and the steps. Two layers take
 * turns as the one that is read and the one that is written. */
#include "cover/sweep/sweep.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

enum {
    STATE_WORK = 10,
    USE_WORK = 6,
    PLANNING_USE_WORK = 20,
    SHARDS_PER_THREAD = 4,
    LEAST_SHARD_STATES = 2048,
    LEAST_SHARDED_STATES = 16384
};

static size_t uses_of(const bt_sweep *self)
{
    return self->index->cover->starts[self->index->options];
}

void bt_sweep_close(bt_sweep *sweep)
{
    for (size_t i = 0; sweep->step.leaving && i < sweep->layers->most_shards; i++) {
        bt_metered_close(&sweep->step.leaving[i].arc_starts, sweep->memory);
        bt_metered_close(&sweep->step.leaving[i].arcs, sweep->memory);
    }
    free(sweep->step.leaving);
    bt_metered_close(&sweep->step.conflicts, sweep->memory);
    bt_layer_close(&sweep->layers[0]);
    bt_layer_close(&sweep->layers[1]);
    bt_sweep_plan_close(&sweep->plan);
    bt_sweep_ordering_free(sweep->ordering);
    bt_memory_budget_return(sweep->memory, sweep->ordering_bytes + sweep->plan.bytes);
    *sweep = (bt_sweep){.memory = sweep->memory,
                        .threads = sweep->threads,
                        .work = sweep->work,
                        .states = sweep->states};
}

double bt_sweep_next_work(const bt_sweep *sweep)
{
    if (sweep->step.from)
        return bt_sweep_step_work(&sweep->step, sweep->next_arcs);
    return (double)(uses_of(sweep) * (sweep->ordered ? PLANNING_USE_WORK : USE_WORK));
}

double bt_sweep_expected_work(const bt_sweep *sweep)
{
    return sweep->ordering ? bt_sweep_ordering_best(sweep->ordering)->work : INFINITY;
}

/* --- Before the first step --- */

static bt_status try_order(bt_sweep *self, bt_error *error)
{
    if (!self->ordering) {
        size_t bytes = bt_sweep_ordering_bytes(self->index);
        if (!bt_memory_budget_take(self->memory, bytes))
            return bt_fail_budget(error, bytes);
        self->ordering_bytes = bytes;
        if (!(self->ordering = bt_sweep_ordering_new(self->index)))
            return bt_fail_memory(error);
    }
    bt_status status = bt_sweep_ordering_improve(self->ordering, &self->work, error);
    self->ordered = status == BT_END;
    return self->ordered ? BT_OK : status;
}

static bt_status open_layers(bt_sweep *self, bt_error *error)
{
    size_t shards = 1, threads = self->threads;
    while ((threads > 1 || self->always_shards) &&
           shards < bt_min(SHARDS_PER_THREAD * threads, BT_LAYER_MOST_SHARDS))
        shards *= 2;
    BT_TRY(bt_layer_open(&self->layers[0], self->plan.words, shards, self->memory, error));
    BT_TRY(bt_layer_open(&self->layers[1], self->plan.words, shards, self->memory, error));
    if (!(self->step.leaving =
              aligned_alloc(_Alignof(bt_shard_arcs), shards * sizeof(bt_shard_arcs))))
        return bt_fail_memory(error);
    memset(self->step.leaving, 0, shards * sizeof(bt_shard_arcs));
    return BT_OK;
}

static bt_status add_first_state(bt_sweep *self, bt_error *error)
{
    static const bt_limb ONE = 1;
    uint64_t first[BT_SWEEP_MOST_WORDS + 1];
    memcpy(first, self->plan.start, sizeof self->plan.start);
    first[self->plan.words] = (uintptr_t)&ONE;
    bt_layer_reshape(self->layers, !self->diagram, 0);
    BT_TRY(bt_layer_clear_shard(self->layers, 0, 1, error));
    return bt_layer_add(self->layers, 0, &(bt_layer_batch){.count = 1, .states = first}, error);
}

static bt_status begin(bt_sweep *self, bt_error *error)
{
    const bt_sweep_order *order = bt_sweep_ordering_best(self->ordering);
    self->work += PLANNING_USE_WORK * uses_of(self);
    BT_TRY(bt_sweep_plan_open(&self->plan, self->index, order, self->costs, self->memory, error));
    BT_TRY(open_layers(self, error));
    BT_TRY(add_first_state(self, error));
    self->step.plan = &self->plan;
    self->step.from = self->layers;
    return self->diagram ? bt_diagram_begin(self->diagram, order->steps, error) : BT_OK;
}

/* --- The steps --- */

static size_t count_arcs(const bt_sweep_step *step)
{
    size_t arcs = 0;
    for (size_t i = 0; i < (size_t)1 << step->from->shard_bits; i++)
        arcs += step->leaving[i].arc_count;
    return arcs;
}

/* The nodes of a layer are numbered shard by shard. */
static void copy_arcs(const bt_sweep_step *step, bt_diagram_layer *layer)
{
    unsigned bits = step->into->shard_bits;
    uint32_t offsets[BT_LAYER_MOST_SHARDS] = {0}, *start = layer->arc_starts, arcs = 0;
    for (size_t i = 1; i < (size_t)1 << bits; i++)
        offsets[i] = offsets[i - 1] + (uint32_t)step->into->shards[i - 1].count;
    for (size_t i = 0; i < (size_t)1 << step->from->shard_bits; i++) {
        const bt_shard_arcs *own = &step->leaving[i];
        const uint32_t *starts = own->arc_starts.items;
        const bt_diagram_arc *arc = own->arcs.items;
        for (size_t node = 0, nodes = step->from->shards[i].count; node < nodes; node++)
            *start++ = arcs + starts[node];
        for (size_t left = own->arc_count; left--; arc++)
            layer->arcs[arcs++] = (bt_diagram_arc){
                offsets[arc->target & ((1U << bits) - 1)] + (arc->target >> bits), arc->option};
    }
    *start = arcs;
}

static bt_status extend_diagram(bt_sweep *self, size_t arcs, bt_error *error)
{
    bt_diagram_layer *layer = &self->diagram->layers[self->step.number];
    BT_TRY(bt_diagram_allocate_arcs(self->diagram, layer, arcs, error));
    copy_arcs(&self->step, layer);
    layer[1].nodes = bt_layer_states(self->step.into);
    return BT_OK;
}

static unsigned shard_bits_for(const bt_sweep *self, size_t states)
{
    unsigned bits = 0;
    while ((size_t)2 << bits <= self->layers->most_shards &&
           (self->always_shards
                ? bits < self->step.number % 3
                : states >= bt_max(LEAST_SHARDED_STATES, (size_t)2 * LEAST_SHARD_STATES << bits)))
        bits++;
    return bits;
}

static bt_status take_step(bt_sweep *self, bt_progress_tracker *progress, bt_error *error)
{
    bt_sweep_step *step = &self->step;
    bt_layer *from = &self->layers[step->number % 2];
    size_t states = bt_layer_states(from);
    size_t options = bt_sweep_step_options(self->plan.order, step->number);
    if (bt_layer_limbs_for(from, states * (options + 1)) > from->limbs)
        BT_TRY(bt_layer_widen(from, error));
    step->into = &self->layers[(step->number + 1) % 2];
    step->keeps_shards = step->number < step->sharding.until;
    if (!step->keeps_shards)
        step->sharding = bt_sharding_choose(&self->plan, step->number, from,
                                            shard_bits_for(self, states), self->always_shards);
    BT_TRY(bt_sweep_step_take(step, progress, error));
    size_t arcs = count_arcs(step);
    self->work +=
        (uint64_t)bt_sweep_step_work(step, (double)arcs) + STATE_WORK * bt_layer_states(step->into);
    self->states += states;
    BT_TRY(self->diagram ? extend_diagram(self, arcs, error) : BT_OK);
    step->from = step->into;
    step->number++;
    return BT_OK;
}

bt_status bt_sweep_advance(bt_sweep *sweep, bt_progress_tracker *progress, bt_error *error)
{
    if (!sweep->ordered)
        return try_order(sweep, error);
    BT_TRY(sweep->step.from ? take_step(sweep, progress, error) : begin(sweep, error));
    if (sweep->step.number == sweep->plan.order->steps || !bt_layer_states(sweep->step.from))
        return BT_END;
    sweep->next_arcs = bt_sweep_step_guess_arcs(&sweep->step);
    return BT_OK;
}

/* --- The last layer --- */

static bt_status add_last_layer(const bt_sweep *self, bt_count *total, bt_histogram *histogram,
                                bt_error *error)
{
    const bt_layer *last = self->step.from;
    assert(last->limbs > 0);
    for (size_t shard = 0; shard < (size_t)1 << last->shard_bits; shard++)
        for (size_t i = 0; i < last->shards[shard].count; i++) {
            uint64_t *entry =
                (uint64_t *)last->shards[shard].entries.items + i * (last->words + last->limbs);
            bt_count count = bt_count_of_row(entry + last->words, last->limbs);
            BT_TRY(total ? bt_count_add(total, &count, error)
                         : bt_histogram_add(
                               histogram,
                               (double)((int64_t)entry[last->words - 1] - BT_SWEEP_COST_BIAS),
                               &count, error));
        }
    return BT_OK;
}

bt_status bt_sweep_total(const bt_sweep *sweep, bt_count *total, bt_error *error)
{
    return add_last_layer(sweep, total, NULL, error);
}

bt_status bt_sweep_by_cost(const bt_sweep *sweep, bt_histogram *histogram, bt_error *error)
{
    assert(sweep->costs.by_cost);
    return add_last_layer(sweep, NULL, histogram, error);
}
