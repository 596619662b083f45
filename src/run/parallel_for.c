/* A parallel for loop with dynamic scheduling: each worker takes the next index from one counter.
 */
#include "run/parallel_for.h"

#include "base/fail.h"

typedef struct loop {
    bt_parallel_body *body;
    void *context;
    uint64_t count;
    _Atomic uint64_t next;
} loop;

static bt_status run_worker(void *context, const bt_worker *worker, bt_error *error)
{
    loop *self = context;
    for (uint64_t index; (index = self->next++) < self->count;)
        BT_TRY(bt_worker_stopped(worker) ? BT_CANCELLED
                                         : self->body(self->context, index, worker, error));
    return BT_OK;
}

bt_status bt_parallel_for(bt_progress_tracker *progress, uint64_t count, bt_parallel_body *body,
                          void *context, bt_error *error)
{
    BT_TRY(bt_progress_poll(progress, error));
    loop self = {.body = body, .context = context, .count = count};
    bt_pool_work work = {.main = run_worker, .context = &self, .most_workers = count};
    return count ? bt_pool_run(&work, progress, error) : BT_OK;
}
