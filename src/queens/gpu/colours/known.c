/* Holds a variant to known results. The totals are those of OEIS A000170, and the tests hold the
 * sums of the parts equal to the CPUs'. None of them is ever part of an answer. */
#include "queens/gpu/colours/known.h"

#include "base/fail.h"
#include "base/machine.h"
#include "queens/gpu/fitness.h"

#include <assert.h>
#include <stdio.h>

static const struct {
    int size, lanes;
    size_t counts[2];
    uint64_t sum;
} PARTS[BT_KNOWN_PARTS] = {{24, 1, {2, 1}, 617560},         {28, 1, {2, 1}, 366674196},
                           {28, 1, {4, 4}, 2716947112},     {28, 2, {8, 8}, 24395859844},
                           {28, 4, {16, 16}, 311767855984}, {28, 16, {24, 24}, 4155189276216}};

static const struct {
    int size;
    bool checking;
    uint64_t total;
} BOARDS[] = {{9, true, 352}, {10, false, 724}};

/* The block has large families, and as many queens of one colour as of the other. */
bt_status bt_known_part_open(bt_known_part *part, size_t number, bt_error *error)
{
    assert(number < BT_KNOWN_PARTS);
    BT_TRY(bt_colour_plan_open_empty(&part->plan, PARTS[number].size, error));
    bt_colour_plan_block_of_pair(&part->plan, part->plan.pairs / 30 * 6, &part->block);
    part->group = *part->block.group;
    part->block.group = &part->group;
    assert(part->group.of == part->plan.classes && part->group.lanes >= PARTS[number].lanes);
    part->group.lanes = PARTS[number].lanes;
    for (int parity = 0; parity < 2; parity++) {
        assert(part->block.counts[parity] >= PARTS[number].counts[parity]);
        part->block.counts[parity] = PARTS[number].counts[parity];
    }
    part->sum = PARTS[number].sum;
    return BT_OK;
}

static bt_status compare(bt_colour_program program, bt_block_sum counted, uint64_t expected,
                         bt_error *error)
{
    char kernels[64];
    snprintf(kernels, sizeof kernels, "the variant %s", bt_variant_name_of(program.variant).text);
    return bt_gpu_check_known(program.device, kernels,
                              counted < UINT64_MAX ? (uint64_t)counted : UINT64_MAX, expected,
                              error);
}

static bt_status time_turn(const bt_known_part *part, bt_colour_program program,
                           bt_gpu_colour_worker *worker, double *seconds, bt_error *error)
{
    bt_block_sum sum;
    double started = bt_machine_seconds();
    BT_TRY(bt_gpu_colour_worker_sum(worker, &part->block, &sum, error));
    *seconds = bt_machine_seconds() - started;
    return compare(program, sum, part->sum, error);
}

bt_status bt_known_part_time(const bt_known_part *part, bt_colour_program program, size_t memory,
                             int turns, bt_stop *stop, double *seconds, bt_error *error)
{
    bt_gpu_colour_worker *worker;
    BT_TRY(bt_gpu_colour_worker_for(program, &part->plan, memory, false, stop, &worker, error));
    bt_status status = time_turn(part, program, worker, seconds, error);
    for (double again; status == BT_OK && --turns > 0;)
        if ((status = time_turn(part, program, worker, &again, error)) == BT_OK && again < *seconds)
            *seconds = again;
    bt_gpu_colour_worker_free(worker);
    return status;
}

static bt_status count_plan(bt_colour_program program, const bt_colour_plan *plan, bool checking,
                            bt_block_sum *total, bt_error *error)
{
    bt_gpu_colour_worker *worker;
    bt_colour_block block;
    BT_TRY(bt_gpu_colour_worker_for(program, plan, BT_GPU_WORKER_LEAST_MEMORY, checking, NULL,
                                    &worker, error));
    bt_status status = BT_OK;
    for (uint64_t number = 0; number < plan->blocks && status == BT_OK; number++) {
        bt_block_sum sum;
        bt_colour_plan_block(plan, number, &block);
        status = bt_gpu_colour_worker_sum(worker, &block, &sum, error);
        *total += sum;
    }
    bt_gpu_colour_worker_free(worker);
    return status;
}

static bt_status test_board(bt_colour_program program, size_t number, bt_error *error)
{
    bt_colour_plan plan;
    bt_block_sum total = 0;
    bt_status status = bt_colour_plan_open_empty(&plan, BOARDS[number].size, error);
    if (status == BT_OK)
        status = count_plan(program, &plan, BOARDS[number].checking, &total, error);
    bt_colour_plan_close(&plan);
    return status == BT_OK ? compare(program, total, BOARDS[number].total, error) : status;
}

bt_status bt_colour_program_self_test(bt_colour_program program, bt_error *error)
{
    for (size_t number = 0; number < BT_LENGTH(BOARDS); number++)
        BT_TRY(test_board(program, number, error));
    bt_known_part part;
    double seconds;
    bt_status status = bt_known_part_open(&part, 0, error);
    if (status == BT_OK)
        status = bt_known_part_time(&part, program, BT_GPU_WORKER_LEAST_MEMORY, 1, NULL, &seconds,
                                    error);
    bt_colour_plan_close(&part.plan);
    return status;
}
