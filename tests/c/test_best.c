/* Every question about costs and subproblems, against a brute force on seeded random graphs. */
#include "weighted_graph.h"

#include "problem/depth_first.h"
#include "units.h"

#ifndef TRIALS
#define TRIALS 1500
#endif

enum { SMALL = 14 };

typedef struct trial {
    uint64_t seed;
    graph map;
    bt_problem problem;
    bt_cost_window window; /* as minimised */
    bool optimal, without_graph, improving_cycle;
    path_list wanted;
    bt_run *run;
    bt_error error;
} trial;

static bool one_in(bt_random *random, int odds)
{
    return bt_random_below(random, odds) == 0;
}

/* Floyd and Warshall's algorithm. */
static bool has_improving_cycle(const graph *map)
{
    double least[SMALL][SMALL];
    for (int i = 0; i < SMALL * SMALL; i++)
        least[i / SMALL][i % SMALL] = i / SMALL == i % SMALL ? 0 : INFINITY;
    for (int at = 0; at < map->size; at++)
        for (int i = 0; i < map->width[at]; i++)
            least[at][map->next[at][i]] =
                bt_cost_min(least[at][map->next[at][i]], map->weight[at][i]);
    for (int via = 0; via < SMALL; via++)
        for (int i = 0; i < SMALL * SMALL; i++)
            least[i / SMALL][i % SMALL] = bt_cost_min(
                least[i / SMALL][i % SMALL], least[i / SMALL][via] + least[via][i % SMALL]);
    for (int i = 0; i < SMALL * SMALL; i++) {
        int at = i / SMALL, goal = i % SMALL;
        if (least[at][at] < -1e-6 && least[0][at] < INFINITY && map->goal[goal] &&
            least[at][goal] < INFINITY)
            return true;
    }
    return false;
}

/* Heights make weights of either sign with no improving cycle. */
static void make_arcs(graph *map, bt_random *random, bool cycles, double unit)
{
    int height[SMALL], range = 1 + bt_random_below(random, 9), kind = bt_random_below(random, 4);
    int back = 2 + bt_random_below(random, 5);
    for (int at = 0; at < map->size; at++)
        height[at] = kind == 1 ? bt_random_below(random, 12) : 0;
    for (int at = 0; at < map->size; at++) {
        map->goal[at] = one_in(random, at > map->size / 2 ? 3 : 12);
        for (int i = bt_random_below(random, WIDEST) + !one_in(random, 6); i--;) {
            int next = cycles && one_in(random, back) ? bt_random_below(random, at + 1)
                                                      : at + 1 + bt_random_below(random, 4);
            if (next >= map->size)
                continue;
            int weight = bt_random_below(random, range) - (kind == 2 ? range / 3 : 0) + (kind == 3);
            map->weight[at][map->width[at]] = (weight + height[next] - height[at]) * unit;
            map->next[at][map->width[at]++] = next;
        }
    }
}

/* True bounds that are seldom consistent. */
static void make_bounds(graph *map, bt_random *random)
{
    int slack = 1 + bt_random_below(random, 6);
    for (int at = 0; at < map->size; at++) {
        path_list paths = all_paths(map, at, 0);
        double least = one_in(random, 2) ? INFINITY : 1000;
        for (size_t i = 0; i < paths.count; i++)
            least = bt_cost_min(least, paths.items[i].cost);
        map->further[at] = least - bt_random_below(random, slack) / 2.0;
        free(paths.items);
    }
}

static int compare_paths(const void *a, const void *b)
{
    const path_record *x = a, *y = b;
    return x->cost != y->cost ? (x->cost > y->cost) - (x->cost < y->cost)
                              : (x->hash > y->hash) - (x->hash < y->hash);
}

static void sort_paths(path_list *paths)
{
    if (paths->count)
        qsort(paths->items, paths->count, sizeof *paths->items, compare_paths);
}

