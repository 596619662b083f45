/* Times a random sample of the join's units. If even that takes too long, it times units of a
 * smaller board, and scales the result by the lengths of the two boards' lists. */
#include "queens/schemes/join_timing.h"

#include "base/fail.h"
#include "estimate/unit_timing.h"

#include <stdlib.h>

/* Units of the smaller board can be timed in a moment. */
enum { SMALLER_SIZE = 20, SMALLER_SAMPLES = 16, MOST_SAMPLES = 2000 };

/* How many times as long a join takes when its lists are twice as long, from n = 20 to 28. */
static const double GROWTH = 2.33;

static bt_status time_units(bt_join *join, uint64_t seed, uint64_t samples,
                            const bt_settings *settings, bt_guess *seconds, bt_error *error)
{
    bt_join_cut_for_timing(join);
    bt_job job = bt_join_job(join);
    return bt_job_time(
        &job, (bt_sampling){.seed = seed, .samples = samples, .warm = bt_join_shares_tables(join)},
        settings, seconds, error);
}

static bt_status time_smaller_join(const bt_join *like, bt_settings settings, bt_count_time *time,
                                   bt_error *error)
{
    bt_squares squares = bt_squares_all(SMALLER_SIZE);
    bt_join *small = bt_join_new(&squares, like->kernel);
    if (!small)
        return bt_fail_memory(error);
    small->gpus = like->gpus;
    double factor = (double)like->plan.sets / (double)small->plan.sets;
    double length = small->length;
    while (2 * length <= like->length)
        length *= 2, factor *= GROWTH;
    if (!like->gpus.count)
        factor /= bt_settings_threads(&settings), settings.threads = 1;
    bt_status status = time_units(small, 0, SMALLER_SAMPLES, &settings, &time->seconds, error);
    time->seconds = bt_guess_scaled(time->seconds, factor * (like->length + 1) / length);
    time->extrapolated = true;
    free(small);
    return status;
}

bt_status bt_join_time(bt_join *join, const bt_estimate_budget *budget, bt_count_time *time,
                       bt_error *error)
{
    bt_settings settings = bt_estimate_budget_sampling(budget);
    settings.threads = join->gpus.count ? bt_gpus_workers(join->gpus) : settings.threads;
    bt_status status =
        time_units(join, budget->probing.seed, MOST_SAMPLES, &settings, &time->seconds, error);
    settings.time_limit = 0;
    return status == BT_OUT_OF_TIME ? time_smaller_join(join, settings, time, error) : status;
}
