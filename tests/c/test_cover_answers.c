/* Costs, counts by option, samples and restrictions of an exact cover, by every method, against the
 * solutions that a brute force has listed. */
#include "cover_instances.h"
#include "units.h"

#include <math.h>

#ifndef TRIALS
#define TRIALS 12
#endif

enum { DEAREST = 20, COST_RANGE = 2 * DEAREST * 200 + 1, SAMPLES = 40 };

typedef struct known_solution {
    bt_choice *options;
    size_t length;
    uint64_t hash;
    double cost;
    bool wanted;
} known_solution;

typedef struct trial {
    instance made;
    double costs[MOST_OPTIONS];
    known_solution all[MOST_SOLUTIONS];
    size_t count;
    bt_random random;

    /* The question, and its answer. */
    double floor, ceiling;
    bool optimal;
    tally wanted;
    double least;
} trial;

static const bt_cover_method METHODS[] = {
    {0},
    {.rival = BT_COVER_SEARCH_ALONE},
    {.rival = BT_COVER_SWEEP_FIRST},
    {.memo = BT_COVER_NO_MEMO, .rival = BT_COVER_SWEEP_FIRST},
    {.rival = BT_COVER_RESTARTS_FIRST},
    {.engine = BT_COVER_LISTS, .rival = BT_COVER_SEARCH_ALONE},
    {.engine = BT_COVER_STRESS_TEST, .rival = BT_COVER_SWEEP_FIRST},
    {BT_COVER_STRESS_TEST, BT_COVER_FULL_MEMO, BT_COVER_SEARCH_ALONE},
};
enum { METHOD_COUNT = sizeof METHODS / sizeof *METHODS };

static bool remember(void *context, const bt_choice *options, size_t length)
{
    trial *self = context;
    known_solution *made = &self->all[self->count++];
    *made = (known_solution){calloc(length + 1, sizeof *options), length,
                             .hash = bt_hash_bytes(options, length * sizeof *options)};
    for (size_t i = 0; i < length; i++)
        made->cost += self->costs[(made->options[i] = options[i]) - 1];
    return true;
}

static void forget(trial *self)
{
    while (self->count)
        free(self->all[--self->count].options);
}

static bool has_option(const known_solution *solution, bt_choice option)
{
    for (size_t i = 0; i < solution->length; i++)
        if (solution->options[i] == option)
            return true;
    return false;
}

/* `with` and `without` may be 0. */
static void select_wanted(trial *self, bt_choice with, bt_choice without)
{
    self->least = INFINITY;
    self->wanted = (tally){0};
    for (known_solution *at = self->all; at < self->all + self->count; at++) {
        at->wanted = at->cost >= self->floor && at->cost <= self->ceiling &&
                     (!with || has_option(at, with)) && !has_option(at, without);
        self->least = at->wanted && at->cost < self->least ? at->cost : self->least;
    }
    for (known_solution *at = self->all; at < self->all + self->count; at++)
        if ((at->wanted &= !self->optimal || at->cost == self->least))
            add_solution(&self->wanted, at->options, at->length);
}

/* The number of a solution that is wanted, or SIZE_MAX. */
static size_t find_wanted(const trial *self, const bt_choice *options, size_t length)
{
    uint64_t hash = bt_hash_bytes(options, length * sizeof *options);
    for (size_t i = 0; i < self->count; i++)
        if (self->all[i].hash == hash && self->all[i].wanted)
            return i;
    return SIZE_MAX;
}

/* --- One question --- */

typedef struct table {
    uint64_t counts[COST_RANGE];
    size_t rows;
    double last;
} table;

static bool note_cost(void *context, double cost, const bt_count *solutions)
{
    table *self = context;
    assert_true(value_of(solutions) && (!self->rows++ || cost > self->last));
    self->counts[(int)(self->last = cost) + COST_RANGE / 2] = value_of(solutions);
    return true;
}

static bool note_option(void *context, size_t option, const bt_count *solutions)
{
    table *self = context;
    assert_int_equal(option, ++self->rows);
    self->counts[option] = value_of(solutions);
    return true;
}

