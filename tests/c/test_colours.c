/* The colour split as a scheme: its choice, its frozen units, and the check of its totals. */
#include "boards.h"
#include "harness.h"
#include "known.h"

#include "base/digest.h"
#include "queens/colours/plan.h"
#include "queens/colours/row_tree.h"
#include "queens/congruence.h"
#include "queens/count.h"

static const bt_queens_options COLOURS = {.scheme = "colours"};

static uint64_t count_with(const bt_queens *board, bt_queens_options options, unsigned threads)
{
    bt_run *run = run_on(threads);
    bt_count *total = bt_count_new();
    OK(bt_queens_count(board, &options, run, total, NULL));
    uint64_t value = value_of(total);
    bt_count_free(total);
    bt_run_free(run);
    return value;
}

TEST(empty_boards_have_the_published_counts)
{
    for (int size = 0; size <= 14; size++) {
        bt_queens *board = empty_board(size);
        assert_int_equal(count_with(board, COLOURS, 1 + (unsigned)size % 3), KNOWN_ALL[size]);
        assert_int_equal(
            count_with(board, (bt_queens_options){.unique = true, .scheme = "colours 1"}, 2),
            KNOWN_CLASSES[size]);
        bt_queens_free(board);
    }
}

TEST(random_boards_agree_with_the_brute_force_and_the_join)
{
    bt_random random = {5};
    for (unsigned trial = 0; trial < 90; trial += TRIAL_STEP) {
        bt_queens *board = random_board(&random, 1 + (int)(trial % 2 ? trial / 8 : trial / 2), 10);
        assert_int_equal(count_with(board, COLOURS, 1 + trial % 3), brute_force(board, NULL, NULL));
        assert_int_equal(
            count_with(board, (bt_queens_options){.unique = true, .scheme = "colours"}, 2),
            count_with(board, (bt_queens_options){.unique = true, .scheme = "half-boards"}, 2));
        bt_queens_free(board);
    }
}

/* Queens on the lines of one parity leave the two colours very unequal families. */
TEST(lopsided_boards_agree_with_the_brute_force)
{
    bt_random random = {3};
    for (int trial = 0; trial < 24; trial += TRIAL_STEP) {
        int size = 22 + trial / 4 % 3, rows = trial % 2, columns = trial / 2 % 2;
        bt_queens *board = empty_board(size);
        for (int given = 0, tries = 0; given < size / 2 - 3 && tries < 1000; tries++) {
            int row = 1 + rows + 2 * bt_random_below(&random, size / 2);
            int column = 1 + columns + 2 * bt_random_below(&random, size / 2);
            bool safe = !bt_queens_given(board, row);
            for (int other = 1; other <= size; other++) {
                int apart = abs(bt_queens_given(board, other) - column);
                safe &= !bt_queens_given(board, other) || (apart && apart != abs(other - row));
            }
            if (safe)
                OK(bt_queens_give(board, row, column, NULL));
            given += safe;
        }
        assert_int_equal(count_with(board, COLOURS, 2), brute_force(board, NULL, NULL));
        bt_queens_free(board);
    }
}

static void check_row_tree(const bt_line_set *sets, size_t count)
{
    static bt_row_tree tree;
    bool met[BT_FAMILY_MAX] = {0};
    size_t pairs = 0;
    bt_row_tree_build(&tree, sets, count, 30, 1);
    for (const bt_row_prefix *prefix = tree.prefixes; prefix < tree.prefixes + tree.prefix_count;
         prefix++) {
        assert_in_range(prefix->tail_row_count, 2, BT_TAIL_ROWS_MAX);
        for (const bt_tail_pair *pair = prefix->pairs; pair < prefix->pairs + prefix->pair_count;
             pair++, pairs++) {
            assert_int_equal(prefix->rows | 1U << prefix->tail_rows[pair->first] |
                                 1U << prefix->tail_rows[pair->second],
                             sets[pair->offset]);
            assert_false(met[pair->offset]);
            met[pair->offset] = true;
        }
    }
    assert_int_equal(pairs, count);
}

