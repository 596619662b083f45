/* Counting, listing, solving and checking, against published values and a brute force. */
#include "harness.h"

#include "boards.h"
#include "known.h"
#include "queens/rotation_invariant.h"
#include "queens/symmetry.h"

static uint64_t count_with(const bt_queens *board, bt_queens_options options, bt_run *run,
                           bt_status expected)
{
    bt_count *total = bt_count_new();
    assert_int_equal(bt_queens_count(board, &options, run, total, NULL), expected);
    uint64_t value = value_of(total);
    bt_count_free(total);
    return value;
}

static uint64_t count_plainly(bt_problem problem)
{
    bt_count *total = bt_count_new();
    OK(bt_problem_count(&problem, NULL, total, NULL));
    uint64_t value = value_of(total);
    bt_count_free(total);
    return value;
}

TEST(empty_boards_have_the_published_counts)
{
    for (int size = 0; size <= KNOWN_MAX; size++) {
        bt_queens *board = empty_board(size);
        assert_int_equal(count_with(board, (bt_queens_options){0}, NULL, BT_OK), KNOWN_ALL[size]);
        assert_int_equal(count_with(board, (bt_queens_options){.unique = true}, NULL, BT_OK),
                         KNOWN_CLASSES[size]);
        bt_rotation_invariant half = {bt_squares_all(size), BT_HALF_TURN};
        bt_rotation_invariant quarter = {bt_squares_all(size), BT_QUARTER_TURN};
        assert_int_equal(count_plainly(bt_rotation_invariant_problem(&half)),
                         KNOWN_HALF_TURN[size]);
        assert_int_equal(count_plainly(bt_rotation_invariant_problem(&quarter)),
                         KNOWN_QUARTER_TURN[size]);
        bt_queens_free(board);
    }
}

static void assert_solves(const bt_queens *board, const bt_choice *columns)
{
    int size = bt_queens_size(board);
    for (int row = 0; row < size; row++) {
        int given = bt_queens_given(board, row + 1);
        assert_in_range(columns[row], given ? given : 1, given ? given : size);
        assert_false(bt_queens_blocked(board, row + 1, (int)columns[row]));
        for (int above = 0; above < row; above++)
            if (columns[row] == columns[above] ||
                llabs(columns[row] - columns[above]) == row - above)
                fail_msg("rows %d and %d of %d attack", above + 1, row + 1, size);
    }
}

TEST(random_boards_match_the_brute_force_and_the_plain_engine)
{
    bt_random random = {2};
    int solvable = 0;
    for (int trial = 0; trial < 240; trial += TRIAL_STEP) {
        int size = trial % 3 ? 1 + trial % 11 : 11 + trial / 3 % 30;
        bt_queens *board = random_board(&random, size, size < 20 ? 10 : 13);
        bt_run *run = run_on(1 + (unsigned)trial % 4);
        digest expected = {0}, listed = {0};
        brute_force(board, add_to_digest, &expected);
        solvable += expected.count > 0;
        assert_int_equal(count_with(board, (bt_queens_options){0}, run, BT_OK), expected.count);
        assert_int_equal(count_plainly(bt_queens_problem(board)), expected.count);
        OK(bt_queens_list(board, NULL, run, add_to_digest, &listed, NULL));
        assert_memory_equal(&listed, &expected, sizeof listed);
        bt_choice columns[64];
        assert_int_equal(bt_queens_solve(board, NULL, run, columns, NULL),
                         expected.count ? BT_OK : BT_END);
        if (expected.count)
            assert_solves(board, columns);
        bt_run_free(run);
        bt_queens_free(board);
    }
    assert_in_range(solvable, TRIAL_STEP > 1 ? 5 : 120, 230);
}

TEST(the_completions_of_each_first_queen_add_up_to_the_whole)
{
    for (int size = 13; size <= 14; size++) {
        uint64_t total = 0;
        for (int column = 1; column <= size; column++) {
            bt_queens *board = empty_board(size);
            OK(bt_queens_give(board, 1, column, NULL));
            total += count_with(board, (bt_queens_options){0}, NULL, BT_OK);
            bt_queens_free(board);
        }
        assert_int_equal(total, KNOWN_ALL[size]);
    }
}

/* Symmetry s of 0..7, written apart from the library's: a mirror, and then s / 2 quarter turns. */
static void transform(int symmetry, int size, int *row, int *column)
{
    if (symmetry % 2)
        *column = size + 1 - *column;
    for (int turns = symmetry / 2; turns; turns--) {
        int old_row = *row;
        *row = *column;
        *column = size + 1 - old_row;
    }
}

