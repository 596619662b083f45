/* The join on devices, against published totals, a brute force and the CPU's join. */
#include "boards.h"
#include "devices.h"
#include "known.h"

#include "base/array.h"
#include "queens/analysis.h"
#include "queens/gpu/join/gpu_worker.h"
#include "queens/join/job.h"

/* The device as if it had these limits, and the kernels that it then gets. */
typedef struct variant {
    size_t group, local_memory, block;
    bt_device device;
    bt_join_program program;
} variant;

static variant variants[] = {
    {256, 48 << 10, .block = 128}, {100, 32 << 10, .block = 64}, {4, 48 << 10, .block = 128}};

static const bt_join_program *program_of(size_t number)
{
    variant *self = &variants[number % BT_LENGTH(variants)];
    if (!self->program.program) {
        self->device = devices->list.devices[device_number];
        self->device.group = bt_min(self->device.group, self->group);
        self->device.local_memory = bt_min(self->device.local_memory, self->local_memory);
        OK(bt_join_program_build(&self->program, &self->device, NULL));
        assert_in_range(self->program.group, 1, self->group);
        assert_in_range(self->program.block, 64, self->block);
    }
    return &self->program;
}

static bt_join *join_of(const bt_squares *squares)
{
    const bt_kernel *kernel;
    OK(bt_kernel_find(NULL, &kernel, NULL));
    bt_join *join = bt_join_new(squares, kernel);
    assert_non_null(join);
    return join;
}

static bt_join *empty_join(int size)
{
    bt_squares squares = bt_squares_all(size);
    return join_of(&squares);
}

typedef struct stretch {
    uint64_t first, end;
    bt_slice slice;
} stretch;

static uint64_t on_cpu(const bt_join *join, stretch sets)
{
    bt_cpu_worker *cpu_worker;
    uint64_t sum = 0, each;
    OK(bt_cpu_worker_new(&join->plan, join->kernel, bt_cpu_worker_limits_for(MEMORY), NULL,
                         &cpu_worker, NULL));
    for (uint64_t set = sets.first; set < sets.end; set++, sum += each)
        OK(bt_cpu_worker_count(cpu_worker, set, sets.slice, &each, NULL));
    bt_cpu_worker_free(cpu_worker);
    return sum;
}

static uint64_t on_device(size_t number, bt_gpu_batch_limits limits, const bt_join *join,
                          stretch sets)
{
    bt_gpu_worker *gpu_worker;
    bt_error error = {""};
    uint64_t sum = 0;
    OK(bt_gpu_worker_new(program_of(number), &join->plan, join->length, limits, NULL, &gpu_worker,
                         NULL));
    bt_status status =
        bt_gpu_worker_count(gpu_worker, sets.first, sets.end, sets.slice, &sum, &error);
    assert_string_equal(error.message, "");
    OK(status);
    bt_gpu_worker_free(gpu_worker);
    return sum;
}

static bt_gpu_batch_limits usual_limits(void)
{
    return bt_gpu_batch_limits_for(MEMORY, MEMORY);
}

static bt_gpu_batch_limits wide_limits(void)
{
    bt_gpu_batch_limits limits = usual_limits();
    limits.tuning.narrow_bits = 0;
    return limits;
}

/* Room for a few lists of `length`, or for a part of one. */
static bt_gpu_batch_limits random_limits(bt_random *random, double length)
{
    bt_gpu_batch_limits limits = usual_limits();
    limits.cells = 64 + ((size_t)(length / 16) << bt_random_below(random, 6));
    limits.tuning.part = 1 + (unsigned)length / (1 + (unsigned)bt_random_below(random, 5));
    limits.tuning.lone_columns = 3 + (unsigned)bt_random_below(random, 6);
    limits.tuning.bucket = 1U << bt_random_below(random, 9);
    limits.tuning.most_key_bits = 1 + (unsigned)bt_random_below(random, 16);
    limits.tuning.narrow_bits =
        bt_random_below(random, 2) ? 32 : (unsigned)bt_random_below(random, 33);
    return limits;
}

/* Returns the count, once the two agree on it. */
static uint64_t agree(size_t number, bt_gpu_batch_limits limits, const bt_join *join, stretch sets)
{
    uint64_t expected = on_cpu(join, sets);
    assert_int_equal(on_device(number, limits, join, sets), expected);
    return expected;
}

static stretch one_set(uint64_t set)
{
    return (stretch){.first = set, .end = set + 1};
}

static stretch every_set(const bt_join *join)
{
    return (stretch){.end = join->plan.sets};
}

TEST(totals_are_the_published_ones_at_every_size_of_group)
{
    for (int size = 2; size <= 13; size++) {
        bt_join *join = empty_join(size);
        for (size_t number = 0; number < BT_LENGTH(variants); number++)
            assert_int_equal(
                on_device(number, size % 3 ? usual_limits() : wide_limits(), join, every_set(join)),
                KNOWN_ALL[size]);
        free(join);
    }
}

TEST(sets_and_slices_agree_with_the_cpu_under_any_limits)
{
    bt_random random = {9};
    uint64_t seen = 0;
    for (size_t trial = 0; trial < 72; trial++) {
        bt_join *join = empty_join(13 + (int)trial / 9);
        stretch sets = one_set(bt_random_next(&random) % (join->plan.sets - 2));
        sets.end += join->length < 5000 ? 2 : 0;
        sets.slice = bt_slice_numbered(bt_random_below(&random, 3), bt_random_next(&random));
        seen += agree(trial, random_limits(&random, join->length), join, sets) > 0;
        free(join);
    }
    assert_true(seen > 50);
}

