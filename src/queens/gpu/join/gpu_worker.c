/* Counts the sets of a plan on a device. It keeps a list of the pairings that wait, and takes
 * batches from its front. One whose lists are too long is cut in two, and both go to the front.
 * Each cut rules out a diagonal, and lists with none in common need no room, so the cutting
 * ends. */
#include "queens/gpu/join/gpu_worker.h"

#include "base/array.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { CUTS_MAX = 64 };

struct bt_gpu_worker {
    const bt_plan *plan;
    bt_gpu_batch *batch;
    bt_pairing *waiting;
    size_t length, capacity;
    uint64_t sums[2]; /* of all pairs, and of ties */
};

bt_status bt_gpu_worker_limits_for(const bt_device *device, size_t memory,
                                   bt_gpu_batch_limits *limits, bt_error *error)
{
    BT_TRY(bt_gpu_share_memory(device, &memory, error));
    *limits = bt_gpu_batch_limits_for(memory, device->allocation);
    return BT_OK;
}

bt_status bt_gpu_worker_new(const bt_join_program *program, const bt_plan *plan, double length,
                            bt_gpu_batch_limits limits, bt_stop *stop, bt_gpu_worker **gpu_worker,
                            bt_error *error)
{
    bt_gpu_worker *self = calloc(1, sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    self->plan = plan;
    bt_status status = bt_gpu_batch_new(program, plan, length, limits, stop, &self->batch, error);
    if (status == BT_OK)
        *gpu_worker = self;
    else
        free(self);
    return status;
}

void bt_gpu_worker_free(bt_gpu_worker *gpu_worker)
{
    bt_gpu_batch_free(gpu_worker->batch);
    free(gpu_worker->waiting);
    free(gpu_worker);
}

static bt_status insert(bt_gpu_worker *self, size_t at, bt_pairing pairing, bt_error *error)
{
    assert(at <= self->length);
    BT_TRY(BT_RESERVE(self->waiting, self->capacity, self->length + 1, error));
    memmove(self->waiting + at + 1, self->waiting + at, (self->length++ - at) * sizeof pairing);
    self->waiting[at] = pairing;
    return BT_OK;
}

/* What is to be done again goes in at `front`. */
static bt_status take_result(bt_gpu_worker *self, bt_pairing pairing, bt_join_result result,
                             size_t front, bt_error *error)
{
    bt_slice whole = pairing.slice;
    if (result.too_long && whole.cuts < CUTS_MAX) {
        pairing.slice = bt_slice_cut(whole, result.longer, true);
        BT_TRY(insert(self, front, pairing, error));
        pairing.slice = bt_slice_cut(whole, result.longer, false);
        return insert(self, front, pairing, error);
    }
    uint64_t weight = pairing.ties_only ? pairing.set.discount : pairing.set.weight, worth;
    uint64_t *sum = &self->sums[pairing.ties_only];
    if (result.too_long || __builtin_mul_overflow(result.pairs, weight, &worth) ||
        __builtin_add_overflow(*sum, worth, sum))
        return bt_plan_fail_overflow(error);
    return BT_OK;
}

static bt_status count_batch(bt_gpu_worker *self, bt_error *error)
{
    bt_join_result results[BT_GPU_BATCH_JOINS];
    size_t taken;
    BT_TRY(bt_gpu_batch_count(self->batch, self->waiting, self->length, &taken, results, error));
    assert(taken > 0 && taken <= self->length);
    for (size_t i = 0; i < taken; i++)
        BT_TRY(take_result(self, self->waiting[i], results[i], taken, error));
    self->length -= taken;
    memmove(self->waiting, self->waiting + taken, self->length * sizeof *self->waiting);
    return BT_OK;
}

bt_status bt_gpu_worker_count(bt_gpu_worker *gpu_worker, uint64_t first, uint64_t end,
                              bt_slice slice, uint64_t *result, bt_error *error)
{
    assert(first <= end && end <= gpu_worker->plan->sets);
    gpu_worker->length = gpu_worker->sums[0] = gpu_worker->sums[1] = 0;
    while (first < end || gpu_worker->length) {
        for (; first < end && gpu_worker->length < BT_GPU_BATCH_JOINS; first++) {
            bt_set set = bt_plan_set(gpu_worker->plan, first);
            BT_TRY(insert(gpu_worker, gpu_worker->length, (bt_pairing){set, slice, false}, error));
            if (set.discount)
                BT_TRY(
                    insert(gpu_worker, gpu_worker->length, (bt_pairing){set, slice, true}, error));
        }
        BT_TRY(count_batch(gpu_worker, error));
    }
    *result = gpu_worker->sums[0] - gpu_worker->sums[1];
    return BT_OK;
}
