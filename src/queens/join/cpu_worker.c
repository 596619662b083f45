/* Counts one set of columns: its top halves meet its bottom halves. Where a list does not fit the
 * memory, the slice is cut in two and each is a task. If that has not helped after many cuts, each
 * part of one list meets each part of the other. */
#include "queens/join/cpu_worker.h"

#include "base/array.h"
#include "queens/join/halves.h"
#include "queens/join/sieve.h"

#include <assert.h>
#include <stdlib.h>

struct bt_cpu_worker {
    bt_quadrant_cache cache;
    bt_sieve sieve;
    bt_halves halves[2];

    bt_set set;
    bt_slice slice;
    bool ties_only;
    int most_cuts, too_long; /* the half whose list did not fit */
    bt_span tops;
    uint64_t pairs;
    bt_error *error;
};

/* Of what is left after a fixed megabyte: two lists take 10/16; six tables' worth take 4/16;
 * kept tables take 1/16; and narrow words take 1/16. */
bt_cpu_worker_limits bt_cpu_worker_limits_for(size_t memory)
{
    assert(memory >= BT_CPU_WORKER_LEAST_MEMORY);
    size_t share = (memory - (1 << 20)) / 16;
    return (bt_cpu_worker_limits){
        .list = bt_min(5 * share / sizeof(uint64_t), INT32_MAX),
        .cuts = 24,
        .narrow = bt_min(share / ((2 + BT_STREAMS) * sizeof(uint32_t)), 1 << 18),
        .narrow_pairs = 1 << 28,
        .piece = BT_PIECE,
        .table = bt_min(4 * share / (6 * sizeof(uint64_t)), INT32_MAX),
        .kept_bytes = bt_min(share, 64 << 20),
    };
}

/* BT_END ends the making of halves, so that add_pairs can cut the slice. No pair of the slice
 * has been counted by then. */
static bt_status check_fit(bt_cpu_worker *self, int half, bool full)
{
    self->too_long = half;
    return full && self->slice.cuts < self->most_cuts ? BT_END : BT_OK;
}

static bt_status take_bottoms(void *context, bt_span bottoms, bool full)
{
    bt_cpu_worker *self = context;
    uint64_t pairs;
    BT_TRY(check_fit(self, BT_BOTTOM, full));
    BT_TRY(bt_sieve_count(&self->sieve, self->tops, bottoms, &pairs));
    return __builtin_add_overflow(self->pairs, pairs, &self->pairs)
               ? bt_plan_fail_overflow(self->error)
               : BT_OK;
}

static bt_status make(bt_cpu_worker *self, int half)
{
    return bt_halves_make(&self->halves[half], &self->set, &self->slice, self->ties_only,
                          self->error);
}

static bt_status take_tops(void *context, bt_span tops, bool full)
{
    bt_cpu_worker *self = context;
    BT_TRY(check_fit(self, BT_TOP, full));
    self->tops = tops;
    return make(self, BT_BOTTOM);
}

static bt_status add_pairs(bt_cpu_worker *self, bt_slice slice)
{
    self->slice = slice;
    bt_status status = make(self, BT_TOP);
    if (status != BT_END)
        return status;
    assert(slice.cuts < self->most_cuts);
    int half = self->too_long;
    BT_TRY(add_pairs(self, bt_slice_cut(slice, half, true)));
    return add_pairs(self, bt_slice_cut(slice, half, false));
}

bt_status bt_cpu_worker_new(const bt_plan *plan, const bt_kernel *kernel,
                            bt_cpu_worker_limits limits, bt_stop *stop, bt_cpu_worker **cpu_worker,
                            bt_error *error)
{
    assert(limits.piece > 0 && limits.piece <= BT_PIECE && limits.piece <= limits.list);
    bt_cpu_worker *self = calloc(1, sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    self->cache = (bt_quadrant_cache){
        .plan = plan, .stop = stop, .keep_limit = limits.kept_bytes, .found.limit = limits.table};
    self->sieve = (bt_sieve){.kernel = kernel,
                             .stop = stop,
                             .narrow_limit = limits.narrow,
                             .narrow_pairs = limits.narrow_pairs};
    self->most_cuts = limits.cuts;
    for (int half = 0; half < 2; half++)
        self->halves[half] = (bt_halves){.half = half,
                                         .kernel = kernel,
                                         .cache = &self->cache,
                                         .piece = limits.piece,
                                         .visit = half == BT_TOP ? take_tops : take_bottoms,
                                         .context = self,
                                         .list.limit = limits.list};
    bt_status status = bt_sieve_open(&self->sieve, error);
    if (status == BT_OK)
        *cpu_worker = self;
    else
        bt_cpu_worker_free(self);
    return status;
}

void bt_cpu_worker_free(bt_cpu_worker *cpu_worker)
{
    bt_quadrant_cache_close(&cpu_worker->cache);
    bt_sieve_close(&cpu_worker->sieve);
    free(cpu_worker->halves[BT_TOP].list.items);
    free(cpu_worker->halves[BT_BOTTOM].list.items);
    free(cpu_worker);
}

static bt_status weigh_pairs(bt_cpu_worker *self, bt_slice slice, bool ties_only, uint64_t weight,
                             uint64_t *result)
{
    self->ties_only = ties_only;
    self->pairs = 0;
    if (weight)
        BT_TRY(add_pairs(self, slice));
    return __builtin_mul_overflow(self->pairs, weight, result) ? bt_plan_fail_overflow(self->error)
                                                               : BT_OK;
}

bt_status bt_cpu_worker_count(bt_cpu_worker *cpu_worker, uint64_t set, bt_slice slice,
                              uint64_t *result, bt_error *error)
{
    cpu_worker->set = bt_plan_set(cpu_worker->cache.plan, set);
    cpu_worker->error = error;
    uint64_t all = 0, ties = 0;
    BT_TRY(weigh_pairs(cpu_worker, slice, false, cpu_worker->set.weight, &all));
    BT_TRY(weigh_pairs(cpu_worker, slice, true, cpu_worker->set.discount, &ties));
    assert(ties <= all);
    *result = all - ties;
    return BT_OK;
}
