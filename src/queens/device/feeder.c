/* Keeps a list of the pairings that wait, and takes loads from its front. One whose lists are too
 * long is cut in two, and both go to the front. Each cut kills a diagonal, and lists with none in
 * common need no room, so the cutting ends. */
#include "queens/device/feeder.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

enum { CUTS_MAX = 64, LEAST_ALLOCATION = 1 << 20 };

struct bt_feeder {
    const bt_plan *plan;
    bt_load *load;
    bt_pairing *waiting;
    size_t length, capacity;
    uint64_t sums[2]; /* of all pairs, and of ties */
};

/* Half of the device's memory is left to its other users. */
bt_status bt_feeder_limits_for(const bt_device *device, size_t memory, bt_load_limits *limits,
                               bt_error *error)
{
    size_t share = device->info.memory / 2 / BT_FEEDERS_PER_DEVICE;
    if (share < BT_LOAD_LEAST_MEMORY || device->allocation < LEAST_ALLOCATION)
        return bt_device_fail(device, BT_SYSTEM_ERROR, "has too little memory: it needs 32M",
                              error);
    *limits = bt_load_limits_for(bt_min(memory, share), device->allocation);
    return BT_OK;
}

bt_status bt_feeder_new(const bt_join_program *program, const bt_plan *plan, double length,
                        bt_load_limits limits, const atomic_bool *stop, bt_feeder **feeder,
                        bt_error *error)
{
    bt_feeder *self = calloc(1, sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    self->plan = plan;
    bt_status status = bt_load_new(program, plan, length, limits, stop, &self->load, error);
    if (status == BT_OK)
        *feeder = self;
    else
        free(self);
    return status;
}

void bt_feeder_free(bt_feeder *feeder)
{
    bt_load_free(feeder->load);
    free(feeder->waiting);
    free(feeder);
}

static bt_status insert(bt_feeder *self, size_t at, bt_pairing pairing, bt_error *error)
{
    BT_TRY(BT_RESERVE(self->waiting, self->capacity, self->length + 1, error));
    memmove(self->waiting + at + 1, self->waiting + at, (self->length++ - at) * sizeof pairing);
    self->waiting[at] = pairing;
    return BT_OK;
}

/* What is to be done again goes in at `front`. */
static bt_status take_yield(bt_feeder *self, bt_pairing pairing, bt_yield yield, size_t front,
                            bt_error *error)
{
    bt_slice whole = pairing.slice;
    if (yield.too_long && whole.cuts < CUTS_MAX) {
        pairing.slice = bt_slice_cut(whole, yield.longer, true);
        BT_TRY(insert(self, front, pairing, error));
        pairing.slice = bt_slice_cut(whole, yield.longer, false);
        return insert(self, front, pairing, error);
    }
    uint64_t weight = pairing.ties_only ? pairing.set.discount : pairing.set.weight, worth;
    uint64_t *sum = &self->sums[pairing.ties_only];
    if (yield.too_long || __builtin_mul_overflow(yield.pairs, weight, &worth) ||
        __builtin_add_overflow(*sum, worth, sum))
        return bt_plan_fail_overflow(error);
    return BT_OK;
}

static bt_status count_a_load(bt_feeder *self, bt_error *error)
{
    bt_yield yields[BT_LOAD_JOINS];
    size_t taken;
    BT_TRY(bt_load_count(self->load, self->waiting, self->length, &taken, yields, error));
    for (size_t i = 0; i < taken; i++)
        BT_TRY(take_yield(self, self->waiting[i], yields[i], taken, error));
    self->length -= taken;
    memmove(self->waiting, self->waiting + taken, self->length * sizeof *self->waiting);
    return BT_OK;
}

bt_status bt_feeder_count(bt_feeder *feeder, uint64_t first, uint64_t end, bt_slice slice,
                          uint64_t *result, bt_error *error)
{
    feeder->length = feeder->sums[0] = feeder->sums[1] = 0;
    while (first < end || feeder->length) {
        for (; first < end && feeder->length < BT_LOAD_JOINS; first++) {
            bt_set set = bt_plan_set(feeder->plan, first);
            BT_TRY(insert(feeder, feeder->length, (bt_pairing){set, slice, false}, error));
            if (set.discount)
                BT_TRY(insert(feeder, feeder->length, (bt_pairing){set, slice, true}, error));
        }
        BT_TRY(count_a_load(feeder, error));
    }
    *result = feeder->sums[0] - feeder->sums[1];
    return BT_OK;
}
