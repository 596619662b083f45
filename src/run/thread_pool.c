/* Workers take units and hand in results under one lock, while the calling thread watches the
 * clock and reports progress. The first reason to stop is the one that the caller hears, and only
 * whole units ever reach the total. */
#include "run/thread_pool.h"

#include "base/array.h"
#include "base/machine.h"
#include "base/reserved.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { TICK_NANOSECONDS = 20000000, TICKS_PER_REPORT = 5, STACK_BYTES = 1 << 20 };

typedef struct pool {
    const bt_job *job;
    bt_dispatch dispatch;
    const bt_settings *settings;
    bt_worker worker;
    atomic_bool stop;
    double started;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t idle;
    unsigned running;
    uint64_t next, done;
    bt_count *total;
    bt_status status;
    bt_error error;
} pool;

size_t bt_worker_memory(const bt_worker *worker)
{
    return worker->memory;
}

bool bt_worker_stopped(const bt_worker *worker)
{
    return atomic_load_explicit(worker->stop, memory_order_relaxed);
}

/* Needs the lock. */
static void stop(pool *self, bt_status status, const bt_error *error)
{
    if (status == BT_OK || self->status != BT_OK)
        return;
    self->status = status;
    self->error = *error;
    atomic_store(&self->stop, true);
}

bt_status bt_dispatch_next(const bt_dispatch *dispatch, uint64_t units, uint64_t *taken,
                           uint64_t *unit, bt_error *error)
{
    if (!dispatch->next)
        return (*unit = (*taken)++) < units ? BT_OK : BT_END;
    if (!dispatch->next(dispatch->context, units, unit))
        return BT_END;
    if (*unit >= units)
        return bt_fail(error, BT_BAD_INPUT, "the job has no unit %" PRIu64, *unit);
    return BT_OK;
}

static bt_status submit(pool *self, uint64_t unit, const bt_count *result, double seconds,
                        bt_error *error)
{
    if (self->dispatch.done)
        BT_TRY(self->dispatch.done(self->dispatch.context, unit, result, seconds, error));
    self->done++;
    if (!self->total)
        return BT_OK;
    BT_TRY(bt_count_add(self->total, result, error));
    uint64_t total = UINT64_MAX;
    bt_count_to_u64(self->total, &total);
    return self->settings->limit && total >= self->settings->limit ? BT_LIMIT_REACHED : BT_OK;
}

static bt_status do_units(pool *self, void *scratch, bt_count *result, bt_error *error)
{
    uint64_t unit = 0;
    double started = 0;
    for (bool first = true;; first = false) {
        double seconds = self->dispatch.done ? bt_machine_seconds() - started : 0;
        pthread_mutex_lock(&self->lock);
        bt_status status = first ? BT_OK : submit(self, unit, result, seconds, error);
        if (status == BT_OK)
            status = self->status != BT_OK ? BT_END
                                           : bt_dispatch_next(&self->dispatch, self->job->units,
                                                              &self->next, &unit, error);
        pthread_mutex_unlock(&self->lock);
        if (status != BT_OK)
            return status == BT_END ? BT_OK : status;
        bt_count_set(result, 0);
        started = self->dispatch.done ? bt_machine_seconds() : 0;
        status = self->job->count(scratch, unit, result, error);
        if (status != BT_OK)
            return status == BT_END && self->job->units == BT_UNITS_UNKNOWN ? BT_OK : status;
    }
}

static bt_status open_and_work(pool *self, bt_error *error)
{
    void *scratch = NULL;
    BT_TRY(self->job->open(self->job->context, &self->worker, &scratch, error));
    bt_count *result = bt_count_new();
    bt_status status = result ? do_units(self, scratch, result, error) : bt_fail_memory(error);
    bt_count_free(result);
    self->job->close(scratch);
    return status;
}

