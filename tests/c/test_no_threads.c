/* Where no thread can be started, as in a browser, the library does all its work on the caller's
 * thread. This program's own pthread_create, which always fails, takes the place of the system's.
 */
#include "harness.h"

#include "game/method.h"

#include <errno.h>
#include <pthread.h>

enum { THREADS = 4 };

static unsigned refusals;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved. */
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
                   void *argument)
{
    (void)thread, (void)attributes, (void)start, (void)argument;
    refusals++;
    return EAGAIN;
}

static bt_run *run;
static bt_count *total;

static int set_up(void **fixture)
{
    (void)fixture;
    run = run_on(THREADS);
    total = bt_count_new();
    refusals = 0;
    return total ? 0 : -1;
}

/* A test that asked for no thread has shown nothing. */
static int tear_down(void **fixture)
{
    (void)fixture;
    bt_count_free(total);
    bt_run_free(run);
    return refusals ? 0 : -1;
}

/* The solutions in the search's order, by the stepped search, which never uses a thread. */
static digest stepped_digest(const bt_problem *problem)
{
    digest made = {0};
    bt_search *search;
    OK(bt_search_new(problem, &search, NULL));
    while (bt_search_next(search, NULL) == BT_OK) {
        size_t length;
        const bt_choice *choices = bt_search_stack(search, &length);
        add_to_digest(&made, choices, length);
    }
    bt_search_free(search);
    return made;
}

static void check_every_engine(bt_units *units, uint64_t expected)
{
    for (size_t engine = 0; bt_units_engine(units, engine); engine++) {
        OK(bt_units_count(units, engine, NULL, run, total, NULL));
        assert_int_equal(value_of(total), expected * bt_units_divisor(units));
    }
    bt_units_free(units);
}

TEST(a_problem_is_counted_listed_and_solved)
{
    bt_queens *board = empty_board(8);
    bt_problem problem = bt_queens_problem(board);
    OK(bt_problem_count(&problem, run, total, NULL));
    assert_int_equal(value_of(total), 92);

    bt_units *units;
    OK(bt_problem_units(&problem, 50, run, &units, NULL));
    check_every_engine(units, 92);

    digest listed = {0};
    OK(bt_problem_list(&problem, run, add_to_digest, &listed, NULL));
    assert_int_equal(listed.count, 92);
    assert_int_equal(listed.hash, stepped_digest(&problem).hash);

    bt_solution first;
    OK(bt_problem_solve(&problem, run, &first, NULL));
    assert_int_equal(first.length, 8);
    assert_memory_equal(first.choices, ((bt_choice[]){1, 5, 8, 6, 3, 7, 2, 4}),
                        8 * sizeof(bt_choice));
    free(first.choices);
    bt_queens_free(board);
}

TEST(queens_are_counted_and_listed_in_order)
{
    bt_queens *board = empty_board(10);
    OK(bt_queens_count(board, NULL, run, total, NULL));
    assert_int_equal(value_of(total), 724);
    OK(bt_queens_count(board, &(bt_queens_options){.unique = true}, run, total, NULL));
    assert_int_equal(value_of(total), 92);

    bt_problem problem = bt_queens_problem(board);
    digest listed = {0};
    OK(bt_queens_list(board, NULL, run, add_to_digest, &listed, NULL));
    assert_int_equal(listed.count, 724);
    assert_int_equal(listed.hash, stepped_digest(&problem).hash);
    bt_queens_free(board);
}

/* All but two squares of each row are blocked, so the board is searched and not joined. */
TEST(a_sparse_board_is_counted_listed_and_solved)
{
    enum { SIZE = 41 };
    bt_queens *board = empty_board(SIZE);
    for (int row = 0; row < SIZE; row++)
        for (int column = 0; column < SIZE; column++)
            if (column != 2 * row % SIZE && column != (3 * row + 1) % SIZE)
                OK(bt_queens_block(board, row + 1, column + 1, NULL));
    bt_problem problem = bt_queens_problem(board);
    digest expected = stepped_digest(&problem), listed = {0};
    assert_true(expected.count >= 2);
    OK(bt_queens_count(board, NULL, run, total, NULL));
    assert_int_equal(value_of(total), expected.count);
    OK(bt_queens_list(board, NULL, run, add_to_digest, &listed, NULL));
    assert_int_equal(listed.hash, expected.hash);

    bt_units *units;
    OK(bt_queens_units(board, NULL, 4, run, &units, NULL));
    check_every_engine(units, expected.count);

    bt_choice columns[SIZE];
    OK(bt_queens_solve(board, NULL, run, columns, NULL));
    bt_queens_free(board);
}

/* Its probes have no end but the time limit. */
TEST(an_estimate_ends_with_its_time)
{
    bt_queens *board = empty_board(16);
    bt_problem problem = bt_queens_problem(board);
    bt_estimate estimate;
    bt_run_set_time_limit(run, 1);
    OK(bt_problem_estimate(&problem, NULL, run, &estimate, NULL));
    assert_true(estimate.probes > 0);
    bt_queens_free(board);
}