static void check_tables(const trial *self, const bt_cover *cover, bt_run *run)
{
    static table by_cost, by_option;
    static const uint64_t ZEROS[COST_RANGE];
    by_cost = by_option = (table){0};
    OK(bt_cover_count_by_cost(cover, run, note_cost, &by_cost, NULL));
    OK(bt_cover_count_each_option(cover, run, note_option, &by_option, NULL));
    assert_int_equal(by_option.rows, self->made.options);
    for (const known_solution *at = self->all; at < self->all + self->count; at++) {
        by_cost.counts[(int)at->cost + COST_RANGE / 2] -= at->wanted;
        for (size_t i = 0; i < at->length; i++)
            by_option.counts[at->options[i]] -= at->wanted;
    }
    assert_memory_equal(by_cost.counts, ZEROS, sizeof ZEROS);
    assert_memory_equal(by_option.counts, ZEROS, sizeof ZEROS);
}

static void check_solve(const trial *self, const bt_cover *cover, bt_run *run)
{
    bt_solution found;
    assert_int_equal(bt_cover_solve(cover, run, &found, NULL), self->wanted.count ? BT_OK : BT_END);
    if (self->wanted.count) {
        size_t number = find_wanted(self, found.choices, found.length);
        assert_true(number != SIZE_MAX && found.cost == self->all[number].cost);
        assert_true(fabs(found.cost - self->least) < 1e-9);
    }
    free(found.choices);
}

typedef struct drawn {
    const trial *of;
    digest order;
    uint32_t times[MOST_SOLUTIONS];
} drawn;

static bool note_sample(void *context, const bt_choice *options, size_t length, double cost)
{
    drawn *self = context;
    size_t number = find_wanted(self->of, options, length);
    assert_true(number != SIZE_MAX && cost == self->of->all[number].cost);
    self->times[number]++;
    return add_to_digest(&self->order, options, length);
}

static digest check_samples(const trial *self, const bt_cover *cover, bt_run *run)
{
    drawn samples = {.of = self};
    assert_int_equal(bt_cover_sample(cover, SAMPLES, 7, run, note_sample, &samples, NULL),
                     self->wanted.count ? BT_OK : BT_END);
    assert_int_equal(samples.order.count, self->wanted.count ? SAMPLES : 0);
    return samples.order;
}

static void check_count_and_list(const trial *self, const bt_cover *cover, bt_run *run)
{
    bt_count *total = bt_count_new();
    tally listed = {0};
    OK(bt_cover_count(cover, run, total, NULL));
    assert_int_equal(value_of(total), self->wanted.count);
    OK(bt_cover_list(cover, run, add_solution, &listed, NULL));
    assert_memory_equal(&listed, &self->wanted, sizeof listed);
    bt_run_set_limit(run, 2);
    assert_int_equal(bt_cover_count(cover, run, total, NULL),
                     listed.count < 2 ? BT_OK : BT_LIMIT_REACHED);
    assert_int_equal(value_of(total), listed.count < 2 ? listed.count : 2);
    bt_run_set_limit(run, 0);
    bt_count_free(total);
}

static void check_question(trial *self, bt_cover *cover, unsigned turn)
{
    digest first = {0};
    for (unsigned i = 0; i < METHOD_COUNT; i++) {
        bt_run *run = run_on(1 + (turn + i) % 3);
        bt_run_set_cost_limits(run, self->floor, self->ceiling);
        bt_run_set_optimal(run, self->optimal);
        bt_run_set_seed(run, (turn + i) % 4 ? NULL : &(uint64_t){turn});
        cover->method = METHODS[i];
        check_count_and_list(self, cover, run);
        check_tables(self, cover, run);
        check_solve(self, cover, run);
        digest samples = check_samples(self, cover, run);
        first = i ? first : samples;
        assert_memory_equal(&samples, &first, sizeof first);
        if (!i && !self->optimal) {
            bt_units *cuts[2];
            for (int cut = 0; cut < 2; cut++)
                OK(bt_cover_units(cover, 1 + 7 * turn % 30, run, &cuts[cut], NULL));
            check_units(cuts[0], cuts[1], turn, self->wanted.count);
        }
        bt_run_free(run);
    }
}

