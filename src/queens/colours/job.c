/*
 * Deals the blocks of a colour split to units, and runs them on the thread
 * pool.
 *
 * FROZEN: the blocks are taken in steps of the golden ratio, and each unit has
 * an equal stretch of that order. So any stretch of units is a fair sample of
 * the count.
 */
#include "queens/colours/job.h"

#include "base/array.h"
#include "base/fail.h"
#include "base/stride.h"
#include "queens/colours/worker.h"
#include "queens/gpu/colours/worker.h"

#include <assert.h>
#include <stdlib.h>

enum { USUAL_UNITS = 1 << 22 };

typedef struct worker {
    const bt_colour_job *job;
    bt_stop *stop;
    bt_gpu_colour_worker *on_gpu; /* one of the three */
    bt_colour_worker *fast;
    uint64_t *tallies;
    bt_colour_block block;
} worker;

bt_colour_job bt_colour_job_cut(const bt_colour_plan *plan, const bt_colour_kernel *kernel,
                                uint64_t wanted)
{
    assert(plan->blocks > 0);
    wanted = wanted ? wanted : USUAL_UNITS;
    return (bt_colour_job){.plan = plan,
                           .kernel = kernel,
                           .units = wanted < plan->blocks ? wanted : plan->blocks,
                           .stride = bt_golden_stride(plan->blocks)};
}

static bt_status open_on_cpu(worker *self, size_t memory, bt_error *error)
{
    const bt_colour_job *job = self->job;
    if (job->checking)
        self->tallies =
            malloc(2 * ((size_t)job->plan->columns[BT_EVEN] + 1) * sizeof *self->tallies);
    else
        self->fast = bt_colour_worker_new(job->plan, job->kernel,
                                          bt_colour_limits_for(job->plan, memory), self->stop);
    return self->fast || self->tallies ? BT_OK : bt_fail_memory(error);
}

static bt_status open_worker(void *context, const bt_worker *place, void **scratch, bt_error *error)
{
    const bt_colour_job *job = context;
    worker *self = *scratch = malloc(sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    *self = (worker){.job = job, .stop = place->stop};
    bt_gpu *gpu = bt_gpus_for_worker(job->gpus, place->number);
    bt_status status =
        gpu ? bt_gpu_colour_worker_for(bt_gpu_colours(gpu), job->plan, place->memory, job->checking,
                                       place->stop, &self->on_gpu, error)
            : open_on_cpu(self, place->memory, error);
    if (status != BT_OK)
        free(self);
    return status;
}

static void close_worker(void *scratch)
{
    worker *self = scratch;
    bt_gpu_colour_worker_free(self->on_gpu);
    bt_colour_worker_free(self->fast);
    free(self->tallies);
    free(self);
}

static bt_status add_sum(bt_count *result, bt_block_sum sum, bt_error *error)
{
    for (; sum > UINT64_MAX; sum -= UINT64_MAX)
        BT_TRY(bt_count_add_u64(result, UINT64_MAX, error));
    return bt_count_add_u64(result, (uint64_t)sum, error);
}

static bt_status count_unit(void *scratch, uint64_t unit, bt_count *result, bt_error *error)
{
    worker *self = scratch;
    const bt_colour_job *job = self->job;
    uint64_t blocks = job->plan->blocks;
    assert(unit < job->units && blocks <= UINT64_MAX / job->units);
    for (uint64_t visit = unit * blocks / job->units; visit < (unit + 1) * blocks / job->units;
         visit++) {
        bt_block_sum sum;
        bt_colour_plan_block(job->plan, bt_stride_place(visit, job->stride, blocks), &self->block);
        if (self->on_gpu)
            BT_TRY(bt_gpu_colour_worker_sum(self->on_gpu, &self->block, &sum, error));
        else if (self->fast)
            BT_TRY(bt_colour_worker_sum(self->fast, &self->block, &sum, error));
        else if (!bt_colour_block_plainly(job->plan, &self->block, self->tallies, self->stop, &sum))
            return BT_CANCELLED;
        BT_TRY(add_sum(result, sum, error));
    }
    return BT_OK;
}

bt_job bt_colour_job_job(bt_colour_job *job)
{
    return (bt_job){.context = job,
                    .units = job->units,
                    .least_memory = bt_max(bt_colour_worker_least_memory(job->plan),
                                           job->gpus.count ? BT_GPU_WORKER_LEAST_MEMORY : 0),
                    .open = open_worker,
                    .close = close_worker,
                    .count = count_unit};
}

/* Blocks differ much in size, and pairs of row sets far less. So the pairs are what is sampled. */
static bt_status time_pair(void *scratch, uint64_t pair, double *seconds, bt_error *error)
{
    worker *self = scratch;
    bt_colour_plan_block_of_pair(self->job->plan, pair, &self->block);
    BT_TRY(self->on_gpu
               ? bt_gpu_colour_worker_time(self->on_gpu, &self->block, pair, seconds, error)
               : bt_colour_worker_time(self->fast, &self->block, pair, seconds, error));
    *seconds /= (double)(self->block.counts[BT_EVEN] * self->block.counts[BT_ODD]);
    return BT_OK;
}

bt_status bt_colour_job_time(bt_colour_job *job, uint64_t seed, uint64_t samples,
                             const bt_settings *settings, bt_guess *seconds, bt_error *error)
{
    assert(!job->checking);
    bt_job pairs = bt_colour_job_job(job);
    pairs.units = job->plan->pairs;
    return bt_job_time(&pairs, (bt_sampling){.seed = seed, .samples = samples, .time = time_pair},
                       settings, seconds, error);
}