static void select_paths(trial *self, bt_random *random, bool limits)
{
    path_list *paths = &self->wanted;
    *paths = all_paths(&self->map, 0, self->map.first_cost);
    sort_paths(paths);
    double some[2] = {0, 3};
    for (int i = 0; i < 2 && paths->count; i++)
        some[i] = paths->items[bt_random_below(random, (int)paths->count)].cost +
                  one_in(random, 4) - one_in(random, 4);
    self->window = (bt_cost_window){
        .floor = limits && one_in(random, 4) ? bt_cost_min(some[0], some[1]) : -INFINITY,
        .ceiling = limits && one_in(random, 3) ? bt_cost_max(some[0], some[1]) : INFINITY};
    size_t kept = 0;
    for (size_t i = 0; i < paths->count; i++)
        if (bt_cost_window_has(self->window, paths->items[i].cost) &&
            !(self->optimal && kept && paths->items[i].cost > paths->items[0].cost))
            paths->items[kept++] = paths->items[i];
    paths->count = kept;
}

static trial *make_trial(uint64_t seed, bool fractional, bool optimal)
{
    bt_random random = {seed};
    trial *self = calloc(1, sizeof *self);
    graph *map = &self->map;
    bool cycles = one_in(&random, 2), named = cycles || !one_in(&random, 3);
    self->seed = seed;
    map->size = 1 + bt_random_below(&random, SMALL);
    map->sign = one_in(&random, 3) ? -1 : 1;
    map->first_cost = one_in(&random, 9) ? 0x1p52 * !fractional : bt_random_below(&random, 9) - 4;
    map->avoids_repeats = cycles && one_in(&random, 8);
    map->yields = one_in(&random, 6);
    make_arcs(map, &random, cycles, fractional ? 0.1 : 1);
    make_bounds(map, &random);
    self->problem = problem_of(map);
    self->problem.bound = one_in(&random, 2) && map->first_cost < 100 ? bound : NULL;
    self->problem.subproblem = named ? node_key : NULL;
    self->problem.key = !named && one_in(&random, 2) ? node_key : NULL;
    self->optimal = optimal && one_in(&random, 3);
    self->without_graph = one_in(&random, 3);
    self->improving_cycle = has_improving_cycle(map);
    select_paths(self, &random, !fractional);
    self->run = run_on(1 + (unsigned)bt_random_below(&random, 3));
    bt_run_set_optimal(self->run, self->optimal);
    bt_run_set_cost_limits(self->run, map->sign > 0 ? self->window.floor : -self->window.ceiling,
                           map->sign > 0 ? self->window.ceiling : -self->window.floor);
    return self;
}

static void free_trial(trial *self)
{
    free(self->wanted.items);
    bt_run_free(self->run);
    free(self);
}

#define CHECK(self, claim)                                                                         \
    do {                                                                                           \
        if (!(claim))                                                                              \
            fail_msg("seed %llu: %s; %s", (unsigned long long)(self)->seed, #claim,                \
                     (self)->error.message);                                                       \
    } while (0)

/* Says whether there is an answer to check. A bound, a floor that is reached, or rules that hide
 * their cycles may keep the search from an improving one, and it must then be right without it. */
static bool is_answered(trial *self, bt_status status, bool seeks_best)
{
    bool expected = seeks_best && self->improving_cycle;
    if (status == BT_BAD_INPUT) {
        CHECK(self, expected && strstr(self->error.message, "the cycle '"));
        return false;
    }
    CHECK(self, !expected || self->problem.bound || self->map.avoids_repeats ||
                    self->window.floor > -INFINITY);
    return true;
}

/* As where the graph does not fit in memory. */
static bt_status ask_without_graph(trial *self, bt_verb verb, bt_query *query, bt_count *total,
                                   bt_solution_visit *visit, void *context)
{
    bt_settings settings = bt_run_settings(self->run);
    OK(bt_query_open(query, &self->problem, verb, &settings, &self->error));
    query->total = total;
    query->sink.visit = visit;
    query->sink.context = context;
    return bt_query_search_depth_first(query, NULL, &self->error);
}

TEST(counts_equal_the_brute_force)
{
    bt_count *total = bt_count_new();
    for (uint64_t seed = 0; seed < TRIALS; seed += TRIAL_STEP) {
        trial *self = make_trial(seed, false, true);
        bt_query query = {0};
        size_t limit = seed % 5 || !self->wanted.count ? 0 : self->wanted.count + seed % 2;
        bt_run_set_limit(self->run, limit);
        bt_count_set(total, 0);
        bt_status status = self->without_graph
                               ? ask_without_graph(self, BT_COUNT, &query, total, NULL, NULL)
                               : bt_problem_count(&self->problem, self->run, total, &self->error);
        if (is_answered(self, status, self->optimal)) {
            CHECK(self,
                  status == (limit && limit == self->wanted.count ? BT_LIMIT_REACHED : BT_OK));
            CHECK(self, value_of(total) == self->wanted.count);
        }
        bt_query_close(&query);
        free_trial(self);
    }
    bt_count_free(total);
}