TEST(the_ends_of_every_family_agree_with_the_cpu)
{
    for (int size = 20; size <= 22; size += 2) {
        bt_join *join = empty_join(size);
        int seen = 0;
        for (size_t i = 0; i < (size_t)join->plan.family_count; i++) {
            const bt_family *family = &join->plan.families[i];
            agree(i, usual_limits(), join, one_set(family->first));
            seen +=
                agree(i % 2, usual_limits(), join, one_set(family->first + family->sets - 1)) > 0;
        }
        assert_true(seen > 1);
        free(join);
    }
}

TEST(keys_of_many_tiles_agree_with_the_cpu)
{
    bt_join *join = empty_join(20);
    bt_gpu_batch_limits limits = usual_limits();
    limits.tuning.bucket = 1;
    join->length *= 4;
    for (size_t number = 0; number < BT_LENGTH(variants); number++)
        assert_true(agree(number, limits, join, (stretch){.first = 9000, .end = 9002}));
    free(join);
}

static bt_join *join_of_board(const bt_queens *board)
{
    bt_queens_analysis analysis;
    OK(bt_queens_analyse(&analysis, board, false, NULL));
    return analysis.infeasible ? NULL : join_of(&analysis.squares);
}

TEST(constrained_boards_agree_with_a_brute_force)
{
    bt_random random = {10};
    int solved = 0;
    for (size_t trial = 0; trial < 150; trial++) {
        bt_queens *board = random_board(&random, 3 + (int)trial % 30, 10);
        bt_join *join = join_of_board(board);
        uint64_t expected = brute_force(board, NULL, NULL);
        bt_gpu_batch_limits limits = trial % 2 ? usual_limits() : random_limits(&random, 100);
        if (join && join->plan.sets < 2000) {
            assert_int_equal(on_device(trial / 30, limits, join, every_set(join)), expected);
            solved += expected > 0;
        }
        free(join);
        bt_queens_free(board);
    }
    assert_true(solved > 25);
}

/* One set of the largest boards, with half of their squares blocked. */
TEST(the_widest_words_agree_with_the_cpu)
{
    bt_random random = {11};
    uint64_t seen = 0;
    for (size_t trial = 0; trial < 6; trial++) {
        bt_squares squares = bt_squares_all(32 - (int)trial % 2);
        for (int row = 0; row < squares.size; row++)
            for (int column = 0; column < squares.size; column++)
                squares.open[row] ^= (uint32_t)(bt_random_below(&random, 100) < 50) << column;
        bt_join *join = join_of(&squares);
        seen += agree(trial, usual_limits(), join, one_set(join->plan.sets / 2)) > 0;
        free(join);
    }
    assert_true(seen > 2);
}

TEST(limits_stay_within_the_memory_and_the_largest_allocation)
{
    for (size_t memory = BT_GPU_WORKER_LEAST_MEMORY; memory < (size_t)1 << 40; memory *= 3)
        for (size_t allocation = 1 << 20; allocation < (size_t)1 << 40; allocation *= 5) {
            bt_gpu_batch_limits limits = bt_gpu_batch_limits_for(memory, allocation);
            size_t cells = limits.cells * BT_CELL_BYTES,
                   buckets = (size_t)32 << limits.tuning.most_key_bits;
            assert_in_range(cells, 1 << 19, allocation);
            assert_in_range(buckets, 1 << 10, allocation);
            assert_in_range(cells + buckets + (1 << 20), 0, memory);
        }
}

/* Every path of every kernel: ties, shelves that overflow, full and last blocks, several rounds of
 * keys, both widths, slices, cuts, and a shared quadrant. */
TEST(a_little_of_everything_agrees_with_the_cpu)
{
    bt_join *small = empty_join(7), *join = empty_join(16);
    bt_gpu_batch_limits tight = usual_limits(), fine = usual_limits();
    tight.cells = 250;
    fine.tuning.bucket = 1;
    fine.tuning.lone_columns = 3;
    fine.tuning.part = 500;
    assert_int_equal(on_device(2, usual_limits(), small, every_set(small)), KNOWN_ALL[7]);
    for (size_t number = 0; number < BT_LENGTH(variants); number++) {
        assert_true(agree(number, number % 2 ? wide_limits() : fine, join, one_set(500 + number)));
        assert_true(agree(number, number % 2 ? tight : wide_limits(), join, one_set(2000)));
    }
    free(small), free(join);
}

static int run_on_device(bool light)
{
    const struct CMUnitTest few[] = {cmocka_unit_test(a_little_of_everything_agrees_with_the_cpu)};
    const struct CMUnitTest all[] = {
        cmocka_unit_test(totals_are_the_published_ones_at_every_size_of_group),
        cmocka_unit_test(sets_and_slices_agree_with_the_cpu_under_any_limits),
        cmocka_unit_test(the_ends_of_every_family_agree_with_the_cpu),
        cmocka_unit_test(keys_of_many_tiles_agree_with_the_cpu),
        cmocka_unit_test(constrained_boards_agree_with_a_brute_force),
        cmocka_unit_test(the_widest_words_agree_with_the_cpu),
        cmocka_unit_test(limits_stay_within_the_memory_and_the_largest_allocation),
    };
    int failures =
        light ? cmocka_run_group_tests(few, NULL, NULL) : cmocka_run_group_tests(all, NULL, NULL);
    for (size_t i = 0; i < BT_LENGTH(variants); i++) {
        bt_program_free(variants[i].program.program);
        variants[i].program.program = NULL;
    }
    return failures;
}

int main(int argc, char **argv)
{
    return run_on_every_device(argc, argv, run_on_device);
}