/* An option for each subset of 8 items, so the solutions are the 4140 partitions of the set. */
TEST(a_cover_is_counted_and_listed)
{
    enum { ITEMS = 8, BELL_NUMBER = 4140 };
    bt_cover *cover;
    OK(bt_cover_new(&cover, NULL));
    for (int item = 0; item < ITEMS; item++)
        OK(bt_cover_add_primary(cover, (char[]){(char)('a' + item), '\0'}, 1, 1, NULL, NULL));
    for (unsigned subset = 1; subset < 1U << ITEMS; subset++) {
        bt_cover_use uses[ITEMS];
        size_t count = 0;
        for (size_t item = 0; item < ITEMS; item++)
            if (subset >> item & 1)
                uses[count++] = (bt_cover_use){.item = item};
        OK(bt_cover_add_option(cover, uses, count, NULL));
    }
    OK(bt_cover_count(cover, run, total, NULL));
    assert_int_equal(value_of(total), BELL_NUMBER);

    bt_units *units;
    OK(bt_cover_units(cover, 50, run, &units, NULL));
    check_every_engine(units, BELL_NUMBER);

    digest listed = {0};
    OK(bt_cover_list(cover, run, add_to_digest, &listed, NULL));
    assert_int_equal(listed.count, BELL_NUMBER);
    bt_cover_free(cover);
}

static bt_outcome solve(bt_game *game, bt_method method)
{
    bt_solver *solver;
    bt_answer answer;
    OK(bt_solver_new(game, &solver, NULL));
    bt_solver_force(solver, method);
    OK(bt_solver_solve(solver, NULL, NULL, run, &answer, NULL));
    bt_solver_free(solver);
    return answer.outcome;
}

/* The search is long enough to ask for helpers. */
TEST(a_game_is_solved_by_search)
{
    bt_game *game;
    OK(bt_connect4_new(6, 5, &game, NULL));
    assert_int_equal(solve(game, BT_METHOD_SEARCH).value, BT_DRAW);
    bt_game_free(game);
}

/* The sweep's units wait for earlier ones, which one thread must already have done. */
TEST(a_sweep_agrees_with_the_search)
{
    bt_game *game;
    OK(bt_sugar_new(4, &game, NULL));
    bt_outcome swept = solve(game, BT_METHOD_SWEEP);
    assert_true(refusals > 0);
    bt_outcome searched = solve(game, BT_METHOD_SEARCH);
    assert_int_equal(swept.value, searched.value);
    assert_int_equal(swept.plies, searched.plies);
    bt_game_free(game);
}

TEST(a_state_graph_is_counted_and_solved)
{
    bt_game *game;
    OK(bt_connect4_new(4, 4, &game, NULL));
    OK(bt_game_count(game, NULL, run, total, NULL));
    assert_int_equal(value_of(total), 161029);
    assert_int_equal(solve(game, BT_METHOD_RETROGRADE).value, BT_DRAW);
    bt_game_free(game);
}

static void cancel(void *context, const bt_progress *progress)
{
    (void)progress;
    bt_run_cancel(context);
}

/* With no supervisor beside it, the worker must itself watch the clock and report. */
TEST(endless_work_is_timed_out_reported_and_cancelled)
{
    bt_queens *board = empty_board(22);
    bt_problem problem = bt_queens_problem(board);
    digest listed = {0};
    bt_run_set_time_limit(run, 0.1);
    assert_int_equal(bt_problem_count(&problem, run, total, NULL), BT_OUT_OF_TIME);
    bt_run_set_time_limit(run, 0.1);
    assert_int_equal(bt_queens_count(board, NULL, run, total, NULL), BT_OUT_OF_TIME);
    bt_run_set_time_limit(run, 0.1);
    assert_int_equal(bt_queens_list(board, NULL, run, add_to_digest, &listed, NULL),
                     BT_OUT_OF_TIME);

    bt_run_set_time_limit(run, 60);
    bt_run_on_progress(run, cancel, run);
    assert_int_equal(bt_problem_count(&problem, run, total, NULL), BT_CANCELLED);
    assert_int_equal(value_of(total), 0);
    bt_queens_free(board);
}

#define WITHOUT_THREADS(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITHOUT_THREADS(a_problem_is_counted_listed_and_solved),
        WITHOUT_THREADS(queens_are_counted_and_listed_in_order),
        WITHOUT_THREADS(a_sparse_board_is_counted_listed_and_solved),
        WITHOUT_THREADS(an_estimate_ends_with_its_time),
        WITHOUT_THREADS(a_cover_is_counted_and_listed),
        WITHOUT_THREADS(a_game_is_solved_by_search),
        WITHOUT_THREADS(a_sweep_agrees_with_the_search),
        WITHOUT_THREADS(a_state_graph_is_counted_and_solved),
        WITHOUT_THREADS(endless_work_is_timed_out_reported_and_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
