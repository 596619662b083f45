/*
 * The scheme "half-boards 1": a meet-in-the-middle join of the two halves of
 * the board. An infeasible board has this scheme too, with no join and no
 * units.
 */
#include "queens/schemes/half_boards.h"

#include "base/digest.h"
#include "base/fail.h"
#include "queens/join/sample.h"
#include "queens/schemes/burnside.h"
#include "queens/schemes/cost_model.h"
#include "queens/schemes/join_timing.h"
#include "queens/schemes/on_devices.h"
#include "run/job.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* A device wants much at a time. Where no ledger fixes the units, they are this few for each. */
enum { UNITS_PER_GPU_WORKER = 64 };

typedef struct counter {
    bt_queens_counter common;
    bt_join *join; /* NULL if the board is infeasible */

    /* Once it has been cut. */
    bt_burnside burnside;
    const bt_kernel *kernels[BT_ENGINES_MAX]; /* by engine */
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
    self->join->gpus = common->gpus;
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

/* The frozen model takes each half to cost the same, but one in a longer list costs more. */
double bt_half_boards_nanoseconds(const bt_queens_counter *common)
{
    assert(common->scheme == &bt_half_boards);
    const bt_join *join = ((const counter *)common)->join;
    double nanoseconds = join ? 0.6 * bt_queens_join_cost(join) : 0;
    for (uint64_t length = 5000; join && (double)length <= join->length; length *= 2)
        nanoseconds *= 1.2;
    return nanoseconds;
}

/* --- Counting --- */

static bt_status make_sequence(counter *self, uint64_t wanted, const bt_settings *settings,
                               bt_error *error)
{
    if (!self->join)
        return BT_OK;
    bt_join_cut(self->join, settings->limit ? UINT64_MAX : wanted);
    return bt_burnside_cut(&self->burnside, &self->common.analysis, bt_join_job(self->join), wanted,
                           settings, error);
}

static bt_status count(bt_queens_counter *common, const bt_settings *settings, bt_count *total,
                       bt_error *error)
{
    counter *self = (counter *)common;
    uint64_t wanted = bt_queens_counter_has_threads(common)
                          ? 0
                          : (uint64_t)UNITS_PER_GPU_WORKER * bt_gpus_workers(common->gpus);
    BT_TRY(make_sequence(self, wanted, settings, error));
    bt_job job = bt_job_sequence_job(&self->burnside.sequence);
    bt_settings scaled = bt_queens_counter_settings(common, settings);
    BT_TRY(bt_queens_counter_check_memory(common, &job, &scaled, error));
    return bt_burnside_count(&self->burnside, &common->analysis, &scaled, total, error);
}

static bt_status sample(bt_queens_counter *common, const bt_sample_request *request,
                        const bt_settings *settings, bt_error *error)
{
    bt_join *join = ((counter *)common)->join;
    return join ? bt_join_sample(join, common->board, request, settings, error) : BT_END;
}

static bt_status forecast(bt_queens_counter *common, const bt_estimate_budget *budget,
                          bt_count_time *time, bt_error *error)
{
    bt_join *join = ((counter *)common)->join;
    if (!join)
        return BT_OK;
    join->gpus = common->gpus;
    return bt_join_time(join, budget, time, error);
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

static bt_status cut(bt_queens_counter *common, uint64_t wanted, bt_run *run, bt_units *units,
                     bt_error *error)
{
    counter *self = (counter *)common;
    bt_settings settings = bt_run_settings(run);
    settings.limit = 0;
    BT_TRY(make_sequence(self, wanted, &settings, error));
    units->number = bt_job_sequence_job(&self->burnside.sequence).units;
    units->divisor = bt_burnside_divisor(&common->analysis);
    bt_queens_counter_digest(common, &units->fingerprint);
    bt_digest_word(&units->fingerprint, self->join ? self->join->batch : 0);
    bt_digest_word(&units->fingerprint, self->join ? self->join->stride : 0);
    BT_TRY(list_kernels(self, units, error));
    bt_queens_counter_list_devices(common, units);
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
    }
    bt_job job = bt_job_sequence_job(&self->burnside.sequence);
    BT_TRY(bt_queens_counter_check_memory(common, &job, settings, error));
    return bt_job_run(&job, dispatch, settings, sum, error);
}

const bt_queens_scheme bt_half_boards = {
    .name = "half-boards 1",
    .bytes = sizeof(counter),
    .uses_kernels = true,
    .gpu_method = BT_GPU_JOIN,
    .pilot_share = 0.1,
    .applies = applies,
    .open = open_counter,
    .close = close_counter,
    .cost = cost,
    .count = count,
    .sample = sample,
    .forecast = forecast,
    .cut = cut,
    .count_units = count_units,
};
