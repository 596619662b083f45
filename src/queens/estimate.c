/* Estimates a board. Its time comes from the first of these that works: the count itself, random
 * units of the join, or the pace of a smaller board that is counted in the same way. */
#include "base/fail.h"
#include "base/machine.h"
#include "queens/count.h"
#include "queens/probe.h"
#include "run/sample.h"

#include <stdlib.h>

/* Boards whose pace can be taken in a moment. From 16 up, the join's time for each solution stays
 * within a factor of about three. */
enum { JOINED_SIZE = 16, SEARCHED_SIZE = 11 };

/* What a trial found: the time, or else how much of it goes to each solution or node. */
typedef struct pace {
    enum { WHOLE, BY_SOLUTION, BY_NODE } kind;
    bt_guess seconds;
} pace;

static bt_status time_count(const bt_queens_method *method, const bt_settings *settings,
                            uint64_t *solutions, double *seconds, bt_error *error)
{
    bt_count *total = bt_count_new();
    double started = bt_machine_seconds();
    bt_status status =
        total ? bt_queens_method_count(method, settings, total, error) : bt_fail_memory(error);
    *seconds = bt_machine_seconds() - started;
    if (total)
        bt_count_to_u64(total, solutions);
    bt_count_free(total);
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

static bt_status time_smaller(const bt_queens_method *like, int size, bt_settings settings,
                              pace *found, bt_error *error)
{
    bt_queens *small = NULL;
    bt_queens_method method = {0};
    uint64_t solutions = 0, nodes = 1;
    double seconds = 0, threads = bt_settings_threads(&settings);
    settings.time_limit = 0;
    settings.threads = 1;
    bt_status status = bt_queens_new(like->join ? JOINED_SIZE : SEARCHED_SIZE, &small, error);
    if (status == BT_OK)
        status = bt_queens_method_init(&method, small, NULL, !like->join, error);
    if (!like->tree.masked)
        method.tree.tree.shortcut = (bt_shortcut){0};
    if (status == BT_OK)
        status = time_count(&method, &settings, &solutions, &seconds, error);
    if (status == BT_OK && !like->join)
        status = count_nodes(small, &nodes, error);
    double each = seconds / threads / (double)(like->join ? solutions : nodes);
    each *= like->tree.masked ? 1 : (double)size / SEARCHED_SIZE; /* it tries every column */
    *found = (pace){like->join ? BY_SOLUTION : BY_NODE, {.mean = bt_magnitude_of(each)}};
    free(method.join);
    bt_queens_free(small);
    return status;
}

static bt_status take_pace(const bt_queens_method *method, int size, const bt_schedule *schedule,
                           pace *found, bt_error *error)
{
    uint64_t unused;
    double seconds;
    bt_settings settings = bt_schedule_trial(schedule, 0.25);
    bt_status status = time_count(method, &settings, &unused, &seconds, error);
    *found = (pace){WHOLE, {.mean = bt_magnitude_of(seconds)}};
    if (status == BT_OUT_OF_TIME && method->join) {
        bt_job job = bt_join_job(method->join);
        settings = bt_schedule_trial(schedule, 0.75);
        status = bt_job_time(&job, &settings, schedule->probing.seed, &found->seconds, error);
    }
    return status == BT_OUT_OF_TIME ? time_smaller(method, size, settings, found, error) : status;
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
    double least = bt_machine_seconds() + schedule.probes.time_limit / 2;
    schedule.probes.deadline = schedule.probes.deadline > least ? schedule.probes.deadline : least;
    bt_survey survey;
    bt_survey_method probes = bt_queens_survey_method(board);
    BT_TRY(bt_survey_take(&probes, &schedule, &survey, estimate, error));
    estimate->seconds = found.seconds;
    if (found.kind != WHOLE) {
        bool by_solution = found.kind == BY_SOLUTION && estimate->hits;
        estimate->seconds = bt_guess_scaled(by_solution ? estimate->solutions : estimate->nodes,
                                            found.seconds.mean.value);
        estimate->seconds.error = estimate->seconds.mean; /* it rests on another board */
    }
    return BT_OK;
}
