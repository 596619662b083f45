/* Any problem on all threads, against direct recursion, on seeded random graphs without cycles. */
#include "units.h"

#include "base/hash.h"
#include "parallel/depth_split.h"

#include <stdatomic.h>

enum { NODES = 70, WIDEST = 4 };

/* A choice is the next node, and -1 is always rejected. Each state lists them in an order of its
 * own, as Lua's `pairs` would. */
typedef struct graph {
    int root, next[NODES][WIDEST], width[NODES], price[NODES], least_below[NODES];
    bool goal[NODES], shuffled, moody;
    atomic_int states;
} graph;

typedef struct walker {
    const graph *map;
    int turn, depth, path[NODES], paid[NODES];
} walker;

static bt_status start(const void *rules, void **state, bt_error *error)
{
    (void)error;
    walker *self = *state = calloc(1, sizeof *self);
    self->map = rules;
    self->path[0] = self->map->root;
    self->turn = ((graph *)rules)->states++;
    return BT_OK;
}

static bt_status choices(void *state, bt_choices *list, bt_error *error)
{
    const walker *self = state;
    const graph *map = self->map;
    int at = self->path[self->depth], width = map->width[at] - (map->moody && self->turn);
    for (int i = 0; i < width; i++)
        OK(bt_choices_add(list, map->next[at][(i + map->shuffled * self->turn) % width], error));
    return BT_OK;
}

static bt_status apply(void *state, bt_choice next, bt_verdict *verdict, bt_error *error)
{
    (void)error;
    walker *self = state;
    assert_int_equal(verdict->conflict, 0);
    verdict->conflict = next < 0 && self->depth;
    if ((verdict->legal = next >= 0)) {
        self->paid[self->depth + 1] = self->paid[self->depth] + self->map->price[next];
        self->path[++self->depth] = (int)next;
    }
    return BT_OK;
}

static void undo(void *state, bt_choice next)
{
    walker *self = state;
    assert_int_equal(self->path[self->depth--], next);
}

static bool solved(void *state)
{
    const walker *self = state;
    return self->map->goal[self->path[self->depth]];
}

static bt_status cost(void *state, double *value, bt_error *error)
{
    (void)error;
    const walker *self = state;
    *value = self->paid[self->depth];
    return BT_OK;
}

static bt_status bound(void *state, double *value, bt_error *error)
{
    const walker *self = state;
    cost(state, value, error);
    *value += self->map->least_below[self->path[self->depth]] - 25;
    return BT_OK;
}

static bt_status key(void *state, bt_key *made, bt_error *error)
{
    (void)error;
    const walker *self = state;
    if (self->path[self->depth] % 3)
        *made = (bt_key){&self->path[self->depth], sizeof(int)};
    return BT_OK;
}

typedef struct truth {
    uint64_t solutions, nodes, hashes;
} truth;

/* Returns what lies under the start. `least_below` counts a node itself. */
static truth make_graph(graph *map, uint64_t seed, int root)
{
    bt_random random = {seed};
    truth under[NODES] = {0};
    *map = (graph){.root = root};
    for (int at = NODES - 1; at >= 0; at--) {
        map->goal[at] = at == NODES - 1 || bt_random_below(&random, 5) == 0;
        map->price[at] = bt_random_below(&random, 20) - 4;
        map->least_below[at] = map->goal[at] ? 0 : 100000;
        under[at] = (truth){map->goal[at], 1, 0};
        for (int i = 1 + bt_random_below(&random, WIDEST); i--;) {
            int next = at + 1 + bt_random_below(&random, i ? 12 : 2);
            if (next < NODES &&
                under[at].nodes + under[next].nodes > 60000 + 300 * (uint64_t)(NODES - at))
                continue;
            map->next[at][map->width[at]++] = next < NODES ? next : -1;
            if (next >= NODES)
                continue;
            under[at].solutions += under[next].solutions;
            under[at].nodes += under[next].nodes;
            int least = map->price[next] + map->least_below[next];
            map->least_below[at] = least < map->least_below[at] ? least : map->least_below[at];
        }
    }
    return under[root];
}

