/* The units of queens, and shards. Those of cover and of any problem are tested with their counts.
 */
#include "boards.h"
#include "known.h"
#include "units.h"

#include "ledger/shard.h"
#include "queens/count.h"
#include "queens/join/job.h"
#include "queens/schemes/selection.h"

static void check_board(const bt_queens *board, bool unique, unsigned turn, uint64_t expected)
{
    bt_units *cuts[2];
    for (int i = 0; i < 2; i++)
        OK(bt_queens_units(board, &(bt_queens_options){.unique = unique, i ? NULL : "portable"},
                           1 + 13 * turn % 60, NULL, &cuts[i], NULL));
    check_units(cuts[0], cuts[1], turn, expected);
}

TEST(empty_boards_have_the_published_counts)
{
    for (int size = 0; size <= 13; size += TRIAL_STEP > 1 ? 3 : 1) {
        bt_queens *board = empty_board(size);
        check_board(board, false, (unsigned)size, KNOWN_ALL[size]);
        check_board(board, true, (unsigned)size, KNOWN_CLASSES[size]);
        bt_queens_free(board);
    }
}

TEST(random_boards_agree_with_the_brute_force)
{
    bt_random random = {7};
    for (unsigned trial = 0; trial < 60; trial += TRIAL_STEP) {
        bt_queens *board = random_board(&random, 1 + (int)(trial % 2 ? trial / 5 : trial), 10);
        check_board(board, false, trial, brute_force(board, NULL, NULL));
        bt_queens_free(board);
    }
}

/* A ledger names its scheme, which may be any that applies to the board. */
TEST(every_scheme_gives_the_count_when_it_is_named)
{
    bt_random random = {11};
    for (unsigned trial = 0; trial < 24; trial += TRIAL_STEP) {
        bt_queens *board = trial % 4 ? random_board(&random, 6 + (int)trial / 4, 10)
                                     : empty_board(5 + (int)trial / 4);
        bool infeasible;
        OK(bt_queens_is_infeasible(board, &infeasible, NULL));
        for (const bt_queens_scheme *const *at = bt_queens_schemes; *at && !infeasible; at++) {
            bt_units *cuts[2];
            for (int i = 0; i < 2; i++)
                OK(bt_queens_cut(board, NULL, (bt_scheme_request){.stored = (*at)->name}, 20, NULL,
                                 &cuts[i], NULL));
            assert_string_equal(bt_units_scheme(cuts[0]), (*at)->name);
            check_units(cuts[0], cuts[1], trial, brute_force(board, NULL, NULL));
        }
        bt_queens_free(board);
    }
}

static bt_status mix_result(void *context, uint64_t unit, const bt_count *result, double seconds,
                            bt_error *error)
{
    (void)seconds;
    uint64_t value = 0;
    *(uint64_t *)context += bt_count_to_u64(result, &value) ? bt_hash_word(unit << 32 | value) : 0;
    return value < UINT32_MAX ? BT_OK : bt_fail(error, BT_BAD_INPUT, "too large");
}

/* A board that is really sliced takes minutes a unit, so a small one is told that its lists are
 * long. The hashes pin which pairs each unit has, as ledgers of the scheme "half-boards 1" need. */
TEST(batches_and_slices_add_up_and_keep_their_numbers)
{
    static const struct {
        int size;
        double length;
        uint64_t hash;
    } CASES[] = {{12, 2e7, 0xcb4ccd11f99c296f},
                 {12, 1e9, 0xe0d6f5097e51c0e6},
                 {11, 4e8, 0x568a28d5c3b7bb3f}};
    bt_count *total = bt_count_new();
    const bt_kernel *kernel;
    OK(bt_kernel_find(NULL, &kernel, NULL));
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        bt_squares squares = bt_squares_all(CASES[i].size);
        bt_join *join = bt_join_new(&squares, kernel);
        uint64_t hash = 0;
        join->length = CASES[i].length;
        bt_join_cut(join, 10);
        assert_true(join->stride > 1 && (join->batch > 1 || join->cuts));
        bt_job job = bt_join_job(join);
        OK(bt_job_count(&job, &(bt_dispatch){&hash, NULL, .done = mix_result}, NULL, total, NULL));
        assert_int_equal(value_of(total), KNOWN_ALL[CASES[i].size]);
        assert_int_equal(hash, CASES[i].hash);
        free(join);
    }
    bt_count_free(total);
}

TEST(each_unit_is_in_exactly_one_shard)
{
    for (uint64_t shards = 1; shards < 40; shards++)
        for (uint64_t units = 0; units < 200; units += 1 + shards / 4) {
            uint64_t dealt = 0;
            for (shard part = {0, shards}; part.index < shards; part.index++) {
                assert_in_range(shard_size(part, units), units / shards, units / shards + 1);
                for (uint64_t round = 0; round < shard_size(part, units); round++, dealt++) {
                    assert_true(shard_unit(part, round) < units);
                    assert_int_equal(shard_of(shard_unit(part, round), shards), part.index);
                }
            }
            assert_int_equal(dealt, units);
        }
}

TEST(bad_requests_are_refused)
{
    bt_queens *board = empty_board(8);
    bt_units *units;
    assert_int_equal(bt_queens_units(board, NULL, BT_UNITS_WANTED_MAX + 1, NULL, &units, NULL),
                     BT_BAD_INPUT);
    assert_null(units);
    OK(bt_queens_units(board, NULL, 0, NULL, &units, NULL));
    assert_int_equal(bt_units_count(units, 9, NULL, NULL, NULL, NULL), BT_BAD_INPUT);
    bt_units_free(units);
    bt_queens_free(board);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(empty_boards_have_the_published_counts),
        cmocka_unit_test(random_boards_agree_with_the_brute_force),
        cmocka_unit_test(batches_and_slices_add_up_and_keep_their_numbers),
        cmocka_unit_test(each_unit_is_in_exactly_one_shard),
        cmocka_unit_test(every_scheme_gives_the_count_when_it_is_named),
        cmocka_unit_test(bad_requests_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