typedef struct listing {
    trial *asked;
    path_list paths;
    double last_cost;
} listing;

static bool note_costed(void *context, const bt_choice *arcs, size_t length, double cost)
{
    listing *self = context;
    add_path(&self->paths, self->asked->map.sign * cost, arcs, length);
    return true;
}

static double cost_of(const graph *map, const bt_choice *arcs, size_t length)
{
    double paid = map->first_cost;
    for (int at = 0; length--; at = map->next[at][*arcs++])
        paid += map->weight[at][*arcs];
    return map->sign * paid;
}

static bool note_path(void *context, const bt_choice *arcs, size_t length)
{
    return note_costed(context, arcs, length,
                       cost_of(&((listing *)context)->asked->map, arcs, length));
}

TEST(lists_equal_the_brute_force)
{
    for (uint64_t seed = TRIALS; seed < 2 * TRIALS; seed += TRIAL_STEP) {
        trial *self = make_trial(seed, false, true);
        bt_query query = {0};
        listing found = {.asked = self};
        bt_status status =
            self->without_graph ? ask_without_graph(self, BT_LIST, &query, NULL, note_path, &found)
            : seed % 2 ? bt_problem_list(&self->problem, self->run, note_path, &found, &self->error)
                       : bt_problem_list_with_costs(&self->problem, self->run, note_costed, &found,
                                                    &self->error);
        sort_paths(&found.paths);
        if (is_answered(self, status, self->optimal)) {
            CHECK(self, status == BT_OK && found.paths.count == self->wanted.count);
            for (size_t i = 0; i < found.paths.count; i++)
                CHECK(self, compare_paths(&found.paths.items[i], &self->wanted.items[i]) == 0);
        }
        free(found.paths.items);
        bt_query_close(&query);
        free_trial(self);
    }
}

static bool note_cost(void *context, double cost, const bt_count *solutions)
{
    listing *self = context;
    assert_true(cost > self->last_cost && value_of(solutions) > 0);
    self->last_cost = cost;
    for (uint64_t i = value_of(solutions); i--;)
        note_costed(self, (bt_choice[]){0}, 0, cost);
    return true;
}

TEST(counts_by_cost_equal_the_brute_force)
{
    for (uint64_t seed = 2 * TRIALS; seed < 3 * TRIALS; seed += TRIAL_STEP) {
        trial *self = make_trial(seed, false, true);
        bt_query query = {0};
        listing found = {.asked = self, .last_cost = -INFINITY};
        bt_status status = self->without_graph
                               ? ask_without_graph(self, BT_COUNT_BY_COST, &query, NULL, NULL, NULL)
                               : bt_problem_count_by_cost(&self->problem, self->run, note_cost,
                                                          &found, &self->error);
        for (size_t row = 0; status == BT_OK && row < query.by_cost.rows; row++) {
            bt_count solutions = bt_histogram_count(&query.by_cost, row);
            found.last_cost = -INFINITY;
            note_cost(&found, self->map.sign * bt_histogram_cost(&query.by_cost, row), &solutions);
        }
        sort_paths(&found.paths);
        if (is_answered(self, status, self->optimal)) {
            CHECK(self, status == BT_OK && found.paths.count == self->wanted.count);
            for (size_t i = 0; i < found.paths.count; i++)
                CHECK(self, found.paths.items[i].cost == self->wanted.items[i].cost);
        }
        free(found.paths.items);
        bt_query_close(&query);
        free_trial(self);
    }
}

static bt_status solve(trial *self, bt_solution *best)
{
    if (!self->without_graph)
        return bt_problem_solve(&self->problem, self->run, best, &self->error);
    bt_query query;
    bt_status status = ask_without_graph(self, BT_SOLVE, &query, NULL, NULL, NULL);
    bt_incumbent_path *found = &query.incumbent.solution;
    *best = (bt_solution){.found = found->found,
                          .choices = found->choices.items,
                          .length = found->choices.length,
                          .cost = self->map.sign * found->cost};
    found->choices.items = NULL;
    bt_query_close(&query);
    return status == BT_OK && !best->found ? BT_END : status;
}

