/* Samples are real solutions, uniform, independent, and repeated by their seed. */
#include "boards.h"
#include "weighted_graph.h"

#include "run/radix_select.h"

#include <stdatomic.h>

enum { DRAWS_PER_SOLUTION = 30, MOST_SOLUTIONS = 3000 };

/* --- Frequencies --- */

typedef struct tally {
    path_list expected; /* by hash */
    uint64_t *seen;
    digest order;
    size_t last, repeats;
} tally;

static int compare_paths(const void *first, const void *second)
{
    uint64_t one = ((const path_record *)first)->hash, other = ((const path_record *)second)->hash;
    return (one > other) - (one < other);
}

static bool note_sample(void *context, const bt_choice *path, size_t length, double paid)
{
    tally *self = context;
    path_record wanted = {.hash = bt_hash_bytes(path, length * sizeof *path)};
    assert_true(self->expected.count > 0);
    const path_record *found =
        bsearch(&wanted, self->expected.items, self->expected.count, sizeof wanted, compare_paths);
    assert_true(found && found->cost == paid);
    size_t place = (size_t)(found - self->expected.items);
    self->seen[place]++;
    self->repeats += self->order.count && place == self->last;
    self->last = place;
    return add_to_digest(&self->order, path, length);
}

static tally open_tally(path_list expected)
{
    if (expected.count)
        qsort(expected.items, expected.count, sizeof *expected.items, compare_paths);
    return (tally){.expected = expected, .seen = calloc(expected.count + 1, sizeof(uint64_t))};
}

/* Pearson's statistic must lie within six standard deviations of its mean, on either side. So must
 * the number of times that a sample equals the one before. */
static void assert_uniform(const tally *self)
{
    double statistic = 0, freedom = (double)self->expected.count - 1;
    assert_int_equal(self->order.count, DRAWS_PER_SOLUTION * self->expected.count);
    for (size_t i = 0; i < self->expected.count; i++) {
        double excess = (double)self->seen[i] - DRAWS_PER_SOLUTION;
        statistic += excess * excess / DRAWS_PER_SOLUTION;
    }
    assert_true((statistic - freedom) * (statistic - freedom) <= 36 * 2 * (freedom + 4));
    assert_true(!self->expected.count || self->repeats < 2 * DRAWS_PER_SOLUTION + 3);
}

static bool digest_sample(void *context, const bt_choice *path, size_t length, double paid)
{
    (void)paid;
    return add_to_digest(context, path, length);
}

/* --- Problems --- */

typedef enum memory_aid { NO_KEY, COUNT_AS_KEY, SUBPROBLEM, AIDS } memory_aid;
typedef enum question { ALL, OPTIMAL, CEILING, FLOOR, OPTIMAL_OVER_FLOOR, QUESTIONS } question;

static size_t solutions_from[MOST_NODES];

/* It joins states that have nothing in common but their counts. */
static bt_status count_as_key(void *state, bt_key *made, bt_error *error)
{
    (void)error;
    const walker *self = state;
    int node = self->path[self->depth];
    *made =
        (bt_key){.bytes = node % 5 == 3 ? NULL : &solutions_from[node], .length = sizeof(size_t)};
    return BT_OK;
}

static bt_status choices_in_any_order(void *state, bt_choices *list, bt_error *error)
{
    static atomic_uint calls;
    const walker *self = state;
    unsigned width = (unsigned)self->map->width[self->path[self->depth]], turn = calls++;
    if (self->map->yields)
        sched_yield();
    for (unsigned i = 0; i < width; i++)
        OK(bt_choices_add(list, (i + turn) % width, error));
    return BT_OK;
}

static void make_graph(graph *map, bt_random *random, bool cyclic)
{
    map->size = 2 + bt_random_below(random, cyclic ? 8 : 12);
    map->sign = bt_random_below(random, 2) ? 1 : -1;
    map->first_cost = bt_random_below(random, 3);
    for (int node = 0; node < map->size; node++) {
        int first = cyclic ? 0 : node + 1,
            span = cyclic || map->size - first < 4 ? map->size - first : 4;
        map->width[node] = span ? 1 + bt_random_below(random, WIDEST - 1) : 0;
        map->goal[node] = !bt_random_below(random, 3);
        map->further[node] = 0;
        for (int i = 0; i < map->width[node]; i++) {
            map->next[node][i] = first + bt_random_below(random, span);
            map->weight[node][i] = bt_random_below(random, 3);
        }
    }
    for (int node = 0; node < map->size; node++) {
        path_list below = all_paths(map, node, 0);
        solutions_from[node] = below.count;
        free(below.items);
    }
}

