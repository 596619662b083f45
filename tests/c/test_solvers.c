/* Every solver against a brute force, on seeded random game graphs. */
#include "harness.h"

#include "base/random.h"
#include "game/method.h"

enum { NODES_MAX = 3000, MOVES_MAX = 5 };

/* Position words 0 and 2 both depend on the node, so that it is wider than 64 bits. Word 1 is a
 * twin's mark, which every move flips and nothing reads. */
typedef struct graph {
    int count;
    bool acyclic;
    struct node {
        int turn, degree, to[MOVES_MAX];
        bt_value result;
        bt_outcome truth;
        int32_t margin; /* in a game with scores */
    } node[NODES_MAX];
} graph;

static const struct node *node_at(const void *rules, const bt_word *position)
{
    return &((const graph *)rules)->node[position[0] * 8 + position[2]];
}

static void place(int node, bt_word twin, bt_word *position)
{
    position[0] = (bt_word)node / 8;
    position[1] = twin;
    position[2] = (bt_word)node % 8;
}

static void start(const void *rules, bt_word *position)
{
    (void)rules;
    place(0, 0, position);
}

static size_t moves(const void *rules, const bt_word *position, bt_move *out)
{
    for (int i = 0; i < node_at(rules, position)->degree; i++)
        out[i] = 10 + i;
    return (size_t)node_at(rules, position)->degree;
}

static void apply(const void *rules, const bt_word *position, bt_move move, bt_word *next)
{
    place(node_at(rules, position)->to[move - 10], !position[1], next);
}

static bt_value result(const void *rules, const bt_word *position)
{
    return node_at(rules, position)->result;
}

static int turn(const void *rules, const bt_word *position)
{
    return node_at(rules, position)->turn;
}

static uint32_t horizon(const void *rules, const bt_word *position)
{
    return (uint32_t)(((const graph *)rules)->count - (int)(position[0] * 8 + position[2]));
}

static void key(const void *rules, const bt_word *position, bt_word *out)
{
    (void)rules;
    *out = position[0] * 8 + position[2];
}

static uint64_t rank(const void *rules, const bt_word *position)
{
    (void)rules;
    return 2 * (position[0] * 8 + position[2]) + position[1];
}

static void unrank(const void *rules, uint64_t number, bt_word *position)
{
    (void)rules;
    place((int)(number / 2), number % 2, position);
}

/* The outcome of a move, for its maker. */
static bt_outcome move_truth(const graph *game, const struct node *from, int move)
{
    const struct node *to = &game->node[from->to[move]];
    if (to->truth.value == BT_DRAW)
        return to->truth;
    bool wins = (to->truth.value == BT_WIN) == (to->turn == from->turn);
    return (bt_outcome){wins ? BT_WIN : BT_LOSS, to->truth.plies + 1};
}

/* Round p finds what is won or lost in exactly p plies. The rest are draws. */
static void brute_force_values(graph *game)
{
    for (struct node *at = game->node; at < game->node + game->count; at++) {
        bt_value value = at->result != BT_UNDECIDED ? at->result : at->degree ? BT_DRAW : BT_LOSS;
        at->truth = (bt_outcome){value, value == BT_DRAW ? -1 : 0};
    }
    for (int plies = 1, changed = 1; changed; plies++) {
        changed = 0;
        for (struct node *at = game->node; at < game->node + game->count; at++) {
            int wins = 0, losses = 0;
            for (int move = 0; move < at->degree; move++) {
                bt_outcome after = move_truth(game, at, move);
                wins += after.value == BT_WIN && after.plies <= plies;
                losses += after.value == BT_LOSS && after.plies <= plies;
            }
            if (at->result == BT_UNDECIDED && at->truth.value == BT_DRAW &&
                (wins || losses == at->degree)) {
                at->truth = (bt_outcome){wins ? BT_WIN : BT_LOSS, plies};
                changed = 1;
            }
        }
    }
}