TEST(every_shape_of_family_has_each_set_once_in_its_tree)
{
    for (int outer = 0; outer <= BT_OUTER_ROWS_MAX; outer++)
        for (int taken = 0; taken <= outer; taken++)
            for (int common = taken < 2 ? 2 - taken : 0; common <= 6; common++) {
                bt_line_set sets[BT_FAMILY_MAX];
                size_t count = 0;
                for (bt_line_set part = 0; !(part >> outer); part++)
                    if (__builtin_popcount(part) == taken)
                        sets[count++] = part | ((1U << common) - 1) << outer;
                check_row_tree(sets, count);
                check_row_tree(sets + count / 3, count - count / 3);
            }
}

static void assert_schemes(const bt_queens *board, const char *whole, const char *shard)
{
    bt_units *units;
    OK(bt_queens_cut(board, NULL, (bt_scheme_request){.whole = true}, 0, NULL, &units, NULL));
    assert_string_equal(bt_units_scheme(units), whole);
    bt_units_free(units);
    OK(bt_queens_units(board, NULL, 0, NULL, &units, NULL));
    assert_string_equal(bt_units_scheme(units), shard);
    bt_units_free(units);
}

TEST(a_whole_count_takes_the_faster_scheme_and_units_the_released_one)
{
    for (int size = 2; size <= 32; size++) {
        bt_queens *board = empty_board(size);
        assert_schemes(board, size < 19 ? "half-boards 1" : "colours 1", "half-boards 1");
        OK(bt_queens_give(board, 1, 1, NULL));
        if (size > 3 && (size < 19 || size > 23))
            assert_schemes(board, size < 19 ? "half-boards 1" : "colours 1", "half-boards 1");
        bt_queens_free(board);
    }
}

TEST(an_unknown_scheme_is_refused)
{
    bt_queens *board = empty_board(8);
    bt_count *total = bt_count_new();
    bt_error error;
    assert_int_equal(
        bt_queens_count(board, &(bt_queens_options){.scheme = "colors"}, NULL, total, &error),
        BT_BAD_INPUT);
    assert_non_null(strstr(error.message, "choose colours or half-boards"));
    bt_count_free(total);
    bt_queens_free(board);
}

/* Stored ledgers hold the units of small boards, and these digests those of the large ones. */
TEST(the_blocks_of_large_boards_never_change)
{
    static const struct {
        int size;
        uint64_t blocks, digest;
    } PINNED[] = {
        {22, 2097, 0xc84794a573c4e64f},     {25, 41213, 0x307d35e8256b7ea8},
        {28, 770925, 0x8dc7966b52184b1e},   {29, 1966489, 0x46357afeed95bb37},
        {30, 5446323, 0x24dc2f59fa6074cf},  {31, 14753407, 0x444fdb7c99a7f42c},
        {32, 42719556, 0xd9e1acec43168ecf},
    };
    static bt_colour_plan plan;
    static bt_colour_block block;
    for (size_t i = 0; i < sizeof PINNED / sizeof *PINNED; i++) {
        bt_queens *board = empty_board(PINNED[i].size);
        bt_fingerprint print = {0};
        OK(bt_colour_plan_open(&plan, board, NULL));
        for (uint64_t number = 0; number < plan.blocks; number += plan.blocks / 200) {
            bt_colour_plan_block(&plan, number, &block);
            for (int lane = 0; lane < block.group->lanes; lane++)
                bt_digest_word(&print, block.group->odd_columns[lane]);
            for (int parity = 0; parity < 2; parity++)
                for (size_t set = 0; set < block.counts[parity]; set++)
                    bt_digest_word(&print, block.rows[parity][set]);
        }
        assert_int_equal(plan.blocks, PINNED[i].blocks);
        assert_int_equal(print.words[0], PINNED[i].digest);
        bt_colour_plan_close(&plan);
        bt_queens_free(board);
    }
}

static uint64_t weigh_block(const bt_colour_plan *plan, const bt_colour_block *block,
                            uint64_t even_sets)
{
    const bt_line_set *evens = block->group->of->rows[BT_EVEN].sets;
    uint64_t sum = 0;
    for (size_t pair = 0; pair < block->counts[0] * block->counts[1]; pair++) {
        bt_line_set rows[] = {block->rows[0][pair % block->counts[0]],
                              block->rows[1][pair / block->counts[0]]};
        for (int view = 0; view < block->group->lanes << plan->mirrored; view++)
            for (size_t i = 0; i < even_sets; i++)
                sum += bt_colour_weight(plan, rows, bt_colour_rank(plan, BT_EVEN, evens[i]),
                                        block->group->odd_columns[view >> plan->mirrored],
                                        view & plan->mirrored);
    }
    return sum;
}

