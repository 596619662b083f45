/* The scheme "half-boards 1": a meet-in-the-middle join of the two halves of the board. Its units
 * are those of the join, followed by those that count the solutions that a rotation fixes. Their
 * sum is the count times the number of symmetries, by Burnside's lemma. An infeasible board has
 * this scheme too, with no join and no units. */
#include "queens/schemes/half_boards.h"

#include "base/bits.h"
#include "base/count.h"
#include "base/digest.h"
#include "base/fail.h"
#include "parallel/depth_split.h"
#include "queens/job_sequence.h"
#include "queens/rotation_invariant.h"
#include "queens/schemes/cost_model.h"
#include "queens/schemes/join_timing.h"
#include "run/job.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A device wants much at a time. Where no ledger fixes the units, they are this few for each. */
enum { UNITS_PER_GPU_WORKER = 64 };

typedef struct counter {
    bt_queens_counter common;
    bt_join *join; /* NULL if the board is infeasible */

    /* Once it has been cut. */
    bt_job_sequence sequence;
    bt_rotation_invariant rotations[BT_JOB_SEQUENCE_MAX];
    bt_depth_split trees[BT_JOB_SEQUENCE_MAX];
    bt_depth_split_job tree_jobs[BT_JOB_SEQUENCE_MAX];
    const bt_kernel *kernels[BT_ENGINES_MAX]; /* by engine */
    char device_engines[2][32];
} counter;

/* --- Opening --- */

static bool applies(const bt_queens_analysis *analysis, uint64_t limit)
{
    return analysis->infeasible || bt_queens_may_join(analysis, limit);
}

static bt_status open_counter(bt_queens_counter *common, const bt_settings *settings,
                              bt_error *error)
{
    (void)settings;
    counter *self = (counter *)common;
    if (common->analysis.infeasible)
        return BT_OK;
    if (!(self->join = bt_join_new(&common->analysis.squares, common->kernel)))
        return bt_fail_memory(error);
    self->join->devices = common->options.devices;
    return BT_OK;
}

static void close_counter(bt_queens_counter *common)
{
    free(((counter *)common)->join);
}

/* An empty board is always joined. */
static bt_status cost(const bt_queens_counter *common, double *nanoseconds, bt_error *error)
{
    (void)error;
    const bt_join *join = ((const counter *)common)->join;
    *nanoseconds = join && !bt_queens_is_empty(common->board) ? bt_queens_join_cost(join) : 0;
    return BT_OK;
}

static unsigned gpu_workers(const counter *self)
{
    return self->join ? bt_join_gpu_workers(self->join) : 0;
}

static uint32_t symmetries(const counter *self)
{
    return (uint32_t)bt_bits_count(self->common.analysis.group.members);
}

/* --- Counting --- */

/* Three quarters of a turn fix the same solutions as one quarter, which so counts twice. */
static bt_status add_rotation(counter *self, int turn, uint64_t wanted, const bt_settings *settings,
                              bt_error *error)
{
    const bt_queens_analysis *analysis = &self->common.analysis;
    if (!(analysis->group.members >> turn & 1))
        return BT_OK;
    size_t at = self->sequence.length++;
    assert(at < BT_JOB_SEQUENCE_MAX);
    self->rotations[at] = (bt_rotation_invariant){analysis->squares, turn};
    self->trees[at] =
        (bt_depth_split){.problem = bt_rotation_invariant_problem(&self->rotations[at])};
    self->sequence.jobs[at].doubled = turn == BT_QUARTER_TURN;
    return bt_depth_split_cut(&self->tree_jobs[at], &self->trees[at], (wanted + 15) / 16, settings,
                              &self->sequence.jobs[at].job, error);
}

/* A reflection fixes no solution that has two queens, so it needs no job. */
static bt_status make_sequence(counter *self, uint64_t wanted, const bt_settings *settings,
                               bt_error *error)
{
    self->sequence = (bt_job_sequence){0};
    if (!self->join)
        return BT_OK;
    bt_join_cut(self->join, settings->limit ? UINT64_MAX : wanted);
    self->sequence.jobs[self->sequence.length++].job = bt_join_job(self->join);
    BT_TRY(add_rotation(self, BT_HALF_TURN, wanted, settings, error));
    return add_rotation(self, BT_QUARTER_TURN, wanted, settings, error);
}

/* Fewer threads only take longer, but a device that was asked for must not be left idle. */
static bt_status run_sequence(counter *self, const bt_dispatch *dispatch,
                              const bt_settings *settings, bt_count *sum, bt_error *error)
{
    bt_job job = bt_job_sequence_job(&self->sequence);
    size_t needed = job.least_memory * bt_settings_threads(settings);
    if (gpu_workers(self) && needed > bt_settings_memory(settings))
        return bt_fail_budget(error, needed);
    return bt_job_run(&job, dispatch, settings, sum, error);
}

