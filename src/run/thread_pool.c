/* A thread pool with a supervisor. The workers run while the calling thread watches the budgets and
 * reports progress. The first reason to stop is the one that the caller hears.
 *
 * Where no thread can be started, as in a browser, the calling thread is the only worker, and does
 * the supervisor's job whenever it checks its stop flag. */
#include "run/thread_pool.h"

#include "base/array.h"
#include "base/fail.h"
#include "base/machine.h"
#include "run/thread.h"

#include <assert.h>
#include <stdlib.h>

typedef struct pool {
    bt_stop stop; /* first, so that its poll can find the rest */
    const bt_pool_work *work;
    bt_progress_tracker *progress;
    size_t memory; /* of each worker */
    atomic_uint begun;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t idle;
    unsigned running;
    bt_status status;
    bt_error error;
} pool;

size_t bt_worker_memory(const bt_worker *worker)
{
    return worker->memory;
}

bool bt_worker_stopped(const bt_worker *worker)
{
    return bt_stop_requested(worker->stop);
}

static void stop_on_failure(pool *self, bt_status status, const bt_error *error)
{
    if (status == BT_OK)
        return;
    pthread_mutex_lock(&self->lock);
    if (self->status == BT_OK) {
        self->status = status;
        self->error = *error;
        self->stop.requested = true;
    }
    pthread_mutex_unlock(&self->lock);
}

static void *run_worker(void *argument)
{
    pool *self = argument;
    bt_error error = {"the run was stopped"};
    bt_worker worker = {.stop = &self->stop, .memory = self->memory, .number = self->begun++};
    bt_signal_stack for_crashes;
    bt_signal_stack_open(&for_crashes);
    stop_on_failure(self, self->work->main(self->work->context, &worker, &error), &error);
    bt_signal_stack_close(&for_crashes);
    pthread_mutex_lock(&self->lock);
    assert(self->running > 0);
    if (--self->running == 0)
        pthread_cond_signal(&self->idle);
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

static void supervise(bt_stop *stop)
{
    pool *self = (pool *)stop;
    bt_error error;
    bt_progress_report_if_due(self->progress);
    stop_on_failure(self, bt_settings_poll(&self->progress->settings, &error), &error);
}

/* Waits for a moment, and says whether any worker is still running. */
static bool wait_for_workers(pool *self)
{
    pthread_mutex_lock(&self->lock);
    if (self->running)
        bt_condition_wait_briefly(&self->idle, &self->lock);
    bool running = self->running;
    pthread_mutex_unlock(&self->lock);
    return running;
}

/* Fewer threads than wanted give the same answer, so a thread that fails to start is no failure. */
static unsigned start_threads(pool *self, pthread_t *threads, unsigned wanted)
{
    unsigned started = 0;
    pthread_mutex_lock(&self->lock);
    while (started < wanted && bt_thread_start(&threads[started], run_worker, self, NULL) == BT_OK)
        started++;
    self->running = started;
    pthread_mutex_unlock(&self->lock);
    return started;
}

static void run_on_this_thread(pool *self)
{
    assert(!self->running && "only this thread may call the supervisor");
    self->running = 1;
    self->stop.poll = supervise;
    run_worker(self);
}

/* The threads' own stacks get at most an eighth of a limited address space. */
unsigned bt_pool_size(const bt_pool_work *work, const bt_settings *settings)
{
    size_t budget = bt_settings_memory(settings),
           memory = budget - bt_min(work->held_memory, budget);
    size_t fit = bt_min(memory / bt_max(work->least_memory, 1),
                        1 + bt_machine_address_space() / 8 / BT_THREAD_STACK_BYTES);
    unsigned workers = (unsigned)bt_min(bt_settings_threads(settings), fit);
    return work->most_workers ? (unsigned)bt_min(workers, work->most_workers) : workers;
}

bt_status bt_pool_run(const bt_pool_work *work, bt_progress_tracker *progress, bt_error *error)
{
    BT_TRY(bt_settings_poll(&progress->settings, error));
    unsigned workers = bt_pool_size(work, &progress->settings);
    if (!workers)
        return bt_fail_budget(error, work->held_memory + work->least_memory);
    pthread_t *threads = calloc(workers, sizeof(pthread_t));
    if (!threads)
        return bt_fail_memory(error);
    pool self = {
        .work = work,
        .progress = progress,
        .memory = (progress->settings.memory - work->held_memory) / workers,
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    assert(self.memory >= work->least_memory);
    bt_condition_init(&self.idle);

    unsigned started = start_threads(&self, threads, progress->settings.on_caller ? 0 : workers);
    if (!started)
        run_on_this_thread(&self);
    while (wait_for_workers(&self))
        supervise(&self.stop);
    for (unsigned i = 0; i < started; i++)
        pthread_join(threads[i], NULL);

    free(threads);
    pthread_cond_destroy(&self.idle);
    pthread_mutex_destroy(&self.lock);
    return self.status == BT_OK ? BT_OK : bt_fail(error, self.status, "%s", self.error.message);
}
