/* Each sample is itself a unit of a job for the pool. */
#include "estimate/unit_timing.h"

#include "base/array.h"
#include "base/hash.h"
#include "base/machine.h"
#include "search/statistics.h"

#include <stdlib.h>

enum { LEAST_SAMPLES = 8 };

typedef struct sampler {
    const bt_job *job;
    bt_sampling sampling;
    pthread_mutex_t lock;
    bt_running_mean seconds; /* of one unit */
} sampler;

typedef struct timer {
    sampler *shared;
    void *scratch;
} timer;

static bt_status open_timer(void *context, const bt_worker *worker, void **scratch, bt_error *error)
{
    sampler *shared = context;
    timer *self = *scratch = malloc(sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    self->shared = shared;
    bt_status status = shared->job->open(shared->job->context, worker, &self->scratch, error);
    if (status != BT_OK)
        free(self);
    return status;
}

static void close_timer(void *scratch)
{
    timer *self = scratch;
    self->shared->job->close(self->scratch);
    free(self);
}

/* Steps of the golden ratio spread the samples evenly, however few there turn out to be. */
static bt_status time_sample(void *scratch, uint64_t sample, bt_count *result, bt_error *error)
{
    __extension__ typedef unsigned __int128 product;
    const timer *self = scratch;
    sampler *shared = self->shared;
    uint64_t place = bt_hash_word(shared->sampling.seed) + sample * UINT64_C(0x9e3779b97f4a7c15);
    uint64_t unit = (uint64_t)((product)place * shared->job->units >> 64);
    if (shared->sampling.warm)
        BT_TRY(shared->job->count(self->scratch, unit, result, error));
    bt_count_set(result, 0);
    double started = bt_machine_seconds();
    BT_TRY(shared->job->count(self->scratch, unit, result, error));
    double each = bt_machine_seconds() - started;
    pthread_mutex_lock(&shared->lock);
    bt_running_mean_add(&shared->seconds, bt_magnitude_of(each));
    pthread_mutex_unlock(&shared->lock);
    return BT_OK;
}

bt_status bt_job_time(const bt_job *job, bt_sampling sampling, const bt_settings *settings,
                      bt_guess *seconds, bt_error *error)
{
    double workers = (double)bt_max(bt_pool_size(job, settings), 1);
    sampler self = {job, sampling, .lock = PTHREAD_MUTEX_INITIALIZER};
    bt_job samples = {&self,       sampling.samples, job->least_memory, open_timer,
                      close_timer, time_sample,      .share = NULL};
    bt_status status = bt_pool_count(&samples, NULL, settings, NULL, error);
    pthread_mutex_destroy(&self.lock);
    *seconds = bt_guess_scaled(bt_running_mean_guess(&self.seconds), (double)job->units / workers);
    return status == BT_OUT_OF_TIME && self.seconds.count >= LEAST_SAMPLES ? BT_OK : status;
}