static bt_status count(bt_queens_counter *common, const bt_settings *settings, bt_count *total,
                       bt_error *error)
{
    counter *self = (counter *)common;
    bool with_cpus = common->options.with_cpus || !gpu_workers(self);
    uint64_t wanted = with_cpus ? 0 : (uint64_t)UNITS_PER_GPU_WORKER * gpu_workers(self);
    BT_TRY(make_sequence(self, wanted, settings, error));
    bt_settings scaled = *settings;
    scaled.threads = gpu_workers(self) + (with_cpus ? bt_settings_threads(settings) : 0);
    if (__builtin_mul_overflow(settings->limit, symmetries(self), &scaled.limit))
        scaled.limit = 0;
    BT_TRY(run_sequence(self, NULL, &scaled, total, error));
    BT_TRY(bt_group_count_classes(total, symmetries(self), error));
    return settings->limit && bt_count_clipped(total) >= settings->limit ? BT_LIMIT_REACHED : BT_OK;
}

static bt_status forecast(bt_queens_counter *common, const bt_estimate_budget *budget,
                          bt_count_time *time, bt_error *error)
{
    bt_join *join = ((counter *)common)->join;
    return join ? bt_join_time(join, budget, time, error) : BT_OK;
}

/* --- Units --- */

/* Engine 0 is the kernel that counts. Every usable kernel can check it, unless one was named. */
static bt_status list_kernels(counter *self, bt_units *units, bt_error *error)
{
    const char *named = self->common.options.kernel, *name;
    size_t engines = 1;
    for (size_t i = 0; (name = bt_queens_kernel_name(i)) && engines < BT_ENGINES_MAX; i++)
        if (named ? strcmp(name, named) == 0 : bt_queens_kernel_usable(name))
            units->engines[engines++] = name;
    assert(engines > 1);
    units->engines[0] = named ? units->engines[1] : bt_queens_kernel_chosen();
    for (size_t i = 0; i < engines; i++)
        BT_TRY(bt_kernel_find(units->engines[i], &self->kernels[i], error));
    return BT_OK;
}

/* Devices check with other keys and wider words than they count with. */
static void list_devices(counter *self, bt_units *units)
{
    bool with_cpus = self->common.options.with_cpus;
    for (size_t i = 0; i < 2; i++)
        snprintf(self->device_engines[i], sizeof self->device_engines[i],
                 with_cpus ? "opencl+%s" : "opencl", units->engines[i]);
    for (size_t i = 0; i < BT_ENGINES_MAX; i++)
        units->engines[i] = i < 2 ? self->device_engines[i] : NULL;
    units->own_workers = gpu_workers(self);
    units->without_threads = !with_cpus;
}

static bt_status cut(bt_queens_counter *common, uint64_t wanted, bt_run *run, bt_units *units,
                     bt_error *error)
{
    counter *self = (counter *)common;
    bt_settings settings = bt_run_settings(run);
    settings.limit = 0;
    BT_TRY(make_sequence(self, wanted, &settings, error));
    units->number = bt_job_sequence_job(&self->sequence).units;
    units->divisor = symmetries(self);
    bt_queens_counter_digest(common, &units->fingerprint);
    bt_digest_word(&units->fingerprint, self->join ? self->join->batch : 0);
    bt_digest_word(&units->fingerprint, self->join ? self->join->stride : 0);
    BT_TRY(list_kernels(self, units, error));
    if (gpu_workers(self))
        list_devices(self, units);
    return BT_OK;
}

static bt_status count_units(bt_queens_counter *common, size_t engine, const bt_dispatch *dispatch,
                             const bt_settings *settings, bt_count *sum, bt_error *error)
{
    counter *self = (counter *)common;
    assert(engine < BT_ENGINES_MAX && self->kernels[engine]);
    if (self->join) {
        self->join->checking = engine > 0;
        self->join->kernel = self->kernels[engine];
        atomic_store(&self->join->opened, 0);
    }
    return run_sequence(self, dispatch, settings, sum, error);
}

const bt_queens_scheme bt_half_boards = {
    .name = "half-boards 1",
    .bytes = sizeof(counter),
    .uses_kernels = true,
    .pilot_share = 0.1,
    .applies = applies,
    .open = open_counter,
    .close = close_counter,
    .cost = cost,
    .count = count,
    .forecast = forecast,
    .cut = cut,
    .count_units = count_units,
};
