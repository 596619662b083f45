/* The built-in games: their hints, the sweep and their text, against the bare rules. */
#include "harness.h"

#include "base/random.h"
#include "game/method.h"

enum { WORDS_MAX = 4, MOVES_MAX = 64 };

static bt_game *sugar(int size)
{
    bt_game *game;
    OK(bt_sugar_new(size, &game, NULL));
    return game;
}

static bt_game *connect4(int width, int height)
{
    bt_game *game;
    OK(bt_connect4_new(width, height, &game, NULL));
    return game;
}

static bt_game *tictactoe(int width, int height, int line)
{
    bt_game *game;
    OK(bt_tictactoe_new(width, height, line, &game, NULL));
    return game;
}

static bt_game *dodgem(int size)
{
    bt_game *game;
    OK(bt_dodgem_new(size, &game, NULL));
    return game;
}

typedef struct request {
    bool value_only, each_move;
    bt_method method;
} request;

static bt_answer solve(bt_solver *solver, const bt_word *position, request wish, bt_run *run)
{
    bt_question asked = {.value_only = wish.value_only, .each_move = wish.each_move};
    bt_solver_force(solver, wish.method);
    bt_answer answer;
    OK(bt_solver_solve(solver, position, &asked, run, &answer, NULL));
    return answer;
}

static bt_solver *solver_for(const bt_game *game)
{
    bt_solver *solver;
    OK(bt_solver_new(game, &solver, NULL));
    return solver;
}

static bt_game without_hints(const bt_game *game)
{
    bt_game bare = *game;
    bare.hints = (bt_game_hints){0};
    return bare;
}

/* Plays at random until the horizon is down to `left`, avoiding the end where it can. */
static void play_at_random(const bt_game *game, bt_random *random, uint32_t left, bt_word *position)
{
    game->start(game->rules, position);
    for (int tries = 0; tries < 2000 && game->hints.horizon(game->rules, position) > left;
         tries++) {
        bt_move moves[MOVES_MAX], unused[MOVES_MAX];
        bt_word next[WORDS_MAX];
        bt_value result;
        int count = (int)bt_game_moves(game, position, moves, &result);
        bt_game_apply(game, position, moves[bt_random_below(random, count)], next);
        if (bt_game_moves(game, next, unused, &result))
            memcpy(position, next, game->words * sizeof *next);
        if (tries % 500 == 499)
            game->start(game->rules, position);
    }
}

static void assert_round_trip(const bt_game *game, const bt_word *position)
{
    char text[BT_TEXT_SIZE];
    bt_word read[WORDS_MAX];
    game->text.format(game->rules, position, text);
    game->start(game->rules, read);
    if (strcmp(text, "-") != 0)
        OK(game->text.parse(game->rules, text, read, NULL));
    assert_memory_equal(read, position, game->words * sizeof *read);
}

/* `expected` has every move, with distances. */
static void assert_agrees(bt_answer got, const bt_answer *expected, bool value_only)
{
    assert_int_equal(got.outcome.value, expected->outcome.value);
    assert_int_equal(got.outcome.plies, value_only ? -1 : expected->outcome.plies);
    bool best_is_legal = got.finished;
    for (size_t i = 0; i < expected->move_count; i++) {
        bt_outcome move = expected->moves[i].outcome;
        move.plies = value_only ? -1 : move.plies;
        best_is_legal |= expected->moves[i].move == got.best;
        if (expected->moves[i].move == got.best)
            assert_memory_equal(&got.outcome, &move, sizeof move);
        if (got.moves)
            assert_memory_equal(&got.moves[i].outcome, &move, sizeof move);
    }
    assert_true(best_is_legal);
}

typedef struct comparison {
    const bt_game *game;
    bt_solver *hinted, *bare;
    bt_run *run;
    uint64_t seen, stride;
} comparison;

static bool compare_one(void *context, const bt_word *position, bt_outcome outcome)
{
    comparison *self = context;
    if (self->seen++ % self->stride)
        return true;
    bt_answer expected =
        solve(self->bare, position, (request){false, true, BT_METHOD_RETROGRADE}, self->run);
    assert_memory_equal(&outcome, &expected.outcome, sizeof outcome);
    request asked = {self->seen / self->stride % 3 == 0, self->seen / self->stride % 7 == 0,
                     BT_METHOD_ANY};
    assert_agrees(solve(self->hinted, position, asked, self->run), &expected, asked.value_only);
    assert_round_trip(self->game, position);
    return true;
}

