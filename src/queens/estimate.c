/* Estimates a board. Its time comes from the first of these that works: the count itself, random
 * units of the join, or a smaller board that is counted in the same way. */
#include "base/fail.h"
#include "base/machine.h"
#include "queens/count.h"
#include "queens/probe.h"
#include "run/sample.h"

#include <stdlib.h>

/* Boards whose pace can be taken in a moment. */
enum { JOINED_SIZE = 20, JOINED_SAMPLES = 16, SEARCHED_SIZE = 11, MOST_SAMPLES = 2000 };

/* How many times as long a join takes when its lists are twice as long, from n = 20 to 28. */
static const double GROWTH = 2.33;
/* The part of the time that goes to random units. */
static const double SAMPLING_SHARE = 0.7;

/* What a trial found. Unless it is of the board itself, its error is unknown. */
typedef struct pace {
    enum { MEASURED, EXTRAPOLATED, BY_NODE } kind;
    bt_guess seconds;
} pace;

static bt_status time_count(bt_queens_method *method, const bt_settings *settings, double *seconds,
                            bt_error *error)
{
    bt_count *total = bt_count_new();
    double started = bt_machine_seconds();
    bt_status status =
        total ? bt_queens_method_count(method, settings, total, error) : bt_fail_memory(error);
    *seconds = bt_machine_seconds() - started;
    bt_count_free(total);
    return status;
}

static bt_status time_units(bt_join *join, uint64_t seed, uint64_t samples,
                            const bt_settings *settings, bt_guess *seconds, bt_error *error)
{
    bt_join_cut_for_timing(join);
    bt_job job = bt_join_job(join);
    return bt_job_time(&job, (bt_sampling){seed, samples, bt_join_shares_tables(join)}, settings,
                       seconds, error);
}

static bt_status time_smaller_join(const bt_join *like, bt_settings settings, pace *found,
                                   bt_error *error)
{
    bt_squares squares = bt_squares_all(JOINED_SIZE);
    bt_join *small = bt_join_new(&squares, like->kernel);
    if (!small)
        return bt_fail_memory(error);
    double factor =
        (double)like->plan.sets / (double)small->plan.sets / bt_settings_threads(&settings);
    double length = small->length;
    for (; 2 * length <= like->length; length *= 2)
        factor *= GROWTH;
    settings.threads = 1;
    bt_status status = time_units(small, 0, JOINED_SAMPLES, &settings, &found->seconds, error);
    *found =
        (pace){EXTRAPOLATED, bt_guess_scaled(found->seconds, factor * (like->length + 1) / length)};
    free(small);
    return status;
}

static bt_status count_nodes(const bt_queens *board, uint64_t *nodes, bt_error *error)
{
    bt_problem problem = bt_queens_problem(board);
    bt_search *search;
    bt_status status = bt_search_new(&problem, &search, error);
    const bt_event *event = NULL;
    while (status == BT_OK && (status = bt_search_step(search, &event, error)) == BT_OK &&
           event->kind != BT_EVENT_END)
        *nodes += event->verdict.legal;
    bt_search_free(search);
    return status;
}

static bt_status time_smaller_tree(const bt_queens_tree *like, int size, bt_settings settings,
                                   pace *found, bt_error *error)
{
    bt_queens *small = NULL;
    bt_queens_method method = {0};
    uint64_t nodes = 1;
    double seconds = 0, threads = bt_settings_threads(&settings);
    settings.threads = 1;
    bt_status status = bt_queens_new(SEARCHED_SIZE, &small, error);
    if (status == BT_OK)
        status = bt_queens_tree_init(&method.tree, small, false, error);
    if (!like->masked)
        method.tree.tree.shortcut = (bt_shortcut){0};
    if (status == BT_OK)
        status = time_count(&method, &settings, &seconds, error);
    if (status == BT_OK)
        status = count_nodes(small, &nodes, error);
    double each = seconds / threads / (double)nodes;
    each *= like->masked ? 1 : (double)size / SEARCHED_SIZE; /* it tries every column */
    *found = (pace){BY_NODE, {.mean = bt_magnitude_of(each)}};
    bt_queens_free(small);
    return status;
}

static bt_status take_pace(bt_queens_method *method, int size, const bt_schedule *schedule,
                           pace *found, bt_error *error)
{
    double seconds;
    bt_join *join = method->join;
    bt_settings settings = bt_schedule_trial(schedule, join ? 0.1 : 0.25);
    bt_status status = time_count(method, &settings, &seconds, error);
    *found = (pace){MEASURED, {.mean = bt_magnitude_of(seconds)}};
    if (status == BT_OUT_OF_TIME && join) {
        seconds =
            schedule->probing.probes || schedule->probing.tries ? 0 : schedule->probes.time_limit;
        settings = bt_schedule_trial(
            schedule, seconds > 0 ? SAMPLING_SHARE * seconds / schedule->trial_seconds : 0.9);
        status = time_units(join, schedule->probing.seed, MOST_SAMPLES, &settings, &found->seconds,
                            error);
    }
    settings.time_limit = 0;
    if (status != BT_OUT_OF_TIME)
        return status;
    return join ? time_smaller_join(join, settings, found, error)
                : time_smaller_tree(&method->tree, size, settings, found, error);
}

bt_status bt_queens_estimate(const bt_queens *board, const bt_probing *probing, bt_run *run,
                             bt_estimate *estimate, bt_error *error)
{
    *estimate = (bt_estimate){0};
    bt_schedule schedule = bt_schedule_of(probing, run);
    bt_queens_method method;
    pace found;
    BT_TRY(bt_queens_method_init(&method, board, NULL, 0, error));
    bt_status status = take_pace(&method, board->size, &schedule, &found, error);
    free(method.join);
    BT_TRY(status);
    /* A smaller board is counted to its end, and must not leave the probes without time. */
    double least = bt_machine_seconds() + schedule.probes.time_limit / 4;
    schedule.probes.deadline = schedule.probes.deadline > least ? schedule.probes.deadline : least;
    bt_survey survey;
    bt_survey_method probes = bt_queens_survey_method(board);
    BT_TRY(bt_survey_take(&probes, &schedule, &survey, estimate, error));
    estimate->seconds = found.kind == BY_NODE
                            ? bt_guess_scaled(estimate->nodes, found.seconds.mean.value)
                            : found.seconds;
    estimate->extrapolated = found.kind != MEASURED;
    if (estimate->extrapolated)
        estimate->seconds.error = estimate->seconds.mean;
    return BT_OK;
}