static bool keeps_board(const bt_queens *board, int symmetry)
{
    int size = bt_queens_size(board);
    for (int square = 0; square < size * size; square++) {
        int row = square / size + 1, column = square % size + 1, to_row = row, to_column = column;
        transform(symmetry, size, &to_row, &to_column);
        if (bt_queens_blocked(board, row, column) != bt_queens_blocked(board, to_row, to_column) ||
            (bt_queens_given(board, row) == column) !=
                (bt_queens_given(board, to_row) == to_column))
            return false;
    }
    return true;
}

typedef struct classes {
    bool symmetric[8];
    digest least;
} classes;

static bool keep_if_least(void *context, const bt_choice *columns, size_t length)
{
    classes *self = context;
    for (int symmetry = 0; symmetry < 8; symmetry++) {
        bt_choice image[16] = {0};
        for (size_t i = 0; i < length; i++) {
            int row = (int)i + 1, column = (int)columns[i];
            transform(symmetry, (int)length, &row, &column);
            image[row - 1] = column;
        }
        size_t at = 0;
        while (at < length && image[at] == columns[at])
            at++;
        if (self->symmetric[symmetry] && at < length && image[at] < columns[at])
            return true;
    }
    return add_to_digest(&self->least, columns, length);
}

/* Blocks the orbits of a few squares under two random symmetries, and may give a queen on an axis.
 */
static bt_queens *symmetric_board(bt_random *random, int size)
{
    bt_queens *board = empty_board(size);
    int generators[2] = {bt_random_below(random, 8), bt_random_below(random, 8)};
    for (int orbits = bt_random_below(random, 3); orbits; orbits--) {
        int row = bt_random_below(random, size) + 1, column = bt_random_below(random, size) + 1;
        for (int step = 0; step < 100; step++) {
            OK(bt_queens_block(board, row, column, NULL));
            transform(generators[bt_random_below(random, 2)], size, &row, &column);
        }
    }
    int place = bt_random_below(random, 6);
    if (place < 2)
        OK(bt_queens_give(board, place ? 1 : size / 2 + 1, place ? 1 : size / 2 + 1, NULL));
    return board;
}

TEST(unique_works_under_the_symmetries_of_the_board)
{
    bt_random random = {3};
    for (int trial = 0; trial < 160; trial += TRIAL_STEP) {
        bt_queens *board = symmetric_board(&random, trial % 40 ? 1 + trial % 10 : 12);
        classes expected = {.least = {0}};
        for (int symmetry = 0; symmetry < 8; symmetry++)
            expected.symmetric[symmetry] = keeps_board(board, symmetry);
        brute_force(board, keep_if_least, &expected);
        bt_queens_options unique = {.unique = true};
        digest listed = {0};
        OK(bt_queens_list(board, &unique, NULL, add_to_digest, &listed, NULL));
        assert_memory_equal(&listed, &expected.least, sizeof listed);
        assert_int_equal(count_with(board, unique, NULL, BT_OK), expected.least.count);
        bt_queens_free(board);
    }
}

static bool add_slowly(void *context, const bt_choice *choices, size_t length)
{
    for (volatile int i = 0; i < 200; i++)
        continue;
    return add_to_digest(context, choices, length);
}

TEST(a_long_listing_keeps_its_order_on_any_threads)
{
    bt_queens *board = empty_board(13);
    digest expected = {0};
    for (unsigned threads = 1; threads < 40; threads *= 3) {
        bt_run *run = run_on(threads);
        digest listed = {0};
        OK(bt_queens_list(board, NULL, run, add_slowly, threads == 1 ? &expected : &listed, NULL));
        assert_int_equal(expected.count, KNOWN_ALL[13]);
        if (threads > 1)
            assert_memory_equal(&listed, &expected, sizeof listed);
        bt_run_free(run);
    }
    bt_queens_free(board);
}