static bt_problem problem_of(const graph *map)
{
    return (bt_problem){map, start, free, choices, apply, undo, .solved = solved};
}

static bool add_unordered(void *context, const bt_choice *path, size_t length)
{
    truth *seen = context;
    seen->solutions++;
    seen->hashes += bt_hash_bytes(path, length * sizeof *path);
    return true;
}

static void pull_all(const bt_problem *problem, bt_solution_visit *visit, void *context)
{
    bt_search *search;
    OK(bt_search_new(problem, &search, NULL));
    for (size_t length; bt_search_next(search, NULL) == BT_OK;) {
        const bt_choice *path = bt_search_stack(search, &length);
        visit(context, path, length);
    }
    bt_search_free(search);
}

TEST(counts_and_lists_do_not_depend_on_threads_order_or_memory)
{
    bt_count *total = bt_count_new();
    for (uint64_t seed = 0; seed < 24; seed++) {
        graph map;
        truth expected = make_graph(&map, seed, 0), pulled = {0}, listed = {0};
        bt_problem problem = problem_of(&map);
        bt_run *run = run_on(1 + (unsigned)seed % 6);
        pull_all(&problem, add_unordered, &pulled);
        assert_int_equal(pulled.solutions, expected.solutions);
        map.shuffled = true;
        OK(bt_problem_list(&problem, run, add_unordered, &listed, NULL));
        assert_memory_equal(&listed, &pulled, sizeof listed);
        for (int remembering = 0; remembering < 2; remembering++, problem.key = key) {
            bt_run_set_memory(run, remembering && seed % 2 ? 1 << 20 : 0);
            bt_run_set_limit(run, expected.solutions + 1);
            OK(bt_problem_count(&problem, run, total, NULL));
            assert_int_equal(value_of(total), expected.solutions);
            bt_run_set_limit(run, expected.solutions);
            assert_int_equal(bt_problem_count(&problem, run, total, NULL), BT_LIMIT_REACHED);
            bt_run_set_limit(run, 0);
            OK(bt_problem_count(&problem, run, total, NULL));
            assert_int_equal(value_of(total), expected.solutions);
        }
        bt_run_free(run);
    }
    bt_count_free(total);
}

TEST(one_thread_or_the_relay_keeps_the_order_of_the_search)
{
    graph map;
    make_graph(&map, 1, 0);
    bt_problem problem = problem_of(&map);
    digest pulled = {0}, listed = {0}, relayed = {0};
    bt_run *run = run_on(1);
    pull_all(&problem, add_to_digest, &pulled);
    OK(bt_problem_list(&problem, run, add_to_digest, &listed, NULL));
    OK(bt_depth_split_list(&(bt_depth_split){.problem = problem}, &(bt_settings){.threads = 5},
                           add_to_digest, &relayed, NULL));
    assert_memory_equal(&listed, &pulled, sizeof listed);
    assert_memory_equal(&relayed, &pulled, sizeof listed);
    bt_run_free(run);
}

TEST(the_cheapest_solution_is_found_with_or_without_a_bound)
{
    for (uint64_t seed = 0; seed < 40; seed++) {
        graph map;
        make_graph(&map, seed, 0);
        map.shuffled = true;
        bt_problem problem = problem_of(&map);
        problem.cost = cost;
        problem.bound = seed % 4 ? bound : NULL;
        bt_run *run = run_on(1 + (unsigned)seed % 5);
        bt_solution best;
        OK(bt_problem_solve(&problem, run, &best, NULL));
        int paid = 0;
        for (size_t i = 0; i < best.length; i++)
            paid += map.price[best.choices[i]];
        assert_int_equal(paid, map.least_below[0]);
        assert_true(best.cost == paid && map.goal[best.length ? best.choices[best.length - 1] : 0]);
        free(best.choices);
        bt_run_free(run);
    }
}

