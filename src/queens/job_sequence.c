/* Runs several jobs as one, with their units numbered end to end. A worker has one job open at a
 * time, so each may use all of its memory. */
#include "queens/job_sequence.h"

#include "base/array.h"

#include <assert.h>
#include <stdlib.h>

typedef struct sequence_worker {
    const bt_job_sequence *sequence;
    const bt_worker *worker;
    const struct bt_sequenced_job *open;
    void *scratch;
} sequence_worker;

static bt_status open_worker(void *context, const bt_worker *worker, void **scratch,
                             bt_error *error)
{
    sequence_worker *self = *scratch = malloc(sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    *self = (sequence_worker){.sequence = context, .worker = worker};
    return BT_OK;
}

static void close_job(sequence_worker *self)
{
    if (self->open)
        self->open->job.close(self->scratch);
    self->open = NULL;
}

static void close_worker(void *scratch)
{
    close_job(scratch);
    free(scratch);
}

static bt_status count_unit(void *scratch, uint64_t unit, bt_count *result, bt_error *error)
{
    sequence_worker *self = scratch;
    const struct bt_sequenced_job *entry = self->sequence->jobs;
    for (; unit >= entry->job.units; entry++)
        unit -= entry->job.units;
    assert(entry < self->sequence->jobs + self->sequence->length);
    if (entry != self->open) {
        close_job(self);
        BT_TRY(entry->job.open(entry->job.context, self->worker, &self->scratch, error));
        self->open = entry;
    }
    BT_TRY(entry->job.count(self->scratch, unit, result, error));
    return entry->doubled ? bt_count_add(result, result, error) : BT_OK;
}

static double share_done(void *context, uint64_t done)
{
    const bt_job *first = &((const bt_job_sequence *)context)->jobs->job;
    if (done >= first->units)
        return 1;
    return first->share ? first->share(first->context, done) : (double)done / (double)first->units;
}

bt_job bt_job_sequence_job(bt_job_sequence *sequence)
{
    assert(sequence->length <= BT_JOB_SEQUENCE_MAX);
    bt_job job = {.context = sequence,
                  .units = 0,
                  .least_memory = 0,
                  .open = open_worker,
                  .close = close_worker,
                  .count = count_unit,
                  .share = share_done};
    for (size_t i = 0; i < sequence->length; i++) {
        job.units += sequence->jobs[i].job.units;
        job.least_memory = bt_max(job.least_memory, sequence->jobs[i].job.least_memory);
    }
    return job;
}
