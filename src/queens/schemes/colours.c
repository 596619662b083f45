/*
 * The scheme "colours 1": the colour split, whose cost grows more slowly with
 * the board than that of the join. An infeasible board has no plan and no
 * units.
 */
#include "queens/schemes/colours.h"

#include "base/digest.h"
#include "base/fail.h"
#include "queens/colours/cost.h"
#include "queens/colours/job.h"
#include "queens/gpu/colours/tuning.h"
#include "queens/schemes/burnside.h"
#include "queens/schemes/half_boards.h"
#include "queens/schemes/on_devices.h"
#include "run/job.h"

#include <assert.h>

enum {
    LEAST_FASTER_SIZE = 19, /* of an empty board */
    PLAIN_SLOWDOWN = 30,
    DEVICE_SLOWDOWN = 2,
    MOST_SAMPLES = 4000,
    SMALLER_SIZE = 20, /* parts of this board can be timed in a moment */
    SMALLER_SAMPLES = 16,
    LONG_SECONDS = 60, /* a count of this length is worth tuning a device for */
    LENGTH_SAMPLES = 8,
};

/* No device takes that long over so little, in the nanoseconds of bt_colour_cost. */
static const double LEAST_LONG_COST = 2e9;

typedef struct counter {
    bt_queens_counter common;
    bt_colour_plan plan;
    bt_colour_job job; /* once it has been cut */
    bt_burnside burnside;
} counter;

static bool applies(const bt_queens_analysis *analysis, uint64_t limit)
{
    return bt_half_boards.applies(analysis, limit);
}

static bt_status open_counter(bt_queens_counter *common, const bt_settings *settings,
                              bt_error *error)
{
    (void)settings;
    return common->analysis.infeasible
               ? BT_OK
               : bt_colour_plan_open(&((counter *)common)->plan, common->board, error);
}

static void close_counter(bt_queens_counter *common)
{
    bt_colour_plan_close(&((counter *)common)->plan);
}

/* Both estimates are rough, so the join keeps any board on which they are close. It also keeps
 * those that it counts in a few seconds, and the search keeps all of its own. */
static bt_status is_faster(const bt_queens_counter *released, bool *faster, bt_error *error)
{
    const bt_queens *board = released->board;
    *faster = bt_queens_is_empty(board) && board->size >= LEAST_FASTER_SIZE;
    if (bt_queens_is_empty(board) || released->scheme != &bt_half_boards)
        return BT_OK;
    double join = bt_half_boards_nanoseconds(released);
    if (join < 5e9)
        return BT_OK;
    bt_colour_plan plan;
    bt_status status = bt_colour_plan_open(&plan, board, error);
    *faster = status == BT_OK && 1.3 * bt_colour_cost(&plan) < join;
    bt_colour_plan_close(&plan);
    return status;
}

static bt_colour_job job_of(const counter *self, const bt_colour_plan *plan, uint64_t wanted)
{
    bt_colour_job job = bt_colour_job_cut(plan, self->common.kernel->colours, wanted);
    job.gpus = self->common.gpus;
    return job;
}

static bt_status cut_blocks(counter *self, uint64_t wanted, const bt_settings *settings,
                            bt_error *error)
{
    if (self->common.analysis.infeasible)
        return BT_OK;
    self->job = job_of(self, &self->plan, wanted);
    return bt_burnside_cut(&self->burnside, &self->common.analysis, bt_colour_job_job(&self->job),
                           wanted, settings, error);
}

/* A sample fills a device, so each gets one worker. */
static bt_settings for_samples(const counter *self, bt_settings settings)
{
    if (self->common.gpus.count)
        settings.threads = (unsigned)self->common.gpus.count;
    return settings;
}

static bt_status tune_if_long(const counter *self, bt_settings settings, bt_error *error)
{
    const bt_queens_counter *common = &self->common;
    bt_guess seconds;
    if (bt_gpus_are_tuned(common->gpus) ||
        (settings.time_limit > 0 && settings.time_limit < LONG_SECONDS) ||
        common->share * bt_colour_cost(&self->plan) < LEAST_LONG_COST)
        return BT_OK;
    settings.report = NULL;
    settings = for_samples(self, settings);
    bt_colour_job job = job_of(self, &self->plan, 0);
    BT_TRY(bt_colour_job_time(&job, 0, LENGTH_SAMPLES, &settings, &seconds, error));
    return common->share * seconds.mean.value < LONG_SECONDS
               ? BT_OK
               : bt_gpus_tune(common->gpus, &settings, error);
}