TEST(a_replay_that_differs_is_an_error)
{
    graph map = {.moody = true};
    for (int at = 0; at + 2 < NODES; at++)
        for (; map.width[at] < 2; map.width[at]++)
            map.next[at][map.width[at]] = at + 1 + map.width[at];
    bt_problem problem = problem_of(&map);
    bt_run *run = run_on(2);
    bt_count *total = bt_count_new();
    bt_error error;
    assert_int_equal(bt_problem_count(&problem, run, total, &error), BT_BAD_INPUT);
    assert_non_null(strstr(error.message, "must depend on the state alone"));
    bt_count_free(total);
    bt_run_free(run);
}

static void assert_within_errors(bt_guess guess, double exact)
{
    double off = guess.mean.value - exact, allowed = 5 * guess.error.value + 1e-9 * exact;
    assert_true(-allowed <= off && off <= allowed && guess.error.value < 0.1 * exact);
}

TEST(an_estimate_is_near_and_repeats_on_any_threads)
{
    for (uint64_t seed = 0; seed < 3; seed++) {
        graph map;
        truth expected = make_graph(&map, seed, NODES - 20); /* a deeper tree hides in rare paths */
        map.shuffled = true;
        bt_problem problem = problem_of(&map);
        bt_estimate made[2];
        for (unsigned i = 0; i < 2; i++) {
            bt_run *run = run_on(1 + 3 * i);
            OK(bt_problem_estimate(&problem, &(bt_probing){seed, .tries = 1000000}, run, &made[i],
                                   NULL));
            bt_run_free(run);
        }
        assert_within_errors(made[0].solutions, (double)expected.solutions);
        assert_within_errors(made[0].nodes, (double)expected.nodes);
        assert_true(made[0].solutions.mean.value == made[1].solutions.mean.value);
        assert_int_equal(made[0].probes, made[1].probes);
    }
}

TEST(units_do_not_depend_on_threads_order_or_engine)
{
    for (unsigned seed = 0; seed < 24; seed++) {
        graph map;
        truth expected = make_graph(&map, seed, seed % 4 ? 0 : NODES - 9);
        bt_problem problem = problem_of(&map);
        bt_units *cuts[2];
        problem.key = seed % 3 ? NULL : key;
        map.shuffled = true;
        for (int i = 0; i < 2; i++)
            OK(bt_problem_units(&problem, seed % 5 ? 1 + seed * seed % 37 : 0, NULL, &cuts[i],
                                NULL));
        check_units(cuts[0], cuts[1], seed, expected.solutions);
    }
}

static bt_status apply_until_column_5(void *state, bt_choice column, bt_verdict *verdict,
                                      bt_error *error)
{
    return column == 5 ? BT_END : bt_queens_problem(NULL).apply(state, column, verdict, error);
}

TEST(rules_that_return_end_give_no_partial_count)
{
    bt_queens *board = empty_board(8);
    bt_problem problem = bt_queens_problem(board);
    bt_count *total = bt_count_new();
    problem.apply = apply_until_column_5;
    assert_int_equal(bt_problem_count(&problem, NULL, total, NULL), BT_BAD_INPUT);
    assert_int_equal(value_of(total), 0);
    bt_search *search;
    OK(bt_search_new(&problem, &search, NULL));
    assert_int_equal(bt_search_next(search, NULL), BT_BAD_INPUT);
    bt_search_free(search);
    bt_units *units;
    assert_int_equal(bt_problem_units(&problem, 4, NULL, &units, NULL), BT_BAD_INPUT);
    bt_count_free(total);
    bt_queens_free(board);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_and_lists_do_not_depend_on_threads_order_or_memory),
        cmocka_unit_test(one_thread_or_the_relay_keeps_the_order_of_the_search),
        cmocka_unit_test(the_cheapest_solution_is_found_with_or_without_a_bound),
        cmocka_unit_test(units_do_not_depend_on_threads_order_or_engine),
        cmocka_unit_test(a_replay_that_differs_is_an_error),
        cmocka_unit_test(rules_that_return_end_give_no_partial_count),
        cmocka_unit_test(an_estimate_is_near_and_repeats_on_any_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
