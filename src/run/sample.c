/* Neighbouring units may share set-up, as they do in a real run. So a sample is a stretch of them,
 * and is itself a unit of a job for the pool. Its first units only warm the worker up. */
#include "run/sample.h"

#include "base/array.h"
#include "base/hash.h"
#include "base/machine.h"
#include "search/magnitude.h"

#include <stdlib.h>

enum { LEAST_SAMPLES = 4, SAMPLES_WANTED = 24 };

typedef struct sampler {
    const bt_job *job;
    uint64_t seed;
    double warming; /* seconds, for each stretch */
    pthread_mutex_t lock;
    bt_series seconds; /* of one unit */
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

/* Does units from `*unit` on for a while, and gives the mean time of one. */
static bt_status run_stretch(const timer *self, uint64_t *unit, bt_count *result, double *each,
                             bt_error *error)
{
    const bt_job *job = self->shared->job;
    double started = bt_machine_seconds(), spent;
    uint64_t done = 0;
    do {
        bt_count_set(result, 0);
        BT_TRY(job->count(self->scratch, (*unit)++ % job->units, result, error));
        spent = bt_machine_seconds() - started;
        done++;
    } while (spent < self->shared->warming);
    *each = spent / (double)done;
    return BT_OK;
}

/* Steps of the golden ratio spread the samples evenly, however few there turn out to be. A unit
 * that outlasts the warming by far has little to gain from it, and is timed cold. */
static bt_status time_sample(void *scratch, uint64_t sample, bt_count *result, bt_error *error)
{
    __extension__ typedef unsigned __int128 product;
    const timer *self = scratch;
    sampler *shared = self->shared;
    uint64_t place = bt_hash_word(shared->seed) + sample * UINT64_C(0x9e3779b97f4a7c15);
    uint64_t unit = (uint64_t)((product)place * shared->job->units >> 64);
    double each;
    BT_TRY(run_stretch(self, &unit, result, &each, error));
    if (each < 4 * shared->warming)
        BT_TRY(run_stretch(self, &unit, result, &each, error));
    pthread_mutex_lock(&shared->lock);
    bt_series_add(&shared->seconds, bt_magnitude_of(each));
    pthread_mutex_unlock(&shared->lock);
    return BT_OK;
}

bt_status bt_job_time(const bt_job *job, const bt_settings *settings, uint64_t seed,
                      bt_guess *seconds, bt_error *error)
{
    double workers = (double)bt_max(bt_pool_size(job, settings), 1);
    sampler self = {job, seed, settings->time_limit / (2 * SAMPLES_WANTED),
                    .lock = PTHREAD_MUTEX_INITIALIZER};
    bt_job samples = {
        &self, BT_UNITS_UNKNOWN, job->least_memory, open_timer, close_timer, time_sample, NULL};
    bt_count *unused = bt_count_new();
    bt_status status =
        unused ? bt_pool_count(&samples, NULL, settings, unused, error) : bt_fail_memory(error);
    bt_count_free(unused);
    pthread_mutex_destroy(&self.lock);
    *seconds = bt_guess_scaled(bt_series_guess(&self.seconds), (double)job->units / workers);
    return status == BT_OUT_OF_TIME && self.seconds.count >= LEAST_SAMPLES ? BT_OK : status;
}