/* A run that does not ask the system for its defaults at every question. */
static bt_run *fixed_run(unsigned threads, size_t memory)
{
    bt_run *run = run_on(threads);
    bt_run_set_memory(run, memory);
    return run;
}

/* Frees the game. `positions` is a published count, or 0. */
static void compare_all(bt_game *game, uint64_t stride, uint64_t positions)
{
    bt_game bare = without_hints(game);
    comparison self = {game, solver_for(game),   solver_for(&bare), fixed_run(2, 1 << 28),
                       0,    stride * TRIAL_STEP};
    solve(self.bare, NULL, (request){.method = BT_METHOD_RETROGRADE}, self.run);
    OK(bt_game_list(game, NULL, self.run, compare_one, &self, NULL));
    bt_count *total = bt_count_new();
    OK(bt_game_count(&bare, NULL, self.run, total, NULL));
    assert_int_equal(value_of(total), self.seen);
    assert_int_equal(self.seen, positions ? positions : self.seen);
    bt_count_free(total);
    bt_solver_free(self.hinted);
    bt_solver_free(self.bare);
    bt_run_free(self.run);
    bt_game_free(game);
}

/* The Connect Four counts are John Tromp's. */
TEST(hints_change_no_answer_on_whole_small_games)
{
    compare_all(tictactoe(3, 3, 3), 1, 5478);
    compare_all(tictactoe(4, 3, 3), 7, 0);
    compare_all(tictactoe(2, 5, 4), 3, 0);
    compare_all(tictactoe(3, 3, 2), 1, 0);
    compare_all(tictactoe(2, 2, 1), 1, 5);
    compare_all(tictactoe(8, 1, 8), 1, 0);
    compare_all(connect4(4, 4), 5, 161029);
    compare_all(connect4(5, 3), 5, 158911);
    compare_all(connect4(2, 7), 1, 0);
    compare_all(connect4(9, 1), 1, 0);
    compare_all(connect4(1, 1), 1, 2);
    compare_all(sugar(1), 1, 3);
    compare_all(sugar(2), 1, 98);
    compare_all(sugar(3), 1, 8423);
    if (TRIAL_STEP == 1)
        compare_all(sugar(4), 97, 993457);
    bt_game *by_ranks = sugar(3);
    by_ranks->hints.sweep = NULL;
    compare_all(by_ranks, 1, 8423);
    compare_all(dodgem(2), 1, 0);
    compare_all(dodgem(3), 1, 0);
}

/* Frees the game. */
static void compare_late(bt_game *game, uint32_t left, int trials, bt_method method)
{
    bt_random random = {left};
    bt_game bare = without_hints(game);
    bt_solver *hinted = solver_for(game), *plain = solver_for(&bare);
    bt_run *run = fixed_run(3, 1 << 28);
    for (int trial = 0; trial < trials; trial += TRIAL_STEP) {
        bt_word position[WORDS_MAX];
        play_at_random(game, &random, left - (uint32_t)trial % 4, position);
        if (game->hints.horizon(game->rules, position) > left)
            continue;
        assert_round_trip(game, position);
        bt_answer expected =
            solve(plain, position, (request){false, true, BT_METHOD_RETROGRADE}, run);
        for (int way = 0; way < 4; way++)
            assert_agrees(solve(hinted, position, (request){way < 2, way % 2, method}, run),
                          &expected, way < 2);
    }
    bt_solver_free(hinted);
    bt_solver_free(plain);
    bt_run_free(run);
    bt_game_free(game);
}

TEST(hints_change_no_answer_late_in_large_games)
{
    for (int width = 6; width <= 9; width++)
        for (int height = 4; height <= 7; height++)
            compare_late(connect4(width, height), 14, 24, BT_METHOD_SEARCH);
    compare_late(tictactoe(5, 5, 4), 10, 24, BT_METHOD_SEARCH);
    compare_late(tictactoe(8, 8, 6), 9, 12, BT_METHOD_SEARCH);
    compare_late(tictactoe(7, 4, 5), 9, 12, BT_METHOD_SEARCH);
    compare_late(sugar(8), 34, 12, BT_METHOD_SEARCH);
    compare_late(sugar(14), 30, 12, BT_METHOD_SEARCH);
}

