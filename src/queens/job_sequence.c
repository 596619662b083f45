/* A worker has one job open at a time, so each may use all of its memory. */
#include "queens/job_sequence.h"

#include "base/array.h"

#include <stdlib.h>

typedef struct runner {
    const bt_job_sequence *sequence;
    const bt_worker *worker;
    const struct bt_sequenced_job *open;
    void *scratch;
} runner;

static bt_status open_runner(void *context, const bt_worker *worker, void **scratch,
                             bt_error *error)
{
    runner *self = *scratch = malloc(sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    *self = (runner){context, .worker = worker};
    return BT_OK;
}

static void close_link(runner *self)
{
    if (self->open)
        self->open->job.close(self->scratch);
    self->open = NULL;
}

static void close_runner(void *scratch)
{
    close_link(scratch);
    free(scratch);
}

static bt_status count_unit(void *scratch, uint64_t unit, bt_count *result, bt_error *error)
{
    runner *self = scratch;
    const struct bt_sequenced_job *link = self->sequence->jobs;
    for (; unit >= link->job.units; link++)
        unit -= link->job.units;
    if (link != self->open) {
        close_link(self);
        BT_TRY(link->job.open(link->job.context, self->worker, &self->scratch, error));
        self->open = link;
    }
    BT_TRY(link->job.count(self->scratch, unit, result, error));
    return link->doubled ? bt_count_add(result, result, error) : BT_OK;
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
    bt_job job = {sequence, 0, 0, open_runner, close_runner, count_unit, .share = share_done};
    for (size_t i = 0; i < sequence->length; i++) {
        job.units += sequence->jobs[i].job.units;
        job.least_memory = bt_max(job.least_memory, sequence->jobs[i].job.least_memory);
    }
    return job;
}