/* The settings have a thread for each worker. */
static bt_status prepare_devices(counter *self, const bt_settings *settings, bt_error *error)
{
    bt_job job = bt_job_sequence_job(&self->burnside.sequence);
    BT_TRY(bt_queens_counter_check_memory(&self->common, &job, settings, error));
    return tune_if_long(self, *settings, error);
}

static bt_status count(bt_queens_counter *common, const bt_settings *settings, bt_count *total,
                       bt_error *error)
{
    counter *self = (counter *)common;
    BT_TRY(cut_blocks(self, 0, settings, error));
    bt_settings scaled = bt_queens_counter_settings(common, settings);
    BT_TRY(prepare_devices(self, &scaled, error));
    return bt_burnside_count(&self->burnside, &common->analysis, &scaled, total, error);
}

/* Times a smaller board, and scales the result by the work of the two. */
static bt_status time_smaller_board(const counter *self, bt_settings settings, bt_count_time *time,
                                    bt_error *error)
{
    bt_colour_plan plan;
    double threads = bt_settings_threads(&settings);
    settings.threads = 1;
    settings.time_limit = 0;
    bt_status status = bt_colour_plan_open_empty(&plan, SMALLER_SIZE, error);
    if (status == BT_OK) {
        bt_colour_job job = job_of(self, &plan, 0);
        status = bt_colour_job_time(&job, 0, SMALLER_SAMPLES, &settings, &time->seconds, error);
        time->seconds = bt_guess_scaled(time->seconds, bt_colour_cost(&self->plan) /
                                                           bt_colour_cost(&plan) / threads);
        time->extrapolated = true;
    }
    bt_colour_plan_close(&plan);
    return status;
}

static bt_status forecast(bt_queens_counter *common, const bt_estimate_budget *budget,
                          bt_count_time *time, bt_error *error)
{
    counter *self = (counter *)common;
    if (common->analysis.infeasible)
        return BT_OK;
    bt_settings settings = for_samples(self, bt_estimate_budget_sampling(budget));
    bt_colour_job job = job_of(self, &self->plan, 0);
    bt_status status = bt_colour_job_time(&job, budget->probing.seed, MOST_SAMPLES, &settings,
                                          &time->seconds, error);
    return status == BT_OUT_OF_TIME ? time_smaller_board(self, settings, time, error) : status;
}

static bt_status cut(bt_queens_counter *common, uint64_t wanted, bt_run *run, bt_units *units,
                     bt_error *error)
{
    counter *self = (counter *)common;
    bt_settings settings = bt_run_settings(run);
    settings.limit = 0;
    BT_TRY(cut_blocks(self, wanted, &settings, error));
    units->number = bt_job_sequence_job(&self->burnside.sequence).units;
    units->divisor = bt_burnside_divisor(&common->analysis);
    units->engines[0] = bt_kernel_name(common->kernel);
    units->engines[1] = "plain";
    units->check_slowdown =
        bt_queens_counter_has_threads(common) ? PLAIN_SLOWDOWN : DEVICE_SLOWDOWN;
    bt_queens_counter_list_devices(common, units);
    bt_queens_counter_digest(common, &units->fingerprint);
    bt_digest_word(&units->fingerprint, self->plan.blocks);
    bt_digest_word(&units->fingerprint, self->job.units);
    return BT_OK;
}

static bt_status count_units(bt_queens_counter *common, size_t engine, const bt_dispatch *dispatch,
                             const bt_settings *settings, bt_count *sum, bt_error *error)
{
    counter *self = (counter *)common;
    assert(engine < 2);
    self->job.checking = engine > 0;
    BT_TRY(prepare_devices(self, settings, error));
    bt_job job = bt_job_sequence_job(&self->burnside.sequence);
    return bt_job_run(&job, dispatch, settings, sum, error);
}

const bt_queens_scheme bt_colours = {
    .name = "colours 1",
    .bytes = sizeof(counter),
    .uses_kernels = true,
    .gpu_method = BT_GPU_COLOURS,
    .pilot_share = 0.1,
    .applies = applies,
    .open = open_counter,
    .close = close_counter,
    .is_faster = is_faster,
    .count = count,
    .forecast = forecast,
    .cut = cut,
    .count_units = count_units,
};
