/* Work sharing with splitting on request. Each worker of the pool takes tasks from one queue until
 * no task is waiting or running. A unit's result is submitted when the last of its tasks ends, so
 * only whole units reach the total. */
#include "parallel/work_sharing.h"

#include "base/array.h"
#include "base/machine.h"
#include "run/job.h"
#include "run/thread.h"

#include <assert.h>
#include <stdlib.h>

/* The time between two splits of one stack. The taker replays every level, which in a script can
 * take a microsecond. */
static const double LEAST_SECONDS = 100e-6, SECONDS_PER_LEVEL = 5e-6;

/* Fewer tries than this are not worth a write to memory that all threads share. */
enum { TRIES_PER_REPORT = 64 };

/* A unit that has been begun. */
typedef struct bt_open_unit {
    uint64_t number;
    size_t tasks; /* waiting or running */
    double seconds;
    bt_count *result;
    struct bt_open_unit *next;
} open_unit;

typedef struct queued_task {
    bt_task task;
    open_unit *unit;
} queued_task;

typedef struct bt_task_queue {
    atomic_bool wanted; /* more threads are waiting than there are tasks */
    bt_scheduler *scheduler;
    bt_dispatch dispatch;

    pthread_mutex_t lock; /* guards the rest, but for the sink's lock */
    pthread_cond_t changed;
    queued_task *tasks;
    size_t task_count, task_capacity, waiting, busy;
    open_unit *units; /* a list, in which those without tasks are spare */
    uint64_t taken;
    bool failed, all_taken;
    bt_count *total;
    pthread_mutex_t sink_lock;
} task_queue;

/* --- For the engine --- */

/* Needs the lock. */
static void update_wanted(task_queue *queue)
{
    queue->wanted = queue->waiting > queue->task_count;
}