/* The plainest hint, which brings in the search for games that have one. */
static size_t foresee(const void *rules, const bt_word *position, bt_word *next,
                      bt_outlook *outlooks)
{
    const struct node *at = node_at(rules, position);
    for (int i = 0; i < at->degree; i++, next += 3) {
        apply(rules, position, 10 + i, next);
        const struct node *to = node_at(rules, next);
        bt_value value = to->result == BT_UNDECIDED && !to->degree ? BT_LOSS : to->result;
        bt_score end = ((value == BT_WIN) - (value == BT_LOSS)) * BT_WON;
        outlooks[i] = (bt_outlook){.move = 10 + i,
                                   .plies = 1,
                                   .again = to->turn == at->turn,
                                   .low = value == BT_UNDECIDED ? -BT_WON : end,
                                   .high = value == BT_UNDECIDED ? BT_WON : end};
    }
    return (size_t)at->degree;
}

static bt_game random_game(bt_random *random, graph *game, int count, bool acyclic)
{
    int ends = 2 + bt_random_below(random, 30), reach = 2 + bt_random_below(random, count);
    game->count = count;
    game->acyclic = acyclic;
    for (int i = 0; i < count; i++) {
        struct node *at = &game->node[i];
        bool last = acyclic && i + 1 == count, finished = i && !bt_random_below(random, ends);
        *at =
            (struct node){.turn = 1 + bt_random_below(random, 2),
                          .degree = last ? 0 : 1 + bt_random_below(random, MOVES_MAX),
                          .result = finished ? (bt_value)bt_random_below(random, 4) : BT_UNDECIDED};
        if (finished && at->result == BT_UNDECIDED)
            at->degree = 0;
        for (int move = 0; move < at->degree; move++) {
            int ahead = bt_random_below(random, reach);
            at->to[move] =
                acyclic ? i + 1 + ahead % (count - 1 - i) : (i + count - 1 + ahead) % count;
        }
    }
    brute_force_values(game);
    bt_game rules = {game, 3, MOVES_MAX, start, moves, apply, result, turn, .hints.key_words = 1};
    rules.hints.key = bt_random_below(random, 2) ? key : NULL;
    rules.hints.horizon = acyclic ? horizon : NULL;
    rules.hints.foresee = acyclic && bt_random_below(random, 2) ? foresee : NULL;
    rules.hints.rank = rank;
    rules.hints.unrank = unrank;
    rules.hints.ranks = acyclic && bt_random_below(random, 2) ? 2 * (uint64_t)count : 0;
    return rules;
}

static void assert_outcome(bt_outcome got, bt_outcome expected, bool value_only)
{
    assert_int_equal(got.value, expected.value);
    assert_int_equal(got.plies, value_only ? -1 : expected.plies);
}

static void check_answer(const graph *game, int node, const bt_question *asked,
                         const bt_answer *answer)
{
    const struct node *at = &game->node[node];
    assert_outcome(answer->outcome, at->truth, asked->value_only);
    assert_int_equal(answer->finished, at->result != BT_UNDECIDED || !at->degree);
    if (answer->finished)
        return;
    assert_in_range(answer->best, 10, 10 + at->degree - 1);
    assert_outcome(answer->outcome, move_truth(game, at, answer->best - 10), asked->value_only);
    assert_int_equal(answer->move_count, asked->each_move ? at->degree : 0);
    for (size_t i = 0; i < answer->move_count; i++)
        assert_outcome(answer->moves[i].outcome, move_truth(game, at, answer->moves[i].move - 10),
                       asked->value_only);
}

/* The search alone can take exponential time among cycles. */
static bt_method method_for(int chance, const graph *game)
{
    return chance == 0                                         ? BT_METHOD_RETROGRADE
           : chance < 4 && (game->acyclic || game->count < 25) ? BT_METHOD_SEARCH
                                                               : BT_METHOD_ANY;
}