/* Sets up the run for the question, and gives the solutions that answer it. */
static path_list pose(const graph *map, question asked, bt_run *run)
{
    path_list all = all_paths(map, 0, map->first_cost), kept = {.items = all.items};
    double least = asked == FLOOR || asked == OPTIMAL_OVER_FLOOR ? 4 : -INFINITY;
    double most = asked == CEILING ? 5 : INFINITY;
    bool optimal = asked == OPTIMAL || asked == OPTIMAL_OVER_FLOOR;
    if (asked != ALL && asked != OPTIMAL)
        bt_run_set_cost_limits(run, map->sign > 0 ? least : -most, map->sign > 0 ? most : -least);
    bt_run_set_optimal(run, optimal);
    for (size_t i = 0; optimal && i < all.count; i++)
        if (all.items[i].cost >= least && all.items[i].cost < most)
            most = all.items[i].cost;
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].cost >= least && all.items[i].cost <= most)
            kept.items[kept.count++] =
                (path_record){.cost = map->sign * all.items[i].cost, .hash = all.items[i].hash};
    return kept;
}

static void check_problem(graph *map, const bt_problem *problem, question asked, uint64_t seed)
{
    bt_run *run = run_on(1);
    tally found = open_tally(pose(map, asked, run));
    uint64_t samples = DRAWS_PER_SOLUTION * found.expected.count;
    bt_status status = samples ? BT_OK : BT_END;
    bt_run_set_limit(run, 1);
    map->yields = false;
    assert_int_equal(
        bt_problem_sample(problem, samples + !samples, seed, run, note_sample, &found, NULL),
        status);
    assert_uniform(&found);
    for (unsigned threads = 2; threads <= 5; threads += 3) {
        digest again = {0};
        map->yields = threads == 2 && samples < 1000;
        bt_run_set_threads(run, threads);
        bt_run_set_memory(run, threads == 5 ? 128 << 10 : 0);
        assert_int_equal(
            bt_problem_sample(problem, samples + !samples, seed, run, digest_sample, &again, NULL),
            status);
        assert_int_equal(again.hash, found.order.hash);
    }
    free(found.seen);
    free(found.expected.items);
    bt_run_free(run);
}

TEST(samples_of_problems_are_uniform_and_the_same_with_any_threads_and_memory)
{
    static graph map;
    for (int trial = 0; trial < 600; trial += TRIAL_STEP) {
        bt_random random = {(uint64_t)trial};
        memory_aid aid = (memory_aid)(trial % AIDS);
        bool cyclic = aid != COUNT_AS_KEY && bt_random_below(&random, 2);
        make_graph(&map, &random, cyclic);
        map.avoids_repeats = cyclic && (aid == NO_KEY || !bt_random_below(&random, 4));
        bt_problem problem = problem_of(&map);
        problem.choices = choices_in_any_order;
        problem.bound = bt_random_below(&random, 2) ? bound : NULL;
        problem.key = aid == COUNT_AS_KEY ? count_as_key : NULL;
        problem.subproblem = aid == SUBPROBLEM ? node_key : NULL;
        check_problem(&map, &problem, (question)(trial / AIDS % QUESTIONS), (uint64_t)trial);
    }
}

/* Each node has one or two arcs to the next. */
static void make_ladder(graph *map, int size, int width)
{
    *map = (graph){.size = size, .sign = 1};
    for (int node = 0; node + 1 < size; node++) {
        map->width[node] = width;
        map->next[node][0] = map->next[node][1] = node + 1;
    }
    map->goal[size - 1] = true;
}

static bool add_choices(void *context, const bt_choice *path, size_t length, double paid)
{
    int *ones = context;
    assert_true(length == 700 && paid == 0);
    for (size_t i = 0; i < length; i++)
        ones[i] += (int)path[i];
    return true;
}

TEST(every_choice_of_a_huge_count_is_a_fair_coin)
{
    static graph map;
    make_ladder(&map, 701, 2);
    int ones[2][700] = {{0}};
    for (int i = 0; i < 2; i++) {
        bt_problem problem = problem_of(&map);
        problem.cost = NULL;
        *(i ? &problem.key : &problem.subproblem) = node_key;
        bt_run *run = run_on(i ? 3 : 1);
        bt_run_set_memory(run, i ? 1 << 20 : 0);
        OK(bt_problem_sample(&problem, 400, 7, run, add_choices, ones[i], NULL));
        bt_run_free(run);
    }
    assert_memory_equal(ones[0], ones[1], sizeof *ones);
    for (int depth = 0; depth < 700; depth++)
        assert_in_range(ones[0][depth], 150, 250);
}

