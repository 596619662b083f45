/* Estimates the time of a job by systematic sampling: each worker of the pool times some of its
 * units. */
#include "estimate/unit_timing.h"

#include "base/array.h"
#include "base/hash.h"
#include "base/machine.h"
#include "run/job.h"
#include "search/statistics.h"

#include <assert.h>
#include <pthread.h>

enum { LEAST_SAMPLES = 8 };

typedef struct sampler {
    const bt_job *job;
    bt_sampling sampling;
    _Atomic uint64_t next;
    pthread_mutex_t lock;    /* guards the mean */
    bt_running_mean seconds; /* of one unit */
} sampler;

static bt_status time_whole_unit(const sampler *self, void *scratch, uint64_t unit,
                                 bt_count *result, double *seconds, bt_error *error)
{
    if (self->sampling.warm)
        BT_TRY(self->job->count(scratch, unit, result, error));
    bt_count_set(result, 0);
    double started = bt_machine_seconds();
    bt_status status = self->job->count(scratch, unit, result, error);
    *seconds = bt_machine_seconds() - started;
    return status;
}

/* Steps of the golden ratio spread the samples evenly, however few there turn out to be. */
static bt_status time_sample(sampler *self, void *scratch, uint64_t sample, bt_count *result,
                             bt_error *error)
{
    __extension__ typedef unsigned __int128 product;
    uint64_t place = bt_hash_word(self->sampling.seed) + sample * UINT64_C(0x9e3779b97f4a7c15);
    uint64_t unit = (uint64_t)((product)place * self->job->units >> 64);
    assert(unit < self->job->units);
    double each;
    BT_TRY(self->sampling.time ? self->sampling.time(scratch, unit, &each, error)
                               : time_whole_unit(self, scratch, unit, result, &each, error));
    pthread_mutex_lock(&self->lock);
    bt_running_mean_add(&self->seconds, bt_magnitude_of(each));
    pthread_mutex_unlock(&self->lock);
    return BT_OK;
}

static bt_status run_worker(void *context, const bt_worker *worker, bt_error *error)
{
    sampler *self = context;
    void *scratch = NULL;
    BT_TRY(self->job->open(self->job->context, worker, &scratch, error));
    bt_count *result = bt_count_new();
    bt_status status = result ? BT_OK : bt_fail_memory(error);
    for (uint64_t sample; status == BT_OK && (sample = self->next++) < self->sampling.samples;)
        status = bt_worker_stopped(worker) ? BT_CANCELLED
                                           : time_sample(self, scratch, sample, result, error);
    bt_count_free(result);
    self->job->close(scratch);
    return status;
}

bt_status bt_job_time(const bt_job *job, bt_sampling sampling, const bt_settings *settings,
                      bt_guess *seconds, bt_error *error)
{
    assert(job->units != BT_UNITS_UNKNOWN);
    sampler self = {.job = job, .sampling = sampling, .lock = PTHREAD_MUTEX_INITIALIZER};
    bt_pool_work work = {.main = run_worker,
                         .context = &self,
                         .most_workers = sampling.samples,
                         .least_memory = job->least_memory};
    bt_progress_tracker progress;
    bt_progress_start_with(&progress, *settings);
    bt_status status = bt_pool_run(&work, &progress, error);
    pthread_mutex_destroy(&self.lock);
    double workers = (double)bt_max(bt_job_workers(job, settings), 1);
    *seconds = bt_guess_scaled(bt_running_mean_guess(&self.seconds), (double)job->units / workers);
    return status == BT_OUT_OF_TIME && self.seconds.count >= LEAST_SAMPLES ? BT_OK : status;
}