TEST(the_sugar_sweep_agrees_with_retrograde_analysis)
{
    compare_late(sugar(3), 48, 8, BT_METHOD_SWEEP);
    for (uint32_t left = 12; left <= 42; left += 10)
        for (int size = 3; size <= 6; size++)
            compare_late(sugar(size), left, 12, BT_METHOD_SWEEP);
}

/* Any legal placing of the tokens, so that passes are common. */
TEST(the_sugar_sweep_agrees_with_the_search_where_players_must_pass)
{
    bt_random random = {8};
    for (int trial = 0, tried = 0; tried < 400; trial++) {
        int size = 3 + trial % 4, length = 0;
        char text[64];
        for (int i = 0; i < 2 * size; i++) {
            bool home = bt_random_below(&random, 5) < (i / size == trial / 4 % 2 ? 4 : 1);
            int place = home ? size + 1 : size / 3 + bt_random_below(&random, size - size / 3 + 1);
            length += sprintf(text + length, "%d%c", place, (i + 1) % size ? ',' : '/');
        }
        sprintf(text + length, "%c", "HV"[trial / 8 % 2]);
        bt_game *game = sugar(size);
        bt_word position[WORDS_MAX];
        if (game->text.parse(game->rules, text, position, NULL) == BT_OK) {
            bt_solver *searcher = solver_for(game), *sweeper = solver_for(game);
            bt_answer expected =
                solve(searcher, position, (request){false, true, BT_METHOD_SEARCH}, NULL);
            bool value_only = tried++ % 3 == 0;
            assert_agrees(
                solve(sweeper, position, (request){value_only, true, BT_METHOD_SWEEP}, NULL),
                &expected, value_only);
            bt_solver_free(searcher);
            bt_solver_free(sweeper);
        }
        bt_game_free(game);
    }
}

/* Tromp: 6 by 4 is lost for the first player, on the last move. */
TEST(threads_and_memory_never_change_an_answer)
{
    bt_game *game = connect4(6, 4);
    for (unsigned threads = 1; threads <= 4; threads++) {
        bt_solver *solver = solver_for(game);
        bt_run *run = fixed_run(threads, threads % 2 ? 200 << 10 : 64 << 20);
        bt_answer answer = solve(solver, NULL, (request){0}, run);
        assert_int_equal(answer.outcome.value, BT_LOSS);
        assert_int_equal(answer.outcome.plies, 24);
        bt_run_free(run);
        bt_solver_free(solver);
    }
    bt_game_free(game);
}

/* Each position reaches parts of the game that those before it did not. */
TEST(a_series_of_positions_is_not_analysed_again_and_again)
{
    bt_game *game = dodgem(4);
    bt_solver *solver = solver_for(game);
    bt_run *run = fixed_run(2, 1 << 28);
    bt_random random = {9};
    uint64_t visited = 0;
    for (int trial = 0; trial < 300; trial++) {
        bt_word position[WORDS_MAX], next[WORDS_MAX];
        bt_move moves[MOVES_MAX];
        bt_value result;
        game->start(game->rules, position);
        for (int ply = 0; ply < 8 - trial / 40; ply++) {
            int count = (int)bt_game_moves(game, position, moves, &result);
            bt_game_apply(game, position, moves[bt_random_below(&random, count)], next);
            memcpy(position, next, game->words * sizeof *next);
        }
        visited += solve(solver, position, (request){0}, run).visited;
    }
    assert_in_range(visited, 1, 8 * 393900); /* the whole game has 393,900 positions */
    bt_run_free(run);
    bt_solver_free(solver);
    bt_game_free(game);
}

/* A change to this number must be meant, and its commit must say why. */
TEST(the_search_visits_a_known_number_of_positions)
{
    bt_game *game = connect4(5, 5);
    bt_solver *solver = solver_for(game);
    bt_run *run = fixed_run(1, 64 << 20);
    assert_int_equal(solve(solver, NULL, (request){0}, run).visited, 30545);
    bt_run_free(run);
    bt_solver_free(solver);
    bt_game_free(game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hints_change_no_answer_on_whole_small_games),
        cmocka_unit_test(hints_change_no_answer_late_in_large_games),
        cmocka_unit_test(the_sugar_sweep_agrees_with_retrograde_analysis),
        cmocka_unit_test(the_sugar_sweep_agrees_with_the_search_where_players_must_pass),
        cmocka_unit_test(threads_and_memory_never_change_an_answer),
        cmocka_unit_test(a_series_of_positions_is_not_analysed_again_and_again),
        cmocka_unit_test(the_search_visits_a_known_number_of_positions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