TEST(many_samples_take_only_a_few_searches)
{
    static graph map;
    for (int chain = 0; chain < 2; chain++)
        for (int keyed = 0; keyed < 2; keyed++) {
            make_ladder(&map, chain ? 2000 : 16, chain ? 1 : 2);
            for (int node = 0; node < map.size; node++)
                map.goal[node] = true;
            bt_problem problem = problem_of(&map);
            problem.key = keyed ? node_key : NULL;
            bt_run *run = run_on(1);
            OK(bt_problem_sample(&problem, 1000, 1, run, digest_sample, &(digest){0}, NULL));
            assert_true(bt_run_nodes(run) <= (chain ? 2 * 2000 : 2 << 16));
            bt_run_free(run);
        }
}

/* No state has a key, since all lie on cycles. */
TEST(threads_do_not_each_search_the_paths_of_a_torus_again)
{
    static graph map = {.size = 20, .sign = 1, .goal[12] = true};
    for (int node = 0; node < map.size; node++) {
        int row = node / 5 * 5, next[] = {(node + 5) % 20, (node + 15) % 20, row + (node + 1) % 5,
                                          row + (node + 4) % 5};
        map.width[node] = WIDEST;
        memcpy(map.next[node], next, sizeof next);
    }
    bt_problem problem = problem_of(&map);
    problem.choices = choices_in_any_order;
    problem.subproblem = node_key;
    bt_run *runs[] = {run_on(1), run_on(8), run_on(1)};
    bt_count *total = bt_count_new();
    digest samples[2] = {{0}};
    OK(bt_problem_count(&problem, runs[2], total, NULL));
    bt_run_set_memory(runs[0], 64 << 10);
    for (int i = 0; i < 2; i++)
        OK(bt_problem_sample(&problem, 64, 1, runs[i], digest_sample, &samples[i], NULL));
    assert_int_equal(samples[0].hash, samples[1].hash);
    assert_true(bt_run_nodes(runs[1]) < 4 * bt_run_nodes(runs[2]));
    for (int i = 0; i < 3; i++)
        bt_run_free(runs[i]);
    bt_count_free(total);
}

static bool refuse(void *context, const bt_choice *path, size_t length, double paid)
{
    (void)path, (void)length, (void)paid;
    ++*(int *)context;
    return false;
}

TEST(a_visit_can_end_the_samples)
{
    static graph map;
    make_ladder(&map, 5, 2);
    bt_problem problem = problem_of(&map);
    bt_queens *board = empty_board(8);
    int visits = 0;
    assert_int_equal(bt_problem_sample(&problem, 9, 1, NULL, refuse, &visits, NULL), BT_CANCELLED);
    problem.subproblem = node_key;
    assert_int_equal(bt_problem_sample(&problem, 9, 1, NULL, refuse, &visits, NULL), BT_CANCELLED);
    assert_int_equal(bt_queens_sample(board, NULL, 9, 1, NULL, refuse, &visits, NULL),
                     BT_CANCELLED);
    OK(bt_problem_sample(&problem, 0, 1, NULL, refuse, &visits, NULL));
    OK(bt_queens_sample(board, NULL, 0, 1, NULL, refuse, &visits, NULL));
    assert_int_equal(visits, 3);
    bt_queens_free(board);
}

/* --- Radix selection --- */

typedef struct numbers {
    bt_choice count;
    uint64_t hash_mask;
    int passes;
    bool shrinks;
} numbers;

static bt_status search_numbers(void *context, bt_radix_pass *pass, bt_error *error)
{
    numbers *self = context;
    self->count -= self->shrinks && self->passes ? self->count / 2 : 0;
    self->passes++;
    for (bt_choice i = 0; i < self->count; i++) {
        bt_choice number = self->passes % 2 ? i : self->count - 1 - i;
        uint64_t hash = bt_hash_word((uint64_t)number) & self->hash_mask;
        bt_status status = bt_radix_pass_tally(pass, hash, 1)
                               ? bt_radix_pass_keep(pass, hash, &number, 1, 0, error)
                               : BT_OK;
        if (status != BT_OK)
            return status;
    }
    return BT_OK;
}

TEST(selection_is_uniform_whatever_the_hashes_and_the_memory)
{
    const uint64_t masks[] = {UINT64_MAX, 0, 7, UINT64_C(0xf000000f) << 32};
    for (size_t i = 0; i < sizeof masks / sizeof *masks; i++) {
        path_list all = {0};
        for (bt_choice number = 0; number < 300; number++)
            add_path(&all, 0, &number, 1);
        tally found = open_tally(all);
        digest again = {0};
        bt_radix_source source = {&(numbers){.count = 300, .hash_mask = masks[i]}, search_numbers,
                                  1 << 26};
        bt_sample_request request = {DRAWS_PER_SOLUTION * all.count, 5, note_sample, &found};
        OK(bt_radix_select_sample(&source, &request, &(bt_settings){0}, NULL));
        assert_uniform(&found);
        source.memory = 8 << 10;
        request.visit = digest_sample;
        request.context = &again;
        OK(bt_radix_select_sample(&source, &request, &(bt_settings){0}, NULL));
        assert_int_equal(again.hash, found.order.hash);
        free(found.seen);
        free(all.items);
    }
}

