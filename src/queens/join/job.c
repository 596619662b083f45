/* Gives each of the runner's workers a joiner that fits its part of the memory. */
#include "queens/join/job.h"

#include "base/fail.h"
#include "run/pool.h"

#include <stdlib.h>

bt_join *bt_join_new(const bt_squares *squares, const bt_kernel *kernel)
{
    bt_join *join = malloc(sizeof *join);
    if (join) {
        join->kernel = kernel;
        bt_plan_init(&join->plan, squares);
    }
    return join;
}

static bt_status open_joiner(void *context, const bt_worker *worker, void **scratch,
                             bt_error *error)
{
    const bt_join *join = context;
    bt_joiner *joiner = NULL;
    BT_TRY(bt_joiner_new(&join->plan, join->kernel, bt_joiner_limits_for(worker->memory),
                         worker->stop, &joiner, error));
    *scratch = joiner;
    return BT_OK;
}

static void close_joiner(void *scratch)
{
    bt_joiner_free(scratch);
}

static bt_status count_unit(void *scratch, uint64_t unit, bt_count *result, bt_error *error)
{
    uint64_t solutions = 0;
    BT_TRY(bt_joiner_count(scratch, unit, &solutions, error));
    bt_count_set(result, solutions);
    return BT_OK;
}

static double share_done(void *context, uint64_t done)
{
    return bt_plan_share(&((const bt_join *)context)->plan, done);
}

bt_job bt_join_job(bt_join *join)
{
    return (bt_job){join,       join->plan.units, BT_JOINER_LEAST_MEMORY, open_joiner, close_joiner,
                    count_unit, share_done};
}
