/* A worker has one link open at a time, so each may use all of its memory. */
#include "run/chain.h"

#include "base/array.h"

#include <stdlib.h>

typedef struct runner {
    const bt_chain *chain;
    const bt_worker *worker;
    const struct bt_link *open;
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
    const struct bt_link *link = self->chain->links;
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
    const bt_job *first = &((const bt_chain *)context)->links->job;
    if (done >= first->units)
        return 1;
    return first->share ? first->share(first->context, done) : (double)done / (double)first->units;
}

bt_job bt_chain_job(bt_chain *chain)
{
    bt_job job = {chain, 0, 0, open_runner, close_runner, count_unit, .share = share_done};
    for (size_t i = 0; i < chain->length; i++) {
        job.units += chain->links[i].job.units;
        job.least_memory = bt_max(job.least_memory, chain->links[i].job.least_memory);
    }
    return job;
}