/* Whatever the symmetries leave out, the weights must make up for. So with every term taken as 1,
 * they add up to the number of terms. */
TEST(the_weights_add_up_to_the_number_of_terms)
{
    static bt_colour_plan plan;
    static bt_colour_block block;
    for (int size = 14; size <= 17; size += TRIAL_STEP) {
        bt_queens *board = empty_board(size);
        uint64_t weights = 0, terms = 0, sets[2][BT_COLOUR_LINES_MAX + 2] = {0};
        OK(bt_colour_plan_open(&plan, board, NULL));
        for (int parity = 0; parity < 2; parity++)
            for (bt_line_set set = 0; set <= plan.rows[parity]; set++)
                sets[parity][__builtin_popcount(set)]++;
        for (int odd = 0; odd <= size / 2; odd++)
            terms += sets[BT_ODD][odd] * sets[BT_ODD][odd] * sets[BT_EVEN][odd + size % 2] *
                     sets[BT_EVEN][odd + size % 2];
        for (uint64_t number = 0; number < plan.blocks; number++) {
            bt_colour_plan_block(&plan, number, &block);
            weights += weigh_block(&plan, &block, sets[BT_EVEN][block.group->of->queens[BT_EVEN]]);
        }
        assert_int_equal(weights, terms);
        bt_colour_plan_close(&plan);
        bt_queens_free(board);
    }
}

TEST(only_the_right_residue_passes_the_check_modulo_8)
{
    /* OEIS A000170. */
    static const uint64_t LARGER[] = {95815104,     666090624,     4968057848,    39029188884,
                                      314666222712, 2691008701644, 24233937684440};
    bt_count *total = bt_count_new();
    for (int size = 2; size <= 23; size++) {
        bt_queens *board = empty_board(size);
        for (uint64_t wrong = 0; wrong < (size <= KNOWN_MAX ? 8 : size < 21 ? 2 : 1); wrong++) {
            bt_count_set(total, wrong + (size <= KNOWN_MAX ? KNOWN_ALL[size] : LARGER[size - 17]));
            assert_int_equal(
                bt_queens_check_congruence(board, total, &(bt_settings){.threads = 2}, NULL),
                wrong ? BT_SYSTEM_ERROR : BT_OK);
        }
        bt_queens_free(board);
    }
    bt_count_free(total);
}

TEST(a_stored_total_is_checked_from_its_fingerprint)
{
    bt_count *total = bt_count_new();
    for (unsigned trial = 0; trial < 8; trial++) {
        bt_queens *board = empty_board(12);
        bt_units *units;
        uint64_t wanted = trial & 2 ? 3 : 0;
        if (trial & 4)
            OK(bt_queens_block(board, 1, 1, NULL));
        OK(bt_queens_units(board, trial & 1 ? &COLOURS : NULL, wanted, NULL, &units, NULL));
        for (uint64_t wrong = 0; wrong < 2; wrong++) {
            bt_count_set(total, KNOWN_ALL[12] + wrong);
            assert_int_equal(
                bt_queens_check_stored_total(bt_units_scheme(units),
                                             bt_digest_hex(bt_units_fingerprint(units)).text,
                                             wanted, total, NULL, NULL),
                wrong && trial < 4 ? BT_SYSTEM_ERROR : BT_OK);
        }
        bt_units_free(units);
        bt_queens_free(board);
    }
    bt_count_free(total);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(empty_boards_have_the_published_counts),
        cmocka_unit_test(random_boards_agree_with_the_brute_force_and_the_join),
        cmocka_unit_test(lopsided_boards_agree_with_the_brute_force),
        cmocka_unit_test(every_shape_of_family_has_each_set_once_in_its_tree),
        cmocka_unit_test(a_whole_count_takes_the_faster_scheme_and_units_the_released_one),
        cmocka_unit_test(an_unknown_scheme_is_refused),
        cmocka_unit_test(the_blocks_of_large_boards_never_change),
        cmocka_unit_test(the_weights_add_up_to_the_number_of_terms),
        cmocka_unit_test(only_the_right_residue_passes_the_check_modulo_8),
        cmocka_unit_test(a_stored_total_is_checked_from_its_fingerprint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