static bool is_wanted(const trial *self, const bt_solution *best)
{
    uint64_t hash = bt_hash_bytes(best->choices, best->length * sizeof(bt_choice));
    for (size_t i = 0; i < self->wanted.count; i++)
        if (self->wanted.items[i].hash == hash)
            return true;
    return false;
}

TEST(the_best_solution_equals_the_brute_force)
{
    for (uint64_t seed = 3 * TRIALS; seed < 5 * TRIALS; seed += TRIAL_STEP) {
        trial *self = make_trial(seed, seed % 3 == 0, false);
        bool costed = seed % 10 || !bt_cost_window_is_open(self->window);
        bt_solution best;
        self->problem.cost = costed ? cost : NULL;
        self->problem.bound = costed ? self->problem.bound : NULL;
        bt_run_set_seed(self->run, seed % 4 ? NULL : &seed);
        bt_status status = solve(self, &best);
        if (is_answered(self, status, costed))
            CHECK(self, status == (self->wanted.count ? BT_OK : BT_END));
        if (status == BT_OK) {
            CHECK(self, is_wanted(self, &best));
            CHECK(self, !costed || best.cost == cost_of(&self->map, best.choices, best.length));
            CHECK(self,
                  !costed || fabs(self->map.sign * best.cost - self->wanted.items[0].cost) < 1e-9);
        }
        free(best.choices);
        free_trial(self);
    }
}

TEST(units_and_the_stepped_search_keep_to_simple_paths)
{
    for (uint64_t seed = 5 * TRIALS; seed < 5 * TRIALS + TRIALS / 10; seed += TRIAL_STEP) {
        trial *self = make_trial(seed, false, false);
        bt_units *cuts[2];
        for (int i = 0; i < 2; i++)
            OK(bt_problem_units(&self->problem, 1 + seed % 23, self->run, &cuts[i], NULL));
        check_units(cuts[0], cuts[1], (unsigned)seed, self->wanted.count);
        bt_search *search;
        path_list all = all_paths(&self->map, 0, 0);
        OK(bt_search_new(&self->problem, &search, NULL));
        while (bt_search_next(search, NULL) == BT_OK)
            all.count--;
        CHECK(self, all.count == 0);
        bt_search_free(search);
        free(all.items);
        free_trial(self);
    }
}

/* --- Graphs too large for the brute force --- */

/* A grid whose arcs go right and down, and perhaps back too. Returns the least cost to its far
 * corner, by Bellman and Ford's algorithm, and the number of paths that have it, modulo 2^64. */
static double make_grid(graph *map, int side, uint64_t seed, bool cycles, uint64_t *ways)
{
    static double least[MOST_NODES];
    static uint64_t paths[MOST_NODES];
    bt_random random = {seed};
    *map = (graph){.size = side * side, .sign = 1};
    map->goal[map->size - 1] = true;
    for (int at = 0; at < map->size; at++) {
        int ends[] = {at % side + 1 < side ? at + 1 : -1, at + side < map->size ? at + side : -1,
                      at % side ? at - 1 : -1, at - side};
        least[at] = at ? INFINITY : 0;
        for (int i = 0; i < (cycles ? 4 : 2); i++)
            if (ends[i] >= 0) {
                map->weight[at][map->width[at]] = 1 + bt_random_below(&random, 1 + (int)(seed % 4));
                map->next[at][map->width[at]++] = ends[i];
            }
    }
    for (int round = 0; round < 8 * side; round++) {
        static uint64_t earlier[MOST_NODES];
        memcpy(earlier, paths, sizeof paths);
        memset(paths, 0, sizeof paths);
        paths[0] = 1;
        for (int at = 0; at < map->size; at++)
            for (int i = 0; i < map->width[at]; i++) {
                double *next = &least[map->next[at][i]];
                *next = bt_cost_min(*next, least[at] + map->weight[at][i]);
                paths[map->next[at][i]] +=
                    *next == least[at] + map->weight[at][i] ? earlier[at] : 0;
            }
    }
    *ways = paths[map->size - 1];
    return least[map->size - 1];
}

