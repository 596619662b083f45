/* Dynamic scheduling of a job's units. Each worker takes the next unit and submits its result under
 * one lock, so only whole units ever reach the total. */
#include "run/job.h"

#include "base/array.h"
#include "base/count.h"
#include "base/fail.h"
#include "base/machine.h"
#include "base/reserved.h"

#include <assert.h>
#include <inttypes.h>
#include <pthread.h>

typedef struct running_job {
    const bt_job *job;
    bt_dispatch dispatch;
    uint64_t limit;
    bt_progress_tracker progress;

    pthread_mutex_t lock; /* guards the rest, and the calls to the dispatch */
    uint64_t taken;
    bt_count *total;
} running_job;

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

/* Needs the lock. */
static bt_status submit_result(running_job *self, uint64_t unit, const bt_count *result,
                               double seconds, bt_error *error)
{
    assert(unit < self->job->units);
    if (self->dispatch.done)
        BT_TRY(self->dispatch.done(self->dispatch.context, unit, result, seconds, error));
    self->progress.done++;
    if (!self->total)
        return BT_OK;
    BT_TRY(bt_count_add(self->total, result, error));
    return self->limit && bt_count_clipped(self->total) >= self->limit ? BT_LIMIT_REACHED : BT_OK;
}

static bt_status count_units(running_job *self, const bt_worker *worker, void *scratch,
                             bt_count *result, bt_error *error)
{
    uint64_t unit = 0;
    double started = 0;
    for (bool first = true;; first = false) {
        double seconds = self->dispatch.done ? bt_machine_seconds() - started : 0;
        bool stopped = bt_worker_stopped(worker);
        pthread_mutex_lock(&self->lock);
        bt_status status = first ? BT_OK : submit_result(self, unit, result, seconds, error);
        if (status == BT_OK)
            status = stopped ? BT_CANCELLED
                             : bt_dispatch_next(&self->dispatch, self->job->units, &self->taken,
                                                &unit, error);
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

static bt_status run_worker(void *context, const bt_worker *worker, bt_error *error)
{
    running_job *self = context;
    void *scratch = NULL;
    BT_TRY(self->job->open(self->job->context, worker, &scratch, error));
    bt_count *result = bt_count_new();
    bt_status status =
        result ? count_units(self, worker, scratch, result, error) : bt_fail_memory(error);
    bt_count_free(result);
    self->job->close(scratch);
    return status;
}

static bt_pool_work work_of(const bt_job *job, running_job *running)
{
    return (bt_pool_work){.main = run_worker,
                          .context = running,
                          .most_workers = bt_max(job->units, 1),
                          .least_memory = job->least_memory};
}

unsigned bt_job_workers(const bt_job *job, const bt_settings *settings)
{
    bt_pool_work work = work_of(job, NULL);
    return bt_pool_size(&work, settings);
}

bt_status bt_job_run(const bt_job *job, const bt_dispatch *dispatch, const bt_settings *settings,
                     bt_count *total, bt_error *error)
{
    running_job self = {
        .job = job,
        .dispatch = dispatch ? *dispatch : (bt_dispatch){0},
        .limit = settings->limit,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .total = total,
    };
    bt_progress_start_with(&self.progress, *settings);
    self.progress.total = job->units;
    self.progress.find_share = job->share;
    self.progress.context = job->context;
    if (total)
        bt_count_set(total, 0);

    bt_pool_work work = work_of(job, &self);
    bt_status status = bt_pool_run(&work, &self.progress, error);
    pthread_mutex_destroy(&self.lock);
    return bt_settings_conclude(settings, status, total);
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
    return bt_job_run(job, dispatch, &settings, total, error);
}