bt_status bt_sharing_donate(bt_sharing_worker *worker, bt_task task, bt_error *error)
{
    task_queue *queue = worker->queue;
    queued_task donated = {.task = task, .unit = worker->unit};
    pthread_mutex_lock(&queue->lock);
    assert(donated.unit->tasks > 0 && "the donor's own task keeps the unit open");
    bt_status status = BT_RESERVE(queue->tasks, queue->task_capacity, queue->task_count + 1, error);
    if (status == BT_OK) {
        queue->tasks[queue->task_count++] = donated;
        donated.unit->tasks++;
    }
    update_wanted(queue);
    pthread_cond_signal(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
    return status;
}

static bool should_split(bt_sharing_worker *worker, size_t depth)
{
    double now = *worker->wanted ? bt_machine_seconds() : 0;
    if (now < worker->last_split + LEAST_SECONDS + SECONDS_PER_LEVEL * (double)depth)
        return worker->scheduler->splits_always;
    worker->last_split = now;
    return true;
}

static bt_status split(bt_sharing_worker *worker, bt_error *error)
{
    assert(worker->unit && "only a running task can be split");
    bt_task part = {0};
    bt_status status = worker->scheduler->engine->split(worker, &part, error);
    if (status == BT_OK && part.length)
        status = bt_sharing_donate(worker, part, error);
    if (status != BT_OK || !part.length)
        free(part.items);
    return status;
}

static void report_tries(bt_sharing_worker *worker)
{
    worker->scheduler->progress->done += worker->unreported_tries;
    worker->unreported_tries = 0;
}

bt_status bt_sharing_poll(bt_sharing_worker *worker, uint64_t tries, size_t depth, bt_error *error)
{
    worker->unreported_tries += tries;
    if (worker->unreported_tries >= TRIES_PER_REPORT || !worker->queue)
        report_tries(worker);
    if (!worker->queue)
        return bt_progress_poll(worker->scheduler->progress, error);
    if (bt_stop_requested(worker->stop))
        return BT_CANCELLED;
    return should_split(worker, depth) ? split(worker, error) : BT_OK;
}

bt_solution_sink *bt_sharing_lock(bt_sharing_worker *worker)
{
    if (worker->queue)
        pthread_mutex_lock(&worker->queue->sink_lock);
    return &worker->scheduler->sink;
}

void bt_sharing_unlock(bt_sharing_worker *worker)
{
    if (worker->queue)
        pthread_mutex_unlock(&worker->queue->sink_lock);
}

/* --- Taking and ending tasks --- */

/* Needs the lock. Gives BT_END when no unit is left. */
static bt_status begin_unit(task_queue *queue, open_unit **begun, bt_error *error)
{
    const bt_frontier *frontier = queue->scheduler->frontier;
    uint64_t number;
    BT_TRY(bt_dispatch_next(&queue->dispatch, frontier ? frontier->units.number : 1, &queue->taken,
                            &number, error));
    open_unit **link = &queue->units;
    while (*link && (*link)->tasks)
        link = &(*link)->next;
    if ((!*link && !(*link = calloc(1, sizeof **link))) ||
        (!(*link)->result && !((*link)->result = bt_count_new())))
        return bt_fail_memory(error);
    *begun = *link;
    **begun =
        (open_unit){.number = number, .tasks = 1, .result = (*link)->result, .next = (*link)->next};
    bt_count_set((*begun)->result, 0);
    return BT_OK;
}

/* Needs the lock. Gives BT_END when all the work is done, or when another thread has a failure to
 * return. A new unit comes with an empty task. */
static bt_status await_task(task_queue *queue, bt_sharing_worker *worker, bt_task *task,
                            bt_error *error)
{
    assert(!task->length && queue->waiting > 0);
    while (!queue->failed && !bt_stop_requested(worker->stop)) {
        if (queue->task_count) {
            *task = queue->tasks[--queue->task_count].task;
            worker->unit = queue->tasks[queue->task_count].unit;
            return BT_OK;
        }
        bt_status status = queue->all_taken ? BT_END : begin_unit(queue, &worker->unit, error);
        queue->all_taken = status == BT_END;
        if (status != BT_END || !queue->busy)
            return status;
        update_wanted(queue);
        bt_condition_wait_briefly(&queue->changed, &queue->lock);
    }
    return queue->failed ? BT_END : BT_CANCELLED;
}

static bt_status take_task(bt_sharing_worker *worker, bt_task *task, bt_error *error)
{
    task_queue *queue = worker->queue;
    pthread_mutex_lock(&queue->lock);
    queue->waiting++;
    bt_status status = await_task(queue, worker, task, error);
    queue->waiting--;
    if (status == BT_OK)
        queue->busy++;
    else
        pthread_cond_broadcast(&queue->changed);
    update_wanted(queue);
    pthread_mutex_unlock(&queue->lock);
    return status;
}

/* Needs the lock. */
static bt_status submit_unit(task_queue *queue, const open_unit *unit, bt_error *error)
{
    assert(unit->tasks == 0);
    if (queue->dispatch.done)
        BT_TRY(queue->dispatch.done(queue->dispatch.context, unit->number, unit->result,
                                    unit->seconds, error));
    return queue->total ? bt_count_add(queue->total, unit->result, error) : BT_OK;
}

static bt_status end_task(task_queue *queue, open_unit *unit, const bt_count *found, double seconds,
                          bt_error *error)
{
    pthread_mutex_lock(&queue->lock);
    assert(unit->tasks > 0 && queue->busy > 0);
    bt_status status = bt_count_add(unit->result, found, error);
    unit->seconds += seconds;
    if (status == BT_OK && !--unit->tasks)
        status = submit_unit(queue, unit, error);
    queue->busy--;
    pthread_mutex_unlock(&queue->lock);
    return status;
}

/* --- One worker --- */

static bt_status describe_unit(const bt_sharing_worker *worker, bt_task *task, bt_error *error)
{
    const bt_scheduler *scheduler = worker->scheduler;
    bt_choices path = {0};
    bt_status status = bt_frontier_path(scheduler->frontier, worker->unit->number, &path, error);
    for (size_t i = 0; i < path.length && status == BT_OK; i++)
        status =
            scheduler->engine->descend(scheduler->frontier, (size_t)path.items[i], task, error);
    free(path.items);
    return status;
}

/* A lone solution needs no search, unless solutions never extend and so it is a whole subtree. */
static bt_status search_task(bt_sharing_worker *worker, bt_task *task, bt_count *found,
                             bt_error *error)
{
    const bt_frontier *frontier = worker->scheduler->frontier;
    if (frontier && !task->length) {
        if (bt_frontier_is_lone_solution(frontier, worker->unit->number) &&
            !frontier->problem.never_extends)
            return bt_count_add_u64(found, 1, error);
        BT_TRY(describe_unit(worker, task, error));
    }
    return worker->scheduler->engine->run(worker, task, found, error);
}

static bt_status do_task(bt_sharing_worker *worker, bt_task *task, bt_count *found, bt_error *error)
{
    double started = worker->last_split = bt_machine_seconds();
    bt_count_set(found, 0);
    BT_TRY(search_task(worker, task, found, error));
    return end_task(worker->queue, worker->unit, found, bt_machine_seconds() - started, error);
}

/* The other workers are told of a failure first, since closing may take long. */
static bt_status do_tasks(bt_sharing_worker *worker, bt_count *found, bt_error *error)
{
    task_queue *queue = worker->queue;
    bool opened = false;
    bt_status status = BT_OK;
    while (status == BT_OK) {
        bt_task task = {0};
        if ((status = take_task(worker, &task, error)) == BT_END) {
            status = BT_OK;
            break;
        }
        if (status == BT_OK && !opened) {
            opened = true;
            status = worker->scheduler->engine->open(worker, error);
        }
        if (status == BT_OK)
            status = do_task(worker, &task, found, error);
        free(task.items);
    }
    pthread_mutex_lock(&queue->lock);
    queue->failed |= status != BT_OK;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
    if (opened)
        worker->scheduler->engine->close(worker);
    return status;
}

static bt_status run_worker(void *context, const bt_worker *thread, bt_error *error)
{
    task_queue *queue = context;
    bt_sharing_worker *worker = calloc(1, queue->scheduler->engine->worker_bytes);
    bt_count *found = bt_count_new();
    bt_status status = worker && found ? BT_OK : bt_fail_memory(error);
    if (status == BT_OK) {
        *worker = (bt_sharing_worker){.scheduler = queue->scheduler,
                                      .stop = thread->stop,
                                      .wanted = &queue->wanted,
                                      .queue = queue};
        status = do_tasks(worker, found, error);
        report_tries(worker);
    }
    bt_count_free(found);
    free(worker);
    return status;
}

/* --- The whole run --- */

void bt_scheduler_init(bt_scheduler *scheduler, const bt_sharing_engine *engine,
                       const bt_settings *settings)
{
    assert(engine->worker_bytes >= sizeof(bt_sharing_worker));
    *scheduler = (bt_scheduler){.engine = engine,
                                .settings = *settings,
                                .progress = &scheduler->own_progress,
                                .sink.limit = settings->limit};
    bt_progress_start_with(&scheduler->own_progress, *settings);
}

static void close_queue(task_queue *queue)
{
    for (size_t i = 0; i < queue->task_count; i++)
        free(queue->tasks[i].task.items);
    for (open_unit *next; queue->units; queue->units = next) {
        next = queue->units->next;
        bt_count_free(queue->units->result);
        free(queue->units);
    }
    free(queue->tasks);
    pthread_cond_destroy(&queue->changed);
    pthread_mutex_destroy(&queue->lock);
    pthread_mutex_destroy(&queue->sink_lock);
}

bt_status bt_scheduler_run(bt_scheduler *scheduler, bt_count *total, bt_error *error)
{
    assert(!scheduler->frontier || scheduler->engine->descend);
    task_queue queue = {
        .scheduler = scheduler,
        .dispatch = scheduler->dispatch ? *scheduler->dispatch : (bt_dispatch){0},
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .total = total,
        .sink_lock = PTHREAD_MUTEX_INITIALIZER,
    };
    bt_pool_work work = {
        .main = run_worker,
        .context = &queue,
        .most_workers = scheduler->most_workers,
        .least_memory = scheduler->least_memory,
        .held_memory = scheduler->held_memory,
    };
    bt_condition_init(&queue.changed);
    if (total)
        bt_count_set(total, 0);
    bt_status status = bt_pool_run(&work, scheduler->progress, error);
    assert(status != BT_OK || (queue.all_taken && !queue.task_count && !queue.busy));
    close_queue(&queue);
    return bt_settings_conclude(&scheduler->settings, status, total);
}