/* One solver answers many questions in a random order, so what it keeps is tested too. */
TEST(every_method_agrees_with_the_brute_force)
{
    static graph game;
    bt_random random = {5};
    int values[3] = {0};
    for (int trial = 0; trial < 240; trial++) {
        int count = 2 + bt_random_below(&random, trial % 20 ? 80 : NODES_MAX - 2);
        bt_game rules = random_game(&random, &game, count, trial % 3 == 0);
        bt_run *run = run_on(1 + (unsigned)trial % 3);
        bt_solver *solver;
        OK(bt_solver_new(&rules, &solver, NULL));
        for (int i = 0; i < 12; i++) {
            int node = bt_random_below(&random, count), method = bt_random_below(&random, 6);
            bt_question asked = {.value_only = bt_random_below(&random, 2),
                                 .each_move = bt_random_below(&random, 2)};
            bt_solver_force(solver, method_for(method, &game));
            bt_word position[3];
            bt_answer answer;
            place(node, 0, position);
            OK(bt_solver_solve(solver, position, &asked, run, &answer, NULL));
            check_answer(&game, node, &asked, &answer);
            values[answer.outcome.value]++;
        }
        bt_solver_free(solver);
        bt_run_free(run);
    }
    assert_true(values[BT_LOSS] > 300 && values[BT_DRAW] > 300 && values[BT_WIN] > 300);
}

static bool score(const void *rules, const bt_word *position, int32_t *margin)
{
    const struct node *at = node_at(rules, position);
    *margin = at->margin;
    return at->result != BT_UNDECIDED || !at->degree;
}

/* A margin is at least m > 0 if its player can force an end with so much. */
static void brute_force_margins(const graph *game, int32_t *margins, int most)
{
    static graph threshold;
    memset(margins, 0, (size_t)game->count * sizeof *margins);
    for (int needed = 1; needed <= most; needed++) {
        threshold = *game;
        for (struct node *at = threshold.node; at < threshold.node + game->count; at++)
            if (at->result != BT_UNDECIDED || !at->degree)
                at->result = at->margin >= needed    ? BT_WIN
                             : at->margin <= -needed ? BT_LOSS
                                                     : BT_DRAW;
        brute_force_values(&threshold);
        for (int i = 0; i < game->count; i++)
            margins[i] += (int)threshold.node[i].truth.value - BT_DRAW;
    }
}

static int32_t move_margin(const graph *game, const int32_t *margins, int node, bt_move move)
{
    int to = game->node[node].to[move - 10];
    return game->node[to].turn == game->node[node].turn ? margins[to] : -margins[to];
}

/* The line keeps the margin, and one that is not 0 is reached. */
static void check_line(bt_solver *solver, const graph *game, const int32_t *margins, int node)
{
    const bt_move *line;
    size_t length;
    bt_word position[3];
    place(node, 0, position);
    OK(bt_solver_line(solver, position, NULL, NULL, &line, &length, NULL));
    for (size_t i = 0; i < length; node = game->node[node].to[line[i++] - 10])
        assert_int_equal(move_margin(game, margins, node, line[i]), margins[node]);
    assert_true(!margins[node] || game->node[node].result != BT_UNDECIDED ||
                !game->node[node].degree);
}

TEST(every_method_finds_the_margins_of_the_brute_force)
{
    static graph game;
    static int32_t margins[NODES_MAX];
    bt_random random = {8};
    int large = 0;
    for (int trial = 0; trial < 300; trial++) {
        int count = 2 + bt_random_below(&random, trial % 20 ? 50 : 600);
        bt_game rules = random_game(&random, &game, count, trial % 3 == 0);
        rules.result = NULL;
        rules.score = score;
        for (int i = 0; i < count; i++)
            game.node[i].margin = bt_random_below(&random, 13) - 6;
        brute_force_margins(&game, margins, 6);
        bt_run *run = run_on(1 + (unsigned)trial % 4);
        bt_solver *solver;
        OK(bt_solver_new(&rules, &solver, NULL));
        for (int i = 0; i < 10; i++) {
            int node = bt_random_below(&random, count), truth = margins[node];
            bt_question asked = {.value_only = i % 3 == 0, .each_move = i % 2};
            bt_word position[3];
            bt_answer answer;
            place(node, 0, position);
            bt_solver_force(solver, method_for(bt_random_below(&random, 6), &game));
            OK(bt_solver_solve(solver, position, &asked, run, &answer, NULL));
            assert_int_equal(answer.outcome.value, BT_DRAW + (truth > 0) - (truth < 0));
            assert_true(answer.least_margin <= truth && truth <= answer.most_margin);
            if (asked.value_only || answer.finished)
                continue;
            large += abs(truth) > 1;
            assert_int_equal(answer.least_margin, answer.most_margin);
            assert_int_equal(move_margin(&game, margins, node, answer.best), truth);
            for (size_t k = 0; k < answer.move_count; k++)
                assert_int_equal(answer.margins[k],
                                 move_margin(&game, margins, node, answer.moves[k].move));
            check_line(solver, &game, margins, node);
        }
        bt_solver_free(solver);
        bt_run_free(run);
    }
    assert_true(large > 300);
}

