/* Opens, closes and polls a worker of the exact cover search. Its first failure is kept, and raises
 * both floors, so that every level of either search returns. */
#include "cover/worker.h"

#include "base/array.h"

#include <stdlib.h>

enum { WORK_PER_POLL = 40000, STRESS_TEST_OPTIONS = 150, STRESS_TEST_WORK = 3000 };

bt_status bt_cover_worker_open(bt_cover_worker *worker, const bt_cover_index *index,
                               bt_cover_worker_host host, bt_error *error)
{
    worker->host = host;
    worker->most_for_matrix = host.engine == BT_COVER_LISTS ? 0
                              : host.engine == BT_COVER_STRESS_TEST
                                  ? bt_min(index->options / 4 * 3, STRESS_TEST_OPTIONS)
                                  : BT_MATRIX_OPTIONS;
    BT_TRY(bt_cover_state_open(&worker->state, index, error));
    worker->state.avx2 &= host.engine != BT_COVER_PORTABLE;
    worker->copy_bytes = bt_cover_copy_bytes(&worker->state);
    if (index->options > worker->most_for_matrix ||
        !bt_matrix_suits(index->options, worker->state.uncovered))
        return BT_OK;
    bool fits;
    return bt_matrix_build(&worker->matrix, &worker->state, true, host.matrix_memory, &fits, error);
}

void bt_cover_worker_close(bt_cover_worker *worker)
{
    bt_memo_policy_close(&worker->memo_policy);
    bt_cover_state_close(&worker->state);
    bt_matrix_close(&worker->matrix);
    free(worker->list_levels);
    free(worker->copies);
    free(worker->unsorted);
    free(worker->chosen.items);
    free(worker->solution.items);
}

bool bt_cover_worker_check(bt_cover_worker *worker, bt_status status)
{
    if (status != BT_OK && worker->status == BT_OK) {
        worker->status = status;
        worker->bit_floor = worker->list_floor = SIZE_MAX;
    }
    return worker->status == BT_OK;
}

static bt_status poll(bt_cover_worker *self)
{
    size_t bytes =
        self->list_capacity * sizeof(bt_list_level) + bt_memo_policy_bytes(&self->memo_policy);
    if (bytes > self->bytes && !bt_memory_budget_take(self->host.memory, bytes - self->bytes))
        return bt_fail_depth(self->error, self->list_depth);
    self->bytes = bt_max(self->bytes, bytes);
    BT_TRY(bt_memo_policy_flush(&self->memo_policy, self->error));
    return self->host.poll(self->host.context, self->error);
}

void bt_cover_worker_poll(bt_cover_worker *worker, size_t bit_depth)
{
    worker->poll_at =
        worker->memo_policy.work +
        (worker->host.engine == BT_COVER_STRESS_TEST ? STRESS_TEST_WORK : WORK_PER_POLL);
    worker->bit_depth = bit_depth;
    if (worker->status == BT_OK)
        bt_cover_worker_check(worker, poll(worker));
}