/* --- Random trials --- */

static double some_cost(trial *self)
{
    return self->count ? self->all[bt_random_below(&self->random, (int)self->count)].cost : 0;
}

static bt_choice some_option(trial *self)
{
    return bt_random_below(&self->random, 4)
               ? 0
               : 1 + bt_random_below(&self->random, self->made.options);
}

static void ask_at_random(trial *self, const bt_cover *cover, unsigned turn)
{
    bt_choice with = some_option(self), without = some_option(self);
    bt_cover *restricted;
    char reason[BT_TEXT_SIZE];
    self->floor = bt_random_below(&self->random, 3) ? -INFINITY : some_cost(self) - 2.5;
    self->ceiling = bt_random_below(&self->random, 2) ? INFINITY : some_cost(self);
    self->optimal = !bt_random_below(&self->random, 3);
    select_wanted(self, with, without);
    OK(bt_cover_restrict(cover, &with, with > 0, &without, without > 0, &restricted, NULL));
    assert_false(bt_cover_explain(restricted, reason, sizeof reason) && self->wanted.count);
    check_question(self, restricted, turn);
    bt_cover_free(restricted);
}

/* The two share no item, so they are independent parts. */
static void append_instance(instance *first, const instance *second)
{
    int primaries = first->primaries + second->primaries;
    for (struct option *option = first->all; option < first->all + first->options; option++)
        for (int i = 0; i < option->length; i++)
            option->items[i] += option->items[i] < first->primaries ? 0 : second->primaries;
    for (int number = 0; number < second->options; number++) {
        struct option *option = &first->all[first->options++];
        *option = second->all[number];
        for (int i = 0; i < option->length; i++)
            option->items[i] +=
                option->items[i] < second->primaries ? first->primaries : first->items;
    }
    first->items += second->items;
    for (int item = first->primaries; item < first->items; item++) {
        first->least[item] = item < primaries ? second->least[item - first->primaries] : 0;
        first->most[item] = item < primaries ? second->most[item - first->primaries] : 1;
    }
    first->primaries = primaries;
}

/* Some items have no most. The costs are of one sign or both, and may have few values. */
static bool make_trial(trial *self, recipe how, int parts, double scale)
{
    static instance other;
    tally all;
    make_instance(&self->made, how, &self->random);
    for (int part = 1; part < parts; part++) {
        make_instance(&other, how, &self->random);
        append_instance(&self->made, &other);
    }
    for (int item = 0; item < self->made.primaries; item++)
        if (bt_random_below(&self->random, 400) < how.ranged)
            self->made.most[item] = MOST_OPTIONS;
    int values = bt_random_below(&self->random, 3) ? DEAREST : 2,
        shift = bt_random_below(&self->random, 3) * values / 2;
    for (int option = 0; option < self->made.options; option++)
        self->costs[option] = scale * (bt_random_below(&self->random, values) - shift);
    forget(self);
    return solve_plainly(&self->made, &all, remember, self);
}

static bt_cover *build_with_costs(const trial *self)
{
    bt_cover *cover = build(&self->made);
    for (int option = 0; option < self->made.options; option++)
        OK(bt_cover_set_cost(cover, (size_t)option + 1, self->costs[option], NULL));
    return cover;
}

/* Goes on until that many instances have had a few solutions. The density steers between too many
 * and none. */
static void run_trials(recipe how, int parts, double scale, int wanted,
                       void (*check)(trial *, bt_cover *, unsigned))
{
    static trial self;
    self.random.state = (uint64_t)how.options;
    for (unsigned turn = 0, barren = 0; wanted > 0; turn++) {
        assert_true(turn < 3000);
        bool solved = make_trial(&self, how, parts, scale);
        how.density += !solved ? 3 : !self.count && how.density > 10 ? -2 : 0;
        if (!solved || (self.count < 2 && barren++ > 3))
            continue;
        bt_cover *cover = build_with_costs(&self);
        check(&self, cover, turn);
        bt_cover_free(cover);
        wanted -= self.count > 1 ? TRIAL_STEP : 0;
    }
    forget(&self);
}