TEST(the_search_is_exact_with_a_table_of_any_size)
{
    static graph game;
    bt_random random = {9};
    int solved = 0;
    for (int trial = 0; trial < 400; trial++) {
        bool acyclic = trial % 2;
        int count = 2 + bt_random_below(&random, acyclic ? 400 : 22);
        bt_game rules = random_game(&random, &game, count, acyclic);
        rules.hints.horizon = NULL;
        bt_run *run = run_on(1 + (unsigned)trial % 3);
        bt_run_set_memory(run, (size_t)1 << (12 + bt_random_below(&random, 10)));
        bt_solver *solver;
        OK(bt_solver_new(&rules, &solver, NULL));
        bt_solver_force(solver, BT_METHOD_SEARCH);
        for (int i = 0; i < 6; i++) {
            int node = bt_random_below(&random, count);
            bt_question asked = {.value_only = i % 3 == 0, .each_move = i % 2};
            bt_word position[3];
            bt_answer answer;
            place(node, 0, position);
            bt_status status = bt_solver_solve(solver, position, &asked, run, &answer, NULL);
            assert_true(status == BT_OK || status == BT_OUT_OF_MEMORY);
            if (status == BT_OK)
                check_answer(&game, node, &asked, &answer);
            solved += status == BT_OK;
        }
        bt_solver_free(solver);
        bt_run_free(run);
    }
    assert_true(solved > 1500);
}

TEST(the_recursion_agrees_wherever_it_is_not_provisional)
{
    static graph game;
    bt_random random = {6};
    int provisional = 0;
    for (int trial = 0; trial < 600; trial++) {
        bt_game rules = random_game(&random, &game, 2 + trial % 5, trial % 4 == 0);
        bool value_only = trial % 3 == 0;
        bt_recursion *recursion;
        const bt_game_event *event;
        OK(bt_recursion_new(&rules, NULL, value_only, &recursion, NULL));
        size_t depth = 0;
        do {
            OK(bt_recursion_step(recursion, &event, NULL));
            depth += event->kind == BT_GAME_PUSH;
            assert_int_equal(event->depth, depth);
            depth -= event->kind == BT_GAME_POP;
            provisional += event->provisional;
            if (event->kind >= BT_GAME_VALUE && !event->provisional)
                assert_outcome(event->outcome, node_at(&game, event->position)->truth, value_only);
        } while (event->kind != BT_GAME_END);
        assert_false(event->provisional);
        bt_recursion_free(recursion);
    }
    assert_true(provisional > 100);
}

typedef struct tour {
    const graph *game;
    uint64_t left;
    bool reached[NODES_MAX][2];
} tour;

static void reach_from_start(tour *self)
{
    self->reached[0][0] = true;
    for (uint64_t before = 1; before != self->left;) {
        before = self->left;
        self->left = 0;
        for (int i = 0; i < 2 * self->game->count; i++) {
            const struct node *at = &self->game->node[i / 2];
            self->left += self->reached[i / 2][i % 2];
            for (int move = 0; at->result == BT_UNDECIDED && move < at->degree; move++)
                if (self->reached[i / 2][i % 2] && !self->reached[at->to[move]][1 - i % 2]) {
                    self->reached[at->to[move]][1 - i % 2] = true;
                    before = UINT64_MAX;
                }
        }
    }
}

static bool tick_off(void *context, const bt_word *position, bt_outcome outcome)
{
    tour *self = context;
    bool *reached = &self->reached[position[0] * 8 + position[2]][position[1]];
    assert_true(*reached);
    assert_outcome(outcome, node_at(self->game, position)->truth, false);
    *reached = false;
    self->left--;
    return true;
}