TEST(a_limit_is_met_exactly_by_either_method)
{
    const struct {
        int size;
        bool unique;
        uint64_t limit, expected;
    } cases[] = {{8, false, 2, 2},
                 {8, false, 92, 92},
                 {8, false, 93, 92},
                 {8, true, 13, 12},
                 {32, false, 1, 1},
                 {15, false, 2000000, 2000000},
                 {15, false, 2279185, 2279184},
                 {16, true, 1100000, 1100000},
                 {16, true, 1846955, 1846955},
                 {15, true, UINT64_MAX, 285053}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        bt_queens *board = empty_board(cases[i].size);
        bt_run *run = run_on(2);
        bt_run_set_limit(run, cases[i].limit);
        assert_int_equal(count_with(board, (bt_queens_options){.unique = cases[i].unique}, run,
                                    cases[i].expected == cases[i].limit ? BT_LIMIT_REACHED : BT_OK),
                         cases[i].expected);
        bt_run_free(run);
        bt_queens_free(board);
    }
}

TEST(every_empty_board_from_4_is_solved)
{
    bt_choice columns[200];
    for (int size = 0; size <= 200; size++) {
        bt_queens *board = empty_board(size);
        bool none = size == 2 || size == 3;
        assert_int_equal(bt_queens_solve(board, NULL, NULL, columns, NULL), none ? BT_END : BT_OK);
        if (!none)
            assert_solves(board, columns);
        bt_queens_free(board);
    }
}

static void assert_fault(const char *text, bt_queens_fault expected)
{
    bt_queens *board;
    bt_queens_fault fault;
    OK(bt_queens_parse(text, "test", NULL, &board, NULL));
    OK(bt_queens_check(board, &fault, NULL));
    assert_memory_equal(&fault, &expected, sizeof fault);
    bt_queens_free(board);
}

TEST(check_names_the_fault)
{
    assert_fault("[5, 7, 1, 4, 2, 8, 6, 3]", (bt_queens_fault){BT_QUEENS_NO_FAULT, 0, 0, 0, 0});
    assert_fault("2 4 . 3", (bt_queens_fault){BT_QUEENS_EMPTY_ROW, 3, 0, 0, 0});
    assert_fault("2 . 2 3", (bt_queens_fault){BT_QUEENS_SAME_COLUMN, 1, 2, 3, 2});
    assert_fault("1 . . 4", (bt_queens_fault){BT_QUEENS_SAME_DIAGONAL, 1, 1, 4, 4});
    assert_fault("4 . . 1", (bt_queens_fault){BT_QUEENS_SAME_DIAGONAL, 1, 4, 4, 1});
    assert_fault("...\nQ.Q\n...", (bt_queens_fault){BT_QUEENS_SAME_ROW, 2, 1, 2, 3});
    assert_fault("n=3 init=[[1,0]] blocks=[[2,1]]",
                 (bt_queens_fault){BT_QUEENS_BLOCKED, 2, 1, 0, 0});
}

TEST(what_is_off_the_board_or_past_a_limit_is_refused)
{
    bt_queens *board;
    assert_int_equal(bt_queens_new(-1, &board, NULL), BT_BAD_INPUT);
    assert_int_equal(bt_queens_new(BT_QUEENS_MAX + 1, &board, NULL), BT_BAD_INPUT);
    board = empty_board(33);
    assert_int_equal(bt_queens_give(board, 0, 1, NULL), BT_BAD_INPUT);
    assert_int_equal(bt_queens_block(board, 1, 34, NULL), BT_BAD_INPUT);
    assert_int_equal(count_with(board, (bt_queens_options){0}, NULL, BT_BAD_INPUT), 0);
    bt_queens_free(board);
}

TEST(a_sum_that_the_symmetries_do_not_divide_is_an_error)
{
    bt_count *total = bt_count_new();
    for (uint64_t sum = 96; sum < 104; sum++) {
        bt_count_set(total, sum);
        assert_int_equal(bt_group_count_classes(total, 8, NULL), sum % 8 ? BT_SYSTEM_ERROR : BT_OK);
    }
    bt_count_free(total);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sum_that_the_symmetries_do_not_divide_is_an_error),
        cmocka_unit_test(empty_boards_have_the_published_counts),
        cmocka_unit_test(random_boards_match_the_brute_force_and_the_plain_engine),
        cmocka_unit_test(the_completions_of_each_first_queen_add_up_to_the_whole),
        cmocka_unit_test(unique_works_under_the_symmetries_of_the_board),
        cmocka_unit_test(a_long_listing_keeps_its_order_on_any_threads),
        cmocka_unit_test(a_limit_is_met_exactly_by_either_method),
        cmocka_unit_test(every_empty_board_from_4_is_solved),
        cmocka_unit_test(check_names_the_fault),
        cmocka_unit_test(what_is_off_the_board_or_past_a_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