static void check_grid(const bt_problem *problem, bt_run *run, double least, uint64_t ways)
{
    bt_solution best;
    bt_count *total = bt_count_new();
    bt_error error;
    if (bt_problem_solve(problem, run, &best, &error) != BT_OK)
        fail_msg("%s", error.message);
    assert_true(best.cost == least && cost_of(problem->rules, best.choices, best.length) == least);
    bt_run_set_optimal(run, true);
    OK(bt_problem_count(problem, run, total, NULL));
    assert_int_equal(total->limbs[0], ways);
    free(best.choices);
    bt_count_free(total);
}

TEST(the_cheapest_ways_through_a_grid_take_a_few_nodes_for_each_arc)
{
    static graph map;
    for (uint64_t seed = 0; seed < 16; seed += TRIAL_STEP) {
        uint64_t ways;
        double least = make_grid(&map, 50, seed, seed & 4, &ways);
        bt_problem problem = problem_of(&map);
        bt_run *run = run_on(1 + (unsigned)seed % 3);
        problem.subproblem = node_key;
        problem.bound = seed & 8 ? bound : NULL;
        check_grid(&problem, run, least, ways);
        assert_in_range(bt_run_nodes(run), 1, 40 * map.size);
        bt_run_free(run);
    }
}

TEST(a_memory_that_holds_few_of_the_subproblems_changes_no_answer)
{
    static graph map;
    for (uint64_t seed = 0; seed < 16; seed += TRIAL_STEP) {
        uint64_t ways;
        int side = seed & 4 ? 12 : 30;
        double least = make_grid(&map, side, seed, seed & 4, &ways);
        bt_problem problem = problem_of(&map);
        bt_run *run = run_on(1 + (unsigned)seed % 2);
        problem.subproblem = node_key;
        problem.bound = seed & 12 ? bound : NULL;
        for (int at = 0; at < map.size; at++) {
            int steps = 2 * side - 2 - at % side - at / side;
            map.further[at] = steps;
        }
        bt_run_set_memory(run, 64 << 10);
        check_grid(&problem, run, least, ways);
        bt_run_free(run);
    }
}

/* Two nodes that lead to each other, and both to the next two. */
TEST(paths_through_a_chain_of_cycles_are_not_counted_one_by_one)
{
    static graph map = {.size = 2 * 31 + 1, .sign = 1};
    for (int at = 0; at + 1 < map.size; at++) {
        int *next = map.next[at];
        next[map.width[at]++] = at ^ 1;
        next[map.width[at]++] = (at | 1) + 1;
        if ((at | 1) + 2 < map.size)
            next[map.width[at]++] = (at | 1) + 2;
    }
    map.goal[map.size - 1] = true;
    bt_problem problem = problem_of(&map);
    problem.subproblem = node_key;
    bt_count *total = bt_count_new();
    OK(bt_problem_count(&problem, NULL, total, NULL));
    assert_int_equal(value_of(total), UINT64_C(1) << 61);
    bt_count_free(total);
}

TEST(a_grid_without_a_goal_is_refuted_in_one_visit_of_each_node)
{
    static graph map;
    uint64_t ways;
    make_grid(&map, 50, 0, true, &ways);
    map.goal[map.size - 1] = false;
    bt_problem problem = problem_of(&map);
    problem.subproblem = node_key;
    problem.cost = NULL;
    bt_run *run = run_on(3);
    bt_solution none;
    digest listed = {0};
    assert_int_equal(bt_problem_solve(&problem, run, &none, NULL), BT_END);
    OK(bt_problem_list(&problem, run, add_to_digest, &listed, NULL));
    assert_int_equal(listed.count, 0);
    assert_int_equal(bt_run_nodes(run), 2 * map.size);
    bt_run_free(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_equal_the_brute_force),
        cmocka_unit_test(lists_equal_the_brute_force),
        cmocka_unit_test(counts_by_cost_equal_the_brute_force),
        cmocka_unit_test(the_best_solution_equals_the_brute_force),
        cmocka_unit_test(units_and_the_stepped_search_keep_to_simple_paths),
        cmocka_unit_test(the_cheapest_ways_through_a_grid_take_a_few_nodes_for_each_arc),
        cmocka_unit_test(a_memory_that_holds_few_of_the_subproblems_changes_no_answer),
        cmocka_unit_test(paths_through_a_chain_of_cycles_are_not_counted_one_by_one),
        cmocka_unit_test(a_grid_without_a_goal_is_refuted_in_one_visit_of_each_node),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
