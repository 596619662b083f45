/* Tunes a device by coordinate descent: first the team, then the tally, and then the size of a
 * group. Every variant passes the self-test, and is then timed on a known part of a unit. */
#include "queens/gpu/colours/tuning.h"

#include "base/fail.h"
#include "queens/gpu/colours/known.h"

#include <assert.h>

enum { TURNS = 3 };

/* A part that takes this long fills the device. */
static const double PART_SECONDS = 0.02;
/* A gain of less than this may be noise. */
static const double CLEAR_GAIN = 1.02;

typedef struct tuner {
    bt_stop stop; /* first, so that its poll can find the rest */
    const bt_settings *settings;
    bt_gpu *gpu;
    bt_known_part part;
    bt_colour_program best;
    bt_variant_times times;
} tuner;

static void poll_settings(bt_stop *stop)
{
    stop->requested = bt_settings_poll(((tuner *)stop)->settings, NULL) != BT_OK;
}

static bt_status time_program(tuner *self, bt_colour_program program, double *seconds,
                              bt_error *error)
{
    size_t memory = bt_max(bt_settings_memory(self->settings), BT_GPU_WORKER_LEAST_MEMORY);
    bt_status status =
        bt_known_part_time(&self->part, program, memory, TURNS, &self->stop, seconds, error);
    return status == BT_CANCELLED ? bt_settings_poll(self->settings, error) : status;
}

/* Takes the first part that is long enough, and times the device's present variant on it. */
static bt_status choose_part(tuner *self, bt_error *error)
{
    struct bt_variant_time *first = self->times.each;
    self->best = self->gpu->colours;
    first->variant = self->best.variant;
    for (size_t number = 0; number < BT_KNOWN_PARTS && first->seconds < PART_SECONDS; number++) {
        bt_colour_plan_close(&self->part.plan);
        BT_TRY(bt_known_part_open(&self->part, number, error));
        BT_TRY(time_program(self, self->best, &first->seconds, error));
    }
    self->times.count = 1;
    return BT_OK;
}

static bool is_same(bt_variant one, bt_variant other)
{
    return one.team == other.team && one.tally == other.tally && one.items == other.items;
}

/* A variant that the driver cannot compile is left out. */
static bt_status try_variant(tuner *self, bt_variant variant, bt_error *error)
{
    bt_variant_times *times = &self->times;
    bt_colour_program program;
    BT_TRY(bt_settings_poll(self->settings, error));
    for (size_t i = 0; i < times->count; i++)
        if (is_same(times->each[i].variant, variant))
            return BT_OK;
    if (!bt_team_suits(variant.team, self->gpu->device) ||
        variant.items > bt_max(self->gpu->device->group, BT_WARP))
        return BT_OK;
    assert(times->count < BT_LENGTH(times->each));
    struct bt_variant_time *own = &times->each[times->count];
    own->variant = variant;
    if (bt_colour_programs_get(&self->gpu->programs, variant, &program, &own->left_out) != BT_OK) {
        times->count++;
        return BT_OK;
    }
    BT_TRY(bt_colour_program_self_test(program, error));
    BT_TRY(time_program(self, program, &own->seconds, error));
    if (CLEAR_GAIN * own->seconds < times->each[times->fastest].seconds)
        times->fastest = times->count, self->best = program;
    times->count++;
    return BT_OK;
}

static bt_status try_variants(tuner *self, bt_error *error)
{
    const bt_variant *best = &self->best.variant;
    for (bt_team team = 0; team < BT_TEAMS; team++)
        BT_TRY(try_variant(self, (bt_variant){team, best->tally, best->items}, error));
    for (bt_tally_method tally = 0; tally < BT_TALLIES; tally++)
        BT_TRY(try_variant(self, (bt_variant){best->team, tally, best->items}, error));
    for (size_t items = BT_WARP; items <= BT_VARIANT_ITEMS_MAX; items *= 2)
        BT_TRY(try_variant(self, (bt_variant){best->team, best->tally, items}, error));
    return BT_OK;
}

/* Needs the device's lock. */
static bt_status tune(bt_gpu *gpu, const bt_settings *settings, bt_variant_times *times,
                      bt_error *error)
{
    tuner self = {.stop = {.poll = poll_settings}, .settings = settings, .gpu = gpu};
    bt_status status = bt_gpu_check(gpu, BT_GPU_COLOURS, error);
    if (status == BT_OK)
        status = choose_part(&self, error);
    if (status == BT_OK)
        status = try_variants(&self, error);
    bt_colour_plan_close(&self.part.plan);
    *times = self.times;
    BT_TRY(status);
    gpu->colours = self.best;
    gpu->tuned = true;
    if (gpu->listener)
        gpu->listener(gpu->device, self.best.variant);
    return BT_OK;
}

bt_status bt_gpu_tune(bt_gpu *gpu, const bt_settings *settings, bt_variant_times *times,
                      bt_error *error)
{
    pthread_mutex_lock(&gpu->lock);
    bt_status status = tune(gpu, settings, times, error);
    pthread_mutex_unlock(&gpu->lock);
    return status;
}

/* Needs the device's lock. */
static bt_status take_variant(bt_gpu *gpu, bt_variant variant, bt_error *error)
{
    bt_colour_program program;
    BT_TRY(bt_colour_programs_get(&gpu->programs, variant, &program, error));
    BT_TRY(bt_colour_program_self_test(program, error));
    gpu->colours = program;
    gpu->tuned = true;
    return BT_OK;
}

bool bt_gpus_are_tuned(bt_gpus gpus)
{
    bool tuned = true;
    for (size_t i = 0; i < gpus.count; i++) {
        pthread_mutex_lock(&gpus.each[i].lock);
        tuned &= gpus.each[i].tuned;
        pthread_mutex_unlock(&gpus.each[i].lock);
    }
    return tuned;
}

/* A device like the one before it takes the same variant. */
bt_status bt_gpus_tune(bt_gpus gpus, const bt_settings *settings, bt_error *error)
{
    bt_status status = BT_OK;
    bt_variant before = {0};
    for (size_t i = 0; i < gpus.count && status == BT_OK; i++) {
        bt_gpu *gpu = &gpus.each[i];
        bt_variant_times times;
        pthread_mutex_lock(&gpu->lock);
        if (!gpu->tuned)
            status = i && bt_gpus_are_alike(gpu - 1, gpu) ? take_variant(gpu, before, error)
                                                          : tune(gpu, settings, &times, error);
        before = gpu->colours.variant;
        pthread_mutex_unlock(&gpu->lock);
    }
    return status;
}