static void ask_some(trial *self, bt_cover *cover, unsigned turn)
{
    for (unsigned i = 0; i < 2; i++)
        ask_at_random(self, cover, turn + i);
}

TEST(every_method_gives_the_brute_forces_answers)
{
    run_trials((recipe){2, 1, 5, 2, 80, 35}, 1, 1, TRIALS, ask_some);
    run_trials((recipe){4, 2, 14, 4, 60, 35}, 1, 1, TRIALS, ask_some);
    run_trials((recipe){7, 2, 30, 7, 50, 35}, 1, 1, TRIALS, ask_some);
    run_trials((recipe){14, 0, 60, 8, 0, 35}, 1, 1, TRIALS / 2, ask_some);
    run_trials((recipe){10, 3, 64, 6, 0, 35}, 1, 1, TRIALS / 2, ask_some);
    run_trials((recipe){9, 1, 40, 5, 20, 35}, 1, 3, TRIALS / 2, ask_some);
    run_trials((recipe){6, 2, 300, 6, 0, 60}, 1, 1, TRIALS / 4, ask_some);
}

TEST(independent_parts_multiply)
{
    run_trials((recipe){2, 1, 4, 2, 40, 35}, 4, 1, TRIALS / 2, ask_some);
    run_trials((recipe){7, 1, 30, 6, 10, 35}, 2, 1, TRIALS, ask_some);
}

static void solve_only(trial *self, bt_cover *cover, unsigned turn)
{
    bt_run *run = run_on(1 + turn % 3);
    bt_count *total = bt_count_new();
    self->floor = -INFINITY;
    self->ceiling = INFINITY;
    self->optimal = false;
    select_wanted(self, 0, 0);
    for (unsigned i = 0; i < METHOD_COUNT; i++) {
        cover->method = METHODS[i];
        check_solve(self, cover, run);
    }
    bt_run_set_optimal(run, true);
    assert_int_equal(bt_cover_count(cover, run, total, NULL), BT_BAD_INPUT);
    bt_count_free(total);
    bt_run_free(run);
}

TEST(only_solve_takes_costs_that_are_not_whole)
{
    run_trials((recipe){14, 2, 70, 8, 20, 35}, 1, 0.01, TRIALS, solve_only);
    run_trials((recipe){14, 2, 71, 8, 20, 35}, 1, 1 / 7.0, TRIALS, solve_only);
}

/* The statistic has a mean of `freedom`, and a variance of twice that. */
static void check_uniformity(trial *self, bt_cover *cover, unsigned turn)
{
    enum { EXPECTED = 20 };
    static drawn samples;
    double statistic = 0, freedom = (double)self->count - 1;
    self->floor = -INFINITY;
    self->ceiling = INFINITY;
    self->optimal = false;
    select_wanted(self, 0, 0);
    samples = (drawn){.of = self};
    cover->method = METHODS[1 + turn % 2];
    bt_cover_sample(cover, EXPECTED * self->count, turn, NULL, note_sample, &samples, NULL);
    for (size_t i = 0; i < self->count; i++)
        statistic += ((double)samples.times[i] - EXPECTED) * ((double)samples.times[i] - EXPECTED) /
                     EXPECTED;
    assert_int_equal(samples.order.count, EXPECTED * self->count);
    assert_true((statistic - freedom) * (statistic - freedom) < 25 * 2 * (freedom + 4));
}

TEST(samples_pass_the_chi_square_test)
{
    run_trials((recipe){7, 2, 30, 7, 50, 35}, 1, 1, TRIALS, check_uniformity);
    run_trials((recipe){7, 1, 30, 6, 10, 35}, 2, 1, TRIALS, check_uniformity);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_method_gives_the_brute_forces_answers),
        cmocka_unit_test(independent_parts_multiply),
        cmocka_unit_test(only_solve_takes_costs_that_are_not_whole),
        cmocka_unit_test(samples_pass_the_chi_square_test),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