TEST(each_reachable_position_is_counted_and_listed_once)
{
    static graph game;
    static tour expected;
    bt_random random = {7};
    bt_count *total = bt_count_new();
    for (int trial = 0; trial < 120; trial++) {
        int count = 2 + bt_random_below(&random, trial % 5 ? 80 : NODES_MAX - 2);
        bt_game rules = random_game(&random, &game, count, trial % 2);
        expected = (tour){.game = &game};
        reach_from_start(&expected);
        bt_run *run = run_on(1 + (unsigned)trial % 4);
        OK(bt_game_count(&rules, NULL, run, total, NULL));
        assert_int_equal(value_of(total), expected.left);
        OK(bt_game_list(&rules, NULL, run, tick_off, &expected, NULL));
        assert_int_equal(expected.left, 0);
        bt_run_free(run);
    }
    bt_count_free(total);
}

/* A heap from which each player takes one. It has neither `result` nor `turn`. */
static void heap_start(const void *rules, bt_word *position)
{
    *position = *(const bt_word *)rules;
}

static size_t heap_moves(const void *rules, const bt_word *position, bt_move *out)
{
    (void)rules;
    *out = 1;
    return *position > 0;
}

static void heap_apply(const void *rules, const bt_word *position, bt_move move, bt_word *next)
{
    (void)rules;
    *next = *position - (bt_word)move;
}

static uint32_t heap_horizon(const void *rules, const bt_word *position)
{
    (void)rules;
    return (uint32_t)*position;
}

TEST(a_game_of_any_depth_is_solved_without_the_c_stack)
{
    const bt_word heaps[] = {0, 1, 250, 256, 257, 300, 1999, 2000, 4001, 300001};
    for (size_t i = 0; i < 2 * sizeof heaps / sizeof *heaps; i++) {
        bt_game game = {&heaps[i / 2],
                        1,
                        1,
                        heap_start,
                        heap_moves,
                        heap_apply,
                        .hints.horizon = i % 2 ? heap_horizon : NULL};
        bt_outcome expected = {heaps[i / 2] % 2 ? BT_WIN : BT_LOSS, (int32_t)heaps[i / 2]};
        bt_solver *solver;
        bt_answer answer;
        OK(bt_solver_new(&game, &solver, NULL));
        OK(bt_solver_solve(solver, NULL, NULL, NULL, &answer, NULL));
        assert_outcome(answer.outcome, expected, false);
        bt_solver_free(solver);
        bt_recursion *recursion;
        const bt_game_event *event;
        OK(bt_recursion_new(&game, NULL, false, &recursion, NULL));
        do
            OK(bt_recursion_step(recursion, &event, NULL));
        while (event->kind != BT_GAME_END);
        assert_outcome(event->outcome, expected, false);
        bt_recursion_free(recursion);
    }
}

/* Each answer is near to the last, so the table holds bounds from far past the search's reach. */
TEST(bounds_carried_from_far_away_never_shorten_a_game)
{
    bt_word heap = 0;
    bt_game game = {&heap, 1, 1, heap_start, heap_moves, heap_apply, .result = NULL};
    bt_solver *solver;
    OK(bt_solver_new(&game, &solver, NULL));
    for (bt_word size = 1; size < 600; size += 5) {
        bt_answer answer;
        OK(bt_solver_solve(solver, &size, NULL, NULL, &answer, NULL));
        assert_outcome(answer.outcome, (bt_outcome){size % 2 ? BT_WIN : BT_LOSS, (int32_t)size},
                       false);
    }
    bt_solver_free(solver);
}

TEST(a_game_that_breaks_the_interface_is_refused)
{
    bt_word heap = 5;
    bt_game game = {&heap, 0, 1, heap_start, heap_moves, heap_apply, .result = NULL};
    bt_solver *solver;
    assert_int_equal(bt_solver_new(&game, &solver, NULL), BT_BAD_INPUT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_method_agrees_with_the_brute_force),
        cmocka_unit_test(every_method_finds_the_margins_of_the_brute_force),
        cmocka_unit_test(the_search_is_exact_with_a_table_of_any_size),
        cmocka_unit_test(the_recursion_agrees_wherever_it_is_not_provisional),
        cmocka_unit_test(each_reachable_position_is_counted_and_listed_once),
        cmocka_unit_test(a_game_of_any_depth_is_solved_without_the_c_stack),
        cmocka_unit_test(bounds_carried_from_far_away_never_shorten_a_game),
        cmocka_unit_test(a_game_that_breaks_the_interface_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
