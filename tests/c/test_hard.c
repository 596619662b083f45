/* The complete search, its bound, look-ahead and local search, against the brute force. */
#include "boards.h"
#include "harness.h"
#include "known.h"

#include "queens/csp/dual_bound.h"
#include "queens/csp/lex_enumerate.h"
#include "queens/csp/restarts.h"
#include "queens/local_search.h"

static uint64_t solver_all(const bt_queens *board, bool stress_test, unsigned threads)
{
    bt_residual residual;
    bt_count *total = bt_count_new();
    OK(bt_residual_open(&residual, board, &(bt_settings){0}, NULL));
    OK(bt_csp_solve(&(bt_csp_solver){&residual, .seed = threads, stress_test},
                    &(bt_settings){.threads = threads}, total, NULL));
    uint64_t count = value_of(total);
    bt_count_free(total);
    bt_residual_close(&residual);
    return count;
}

static void check_board(const bt_queens *board, unsigned turn)
{
    bool infeasible;
    digest expected = {0};
    OK(bt_queens_is_infeasible(board, &infeasible, NULL));
    brute_force(board, add_to_digest, &expected);
    for (int stress_test = 0; stress_test < 2 && !infeasible; stress_test++) {
        digest listed = {0};
        bt_settings settings = {.threads = 1 + turn % 4};
        assert_int_equal(solver_all(board, stress_test, settings.threads), expected.count);
        if (stress_test && expected.count > 300)
            continue;
        OK(bt_lex_enumerate(board, NULL, stress_test, &settings, add_to_digest, &listed, NULL));
        assert_memory_equal(&listed, &expected, sizeof listed);
    }
}

TEST(random_boards_agree_with_the_brute_force)
{
    bt_random random = {11};
    for (unsigned trial = 0; trial < 180; trial += TRIAL_STEP) {
        int size = (int)(trial % 3 ? trial % 12 : 12 + trial / 3 % 50);
        bt_queens *board = size ? random_board(&random, size, size < 20 ? 10 : 13) : empty_board(0);
        check_board(board, trial);
        bt_queens_free(board);
    }
}

TEST(empty_boards_have_the_published_counts)
{
    for (int size = 0; size <= 12; size++) {
        bt_queens *board = empty_board(size);
        assert_int_equal(solver_all(board, size < 11, 3), KNOWN_ALL[size]);
        bt_queens_free(board);
    }
}

/* A change to the branching, the restarts or the use of the bound shows here. */
TEST(one_thread_visits_a_known_number_of_nodes)
{
    static const uint64_t PINNED[] = {11478, 202706, 5514, 2181};
    for (int i = 0; i < 4; i++) {
        bt_queens *board =
            i ? random_board(&(bt_random){(uint64_t)i}, 10 + 10 * i, 14) : empty_board(10);
        bt_residual residual;
        bt_csp_solver solver = {.residual = &residual};
        OK(bt_residual_open(&residual, board, &(bt_settings){0}, NULL));
        OK(bt_csp_solve(&solver, &(bt_settings){.threads = 1}, NULL, NULL));
        assert_int_equal(solver.nodes, PINNED[i]);
        bt_residual_close(&residual);
        bt_queens_free(board);
    }
}

/* Two solutions and a few more squares are open, so the brute force can cope with many rows. */
TEST(a_line_may_take_several_words)
{
    bt_random random = {5};
    for (int size = 63; size < 140; size += size < 66 ? 1 : 31) {
        bt_queens *board = empty_board(size);
        bt_choice plain[140], shuffled[140];
        OK(bt_queens_solve(board, NULL, NULL, plain, NULL));
        OK(bt_queens_solve(board, &(bt_queens_options){.seeded = true}, NULL, shuffled, NULL));
        for (int row = 0; row < size; row++)
            for (int column = 1; column <= size; column++)
                if (column != shuffled[row] && (column != plain[row] || row % 8) &&
                    bt_random_below(&random, 8 * size))
                    OK(bt_queens_block(board, row + 1, column, NULL));
        assert_true(brute_force(board, NULL, NULL) > 0);
        check_board(board, (unsigned)size);
        bt_queens_free(board);
    }
}