static void *work(void *argument)
{
    pool *self = argument;
    bt_error error = {"the run was stopped"};
    bt_status status = open_and_work(self, &error);
    pthread_mutex_lock(&self->lock);
    stop(self, status, &error);
    if (--self->running == 0)
        pthread_cond_signal(&self->idle);
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

/* Needs the lock, and lets go of it for the callback. */
static void report(pool *self)
{
    const bt_job *job = self->job;
    bt_progress progress = {self->done, job->units, (double)self->done / (double)job->units,
                            bt_machine_seconds() - self->started};
    pthread_mutex_unlock(&self->lock);
    if (job->share)
        progress.share = job->share(job->context, progress.units_done);
    self->settings->report(self->settings->report_context, &progress);
    pthread_mutex_lock(&self->lock);
}

void bt_pool_condition_init(pthread_cond_t *condition)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

void bt_pool_wait(pthread_cond_t *condition, pthread_mutex_t *lock)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_nsec += TICK_NANOSECONDS;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    pthread_cond_timedwait(condition, lock, &until);
}

static void supervise(pool *self)
{
    for (unsigned tick = 1; self->running; tick++) {
        bt_error error;
        stop(self, bt_settings_poll(self->settings, &error), &error);
        bt_pool_wait(&self->idle, &self->lock);
        if (self->settings->report && tick % TICKS_PER_REPORT == 0)
            report(self);
    }
}

bt_status bt_pool_start_helper(pthread_t *thread, void *(*act)(void *), void *argument,
                               bt_error *error)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int failure = pthread_create(thread, &attributes, act, argument);
    pthread_attr_destroy(&attributes);
    return failure ? bt_fail(error, BT_SYSTEM_ERROR, "cannot start a thread: %s", strerror(failure))
                   : BT_OK;
}

/* Fewer threads than wanted give the same answer, so only a start with none is a failure. */
static void start_threads(pool *self, pthread_t *threads, unsigned wanted)
{
    bt_status status = BT_OK;
    while (self->running < wanted && status == BT_OK) {
        status = bt_pool_start_helper(&threads[self->running], work, self, &self->error);
        self->running += status == BT_OK;
    }
    if (!self->running)
        self->status = status;
}

static bt_status run_threads(pool *self, unsigned wanted)
{
    pthread_t *threads = calloc(wanted, sizeof(pthread_t));
    if (!threads)
        return bt_fail_memory(&self->error);
    pthread_mutex_lock(&self->lock);
    start_threads(self, threads, wanted);
    unsigned started = self->running;
    supervise(self);
    pthread_mutex_unlock(&self->lock);
    for (unsigned i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    free(threads);
    return self->status;
}

/* The threads' own stacks get at most an eighth of a limited address space. */
unsigned bt_pool_size(const bt_job *job, const bt_settings *settings)
{
    size_t fit = bt_min(bt_settings_memory(settings) / bt_max(job->least_memory, 1),
                        1 + bt_machine_address_space() / 8 / STACK_BYTES);
    return (unsigned)bt_min(bt_min(bt_settings_threads(settings), bt_max(job->units, 1)), fit);
}

bt_status bt_pool_count(const bt_job *job, const bt_dispatch *dispatch, const bt_settings *settings,
                        bt_count *total, bt_error *error)
{
    if (total)
        bt_count_set(total, 0);
    BT_TRY(bt_settings_poll(settings, error));
    unsigned workers = bt_pool_size(job, settings);
    if (!workers)
        return bt_fail_budget(error, job->least_memory);
    pool self = {
        .job = job,
        .dispatch = dispatch ? *dispatch : (bt_dispatch){0},
        .settings = settings,
        .worker = {&self.stop, bt_settings_memory(settings) / workers},
        .started = bt_machine_seconds(),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .total = total,
    };
    bt_pool_condition_init(&self.idle);
    bt_status status = run_threads(&self, workers);
    pthread_cond_destroy(&self.idle);
    pthread_mutex_destroy(&self.lock);
    if (status == BT_OK)
        return BT_OK;
    return bt_fail(error, bt_settings_conclude(settings, status, total), "%s", self.error.message);
}

bt_status bt_job_count(const bt_job *job, const bt_dispatch *dispatch, bt_run *run, bt_count *total,
                       bt_error *error)
{
    bt_settings settings = bt_run_settings(run);
    if (total)
        bt_count_set(total, 0);
    BT_TRY(BT_CHECK_RESERVED(bt_job, job, error));
    BT_TRY(BT_CHECK_RESERVED(bt_dispatch, dispatch, error));
    if (!job->open || !job->close || !job->count)
        return bt_fail(error, BT_BAD_INPUT, "a job needs open, close and count");
    return bt_pool_count(job, dispatch, &settings, total, error);
}
