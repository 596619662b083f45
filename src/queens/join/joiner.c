/* Counts a unit: each list of top halves meets each list of bottom halves. Usually there is one of
 * each. Where memory is short there are more, and each meeting of two is a task. */
#include "queens/join/joiner.h"

#include "base/array.h"
#include "queens/join/halves.h"
#include "queens/join/sieve.h"

#include <stdlib.h>

struct bt_joiner {
    bt_tables tables;
    bt_sieve sieve;
    bt_halves halves[2];

    bt_unit unit;
    bool ties_only;
    bt_span tops;
    uint64_t pairs;
    bt_error *error;
};

/* Of what is left after a fixed megabyte: two lists and a spare of twice the size take 5/8;
 * six tables' worth take 1/8; kept tables take 1/8; and narrow words take 1/16. */
bt_joiner_limits bt_joiner_limits_for(size_t memory)
{
    size_t share = (memory - (1 << 20)) / 16;
    return (bt_joiner_limits){
        .list = bt_min(5 * share / 2 / sizeof(uint64_t), INT32_MAX),
        .narrow = bt_min(share / ((2 + BT_STREAMS) * sizeof(uint32_t)), 1 << 18),
        .piece = BT_PIECE,
        .table = bt_min(2 * share / (6 * sizeof(uint64_t)), INT32_MAX),
        .kept_bytes = bt_min(2 * share, 64 << 20),
    };
}

static bt_status fail_overflow(bt_error *error)
{
    return bt_fail(error, BT_BAD_INPUT, "one unit of this board has 2^64 solutions or more");
}

static bt_status take_bottoms(void *context, bt_span bottoms)
{
    bt_joiner *self = context;
    uint64_t pairs;
    BT_TRY(bt_sieve_count(&self->sieve, self->tops, bottoms, &pairs, self->error));
    return __builtin_add_overflow(self->pairs, pairs, &self->pairs) ? fail_overflow(self->error)
                                                                    : BT_OK;
}

static bt_status take_tops(void *context, bt_span tops)
{
    bt_joiner *self = context;
    self->tops = tops;
    return bt_halves_make(&self->halves[BT_BOTTOM], &self->unit, self->ties_only, self->error);
}

bt_status bt_joiner_new(const bt_plan *plan, const bt_kernel *kernel, bt_joiner_limits limits,
                        const atomic_bool *stop, bt_joiner **joiner, bt_error *error)
{
    bt_joiner *self = calloc(1, sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    self->tables = (bt_tables){
        .plan = plan, .stop = stop, .keep_limit = limits.kept_bytes, .found.limit = limits.table};
    self->sieve = (bt_sieve){.kernel = kernel,
                             .stop = stop,
                             .spare.limit = 2 * limits.list,
                             .narrow_limit = limits.narrow};
    for (int half = 0; half < 2; half++)
        self->halves[half] = (bt_halves){.half = half,
                                         .kernel = kernel,
                                         .tables = &self->tables,
                                         .piece = limits.piece,
                                         .visit = half == BT_TOP ? take_tops : take_bottoms,
                                         .context = self,
                                         .list.limit = limits.list};
    bt_status status = bt_sieve_open(&self->sieve, error);
    if (status == BT_OK)
        *joiner = self;
    else
        bt_joiner_free(self);
    return status;
}

void bt_joiner_free(bt_joiner *joiner)
{
    bt_tables_close(&joiner->tables);
    bt_sieve_close(&joiner->sieve);
    free(joiner->halves[BT_TOP].list.items);
    free(joiner->halves[BT_BOTTOM].list.items);
    free(joiner);
}

static bt_status weigh_pairs(bt_joiner *self, bool ties_only, uint64_t weight, uint64_t *result)
{
    self->ties_only = ties_only;
    self->pairs = 0;
    if (weight)
        BT_TRY(bt_halves_make(&self->halves[BT_TOP], &self->unit, ties_only, self->error));
    return __builtin_mul_overflow(self->pairs, weight, result) ? fail_overflow(self->error) : BT_OK;
}

bt_status bt_joiner_count(bt_joiner *joiner, uint64_t unit, uint64_t *result, bt_error *error)
{
    joiner->unit = bt_plan_unit(joiner->tables.plan, unit);
    joiner->error = error;
    uint64_t all = 0, ties = 0;
    BT_TRY(weigh_pairs(joiner, false, joiner->unit.weight, &all));
    BT_TRY(weigh_pairs(joiner, true, joiner->unit.discount, &ties));
    *result = all - ties;
    return BT_OK;
}