TEST(a_search_that_changes_between_passes_is_an_error)
{
    bt_radix_source source = {&(numbers){.count = 300, .hash_mask = UINT64_MAX, .shrinks = true},
                              search_numbers, 1 << 26};
    bt_sample_request request = {100, 5, digest_sample, &(digest){0}};
    assert_int_equal(bt_radix_select_sample(&source, &request, &(bt_settings){0}, NULL),
                     BT_BAD_INPUT);
}

/* --- Queens --- */

static bool note_solution(void *context, const bt_choice *columns, size_t size)
{
    add_path(context, 0, columns, size);
    return true;
}

static void check_board(const bt_queens *board, uint64_t seed)
{
    path_list all = {0};
    brute_force(board, note_solution, &all);
    tally found = open_tally(all);
    uint64_t samples = DRAWS_PER_SOLUTION * all.count;
    bt_status status = samples ? BT_OK : BT_END;
    bt_run *run = run_on(1);
    bt_run_set_limit(run, 1);
    assert_int_equal(
        bt_queens_sample(board, NULL, samples + !samples, seed, run, note_sample, &found, NULL),
        status);
    assert_uniform(&found);
    for (unsigned threads = 2; threads <= 5; threads += 3) {
        digest again = {0};
        bt_queens_options options = {.kernel = threads == 2 ? "portable" : NULL};
        bt_run_set_threads(run, threads);
        bt_run_set_memory(run, threads == 5 ? 4 << 20 : 0);
        assert_int_equal(bt_queens_sample(board, &options, samples + !samples, seed, run,
                                          digest_sample, &again, NULL),
                         status);
        assert_int_equal(again.hash, found.order.hash);
    }
    free(found.seen);
    free(all.items);
    bt_run_free(run);
}

TEST(samples_of_empty_boards_are_uniform)
{
    for (int size = 0; size <= (TRIAL_STEP > 1 ? 9 : 11); size++) {
        bt_queens *board = empty_board(size);
        check_board(board, (uint64_t)size);
        bt_queens_free(board);
    }
}

TEST(samples_of_constrained_boards_are_uniform)
{
    int solvable[2] = {0}, wide = 0; /* the first by whether they are joined */
    for (int trial = 0; trial < 200; trial += TRIAL_STEP) {
        bt_random random = {(uint64_t)trial};
        int size = trial % 2 ? 4 + bt_random_below(&random, 13) : 24 + bt_random_below(&random, 21);
        bt_queens *board = random_board(&random, size, trial % 2 ? 11 : 13);
        bool joined;
        uint64_t solutions = brute_force(board, NULL, NULL);
        OK(bt_queens_is_joined(board, NULL, NULL, &joined, NULL));
        if (solutions <= MOST_SOLUTIONS) {
            check_board(board, (uint64_t)trial);
            solvable[joined] += solutions > 1;
            wide += solutions > 1 && size > 32;
        }
        bt_queens_free(board);
    }
    assert_true(TRIAL_STEP > 1 || (solvable[false] >= 10 && solvable[true] >= 10 && wide >= 3));
}

TEST(what_cannot_be_counted_cannot_be_sampled)
{
    bt_queens *large = empty_board(BT_QUEENS_COUNT_MAX + 1), *small = empty_board(8);
    digest none = {0};
    assert_int_equal(bt_queens_sample(large, NULL, 1, 1, NULL, digest_sample, &none, NULL),
                     BT_BAD_INPUT);
    assert_int_equal(bt_queens_sample(small, &(bt_queens_options){.unique = true}, 1, 1, NULL,
                                      digest_sample, &none, NULL),
                     BT_BAD_INPUT);
    assert_int_equal(none.count, 0);
    bt_queens_free(large);
    bt_queens_free(small);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_of_problems_are_uniform_and_the_same_with_any_threads_and_memory),
        cmocka_unit_test(every_choice_of_a_huge_count_is_a_fair_coin),
        cmocka_unit_test(many_samples_take_only_a_few_searches),
        cmocka_unit_test(threads_do_not_each_search_the_paths_of_a_torus_again),
        cmocka_unit_test(a_visit_can_end_the_samples),
        cmocka_unit_test(selection_is_uniform_whatever_the_hashes_and_the_memory),
        cmocka_unit_test(a_search_that_changes_between_passes_is_an_error),
        cmocka_unit_test(samples_of_empty_boards_are_uniform),
        cmocka_unit_test(samples_of_constrained_boards_are_uniform),
        cmocka_unit_test(what_cannot_be_counted_cannot_be_sampled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