static bool bound_refutes(const bt_queens *board)
{
    bt_residual residual;
    OK(bt_residual_open(&residual, board, &(bt_settings){0}, NULL));
    bt_dual_bound bound = {.residual = &residual};
    bool refuted;
    OK(bt_dual_bound_refute(&bound, NULL, 0, 200, &refuted, NULL));
    bt_dual_bound_close(&bound);
    bt_residual_close(&residual);
    return refuted;
}

TEST(the_bound_refutes_only_boards_without_a_solution)
{
    bt_random random = {3};
    int refuted = 0, solvable = 0;
    for (int trial = 0; trial < 3000; trial++) {
        int size = 4 + trial % 8;
        bt_queens *board = empty_board(size);
        for (int i = 0; i < size * size * (2 + trial % 7) / 10; i++)
            OK(bt_queens_block(board, 1 + bt_random_below(&random, size),
                               1 + bt_random_below(&random, size), NULL));
        bool has_solution = brute_force(board, NULL, NULL) > 0, is_refuted = bound_refutes(board);
        assert_false(has_solution && is_refuted);
        refuted += is_refuted, solvable += has_solution;
        bt_queens_free(board);
    }
    assert_true(refuted > 300 && solvable > 300);
}

TEST(the_bound_sees_that_15_rows_do_not_fit_14_columns)
{
    bt_queens *board = empty_board(40);
    for (int row = 1; row <= 15; row++)
        for (int column = 15; column <= 40; column++)
            OK(bt_queens_block(board, 2 * row, column, NULL));
    assert_true(bound_refutes(board));
    bt_queens_free(board);
}

TEST(local_search_completes_boards_and_claims_nothing_false)
{
    bt_random random = {4};
    int outcomes[3] = {0};
    for (int trial = 0; trial < 400; trial++) {
        bt_queens *board = random_board(&random, 1 + trial % 40, 10);
        bt_choice columns[40];
        bt_local_result outcome;
        bt_progress_tracker progress;
        bool infeasible;
        bt_progress_start(&progress, NULL);
        OK(bt_queens_is_infeasible(board, &infeasible, NULL));
        if (!infeasible) {
            OK(bt_queens_search_locally(board, (uint64_t)trial, &progress, columns, &outcome,
                                        NULL));
            outcomes[outcome]++;
            assert_true(outcome != BT_LOCAL_SOLVED ||
                        bt_queens_confirm(board, columns, NULL, NULL) == BT_OK);
            assert_true(outcome != BT_LOCAL_INFEASIBLE_ROW || !brute_force(board, NULL, NULL));
        }
        bt_queens_free(board);
    }
    assert_true(outcomes[BT_LOCAL_SOLVED] > 100 && outcomes[BT_LOCAL_STUCK] &&
                outcomes[BT_LOCAL_INFEASIBLE_ROW]);
}

TEST(a_wrong_solution_is_never_confirmed)
{
    static const bt_choice WRONG[][4] = {
        {2, 4, 1, 0}, {2, 4, 1, 5}, {2, 4, 2, 3}, {2, 4, 3, 1}, {3, 1, 4, 2}};
    bt_queens *board = empty_board(4);
    OK(bt_queens_give(board, 1, 2, NULL));
    OK(bt_queens_confirm(board, (bt_choice[]){2, 4, 1, 3}, NULL, NULL));
    for (size_t i = 0; i < sizeof WRONG / sizeof *WRONG; i++)
        assert_int_equal(bt_queens_confirm(board, WRONG[i], NULL, NULL), BT_SYSTEM_ERROR);
    OK(bt_queens_block(board, 3, 1, NULL));
    assert_int_equal(bt_queens_confirm(board, (bt_choice[]){2, 4, 1, 3}, NULL, NULL),
                     BT_SYSTEM_ERROR);
    bt_queens_free(board);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_boards_agree_with_the_brute_force),
        cmocka_unit_test(empty_boards_have_the_published_counts),
        cmocka_unit_test(one_thread_visits_a_known_number_of_nodes),
        cmocka_unit_test(a_line_may_take_several_words),
        cmocka_unit_test(the_bound_refutes_only_boards_without_a_solution),
        cmocka_unit_test(the_bound_sees_that_15_rows_do_not_fit_14_columns),
        cmocka_unit_test(local_search_completes_boards_and_claims_nothing_false),
        cmocka_unit_test(a_wrong_solution_is_never_confirmed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
