/* Tests a device on known boards. A device is trusted only once it has counted eight queens, and
 * has agreed with the CPU on one set of a board that fills many blocks. It does the first with
 * wide words, and cuts up the second as only huge boards otherwise are. */
#include "queens/gpu/join/self_test.h"

#include "base/fail.h"
#include "queens/gpu/join/gpu_worker.h"
#include "queens/join/job.h"

#include <stdlib.h>

enum { SMALL_SIZE = 8, SMALL_SOLUTIONS = 92, LARGER_SIZE = 16, LARGER_SET = 500 };

static bt_status count_on_cpu(const bt_join *join, uint64_t set, uint64_t *result, bt_error *error)
{
    bt_cpu_worker *cpu_worker;
    BT_TRY(bt_cpu_worker_new(&join->plan, join->kernel,
                             bt_cpu_worker_limits_for(BT_CPU_WORKER_LEAST_MEMORY), NULL,
                             &cpu_worker, error));
    bt_status status = bt_cpu_worker_count(cpu_worker, set, (bt_slice){0}, result, error);
    bt_cpu_worker_free(cpu_worker);
    return status;
}

static bt_status compare(const bt_join_program *program, const bt_join *join, bool small,
                         bt_error *error)
{
    uint64_t expected = SMALL_SOLUTIONS, counted = 0;
    bt_gpu_batch_limits limits;
    bt_gpu_worker *gpu_worker;
    if (!small)
        BT_TRY(count_on_cpu(join, LARGER_SET, &expected, error));
    BT_TRY(bt_gpu_worker_limits_for(program->device, BT_GPU_WORKER_LEAST_MEMORY, &limits, error));
    if (small)
        limits.tuning.narrow_bits = 0;
    else
        limits.tuning = (bt_tuning){.most_key_bits = BT_TILE_BITS + 1,
                                    .bucket = 0,
                                    .narrow_bits = 32,
                                    .lone_columns = 3,
                                    .part = 400};
    BT_TRY(bt_gpu_worker_new(program, &join->plan, join->length, limits, NULL, &gpu_worker, error));
    bt_status status = bt_gpu_worker_count(gpu_worker, small ? 0 : LARGER_SET,
                                           small ? join->plan.sets : LARGER_SET + 1, (bt_slice){0},
                                           &counted, error);
    bt_gpu_worker_free(gpu_worker);
    BT_TRY(status);
    return bt_gpu_check_known(program->device, "the join", counted, expected, error);
}

static bt_status try_board(const bt_join_program *program, int size, bt_error *error)
{
    const bt_kernel *kernel;
    BT_TRY(bt_kernel_find(NULL, &kernel, error));
    bt_squares squares = bt_squares_all(size);
    bt_join *join = bt_join_new(&squares, kernel);
    bt_status status =
        join ? compare(program, join, size == SMALL_SIZE, error) : bt_fail_memory(error);
    free(join);
    return status;
}

bt_status bt_join_program_self_test(const bt_join_program *program, bt_error *error)
{
    BT_TRY(try_board(program, SMALL_SIZE, error));
    return try_board(program, LARGER_SIZE, error);
}
