/* Every engine for exact cover, against a brute force that takes or leaves each option in turn. */
#include "units.h"

#include "base/hash.h"
#include "cover/method.h"

enum { MOST_ITEMS = 160, MOST_OPTIONS = 1400, LONGEST = 40, PLAIN = 1 };

typedef struct instance {
    int items, primaries, options;
    int least[MOST_ITEMS], most[MOST_ITEMS];
    struct option {
        int length, items[LONGEST], colours[LONGEST]; /* PLAIN is no colour */
    } all[MOST_OPTIONS];
} instance;

typedef struct tally {
    uint64_t count, hashes;
} tally;

static bool add_solution(void *context, const bt_choice *options, size_t count)
{
    tally *self = context;
    self->count++;
    self->hashes += bt_hash_bytes(options, count * sizeof *options);
    return true;
}

/* --- The brute force --- */

typedef struct attempt {
    const instance *of;
    int used[MOST_ITEMS], colour[MOST_ITEMS], last[MOST_ITEMS];
    bt_choice chosen[MOST_OPTIONS];
    size_t count;
    long steps_left;
    tally found;
} attempt;

static bool fits(const attempt *self, const struct option *option)
{
    bool primary = false;
    for (int i = 0; i < option->length; i++) {
        int item = option->items[i], colour = option->colours[i];
        primary |= item < self->of->primaries;
        if (self->used[item] >= self->of->most[item] &&
            (colour == PLAIN || colour != self->colour[item]))
            return false;
    }
    return primary;
}

/* An item that no later option has must have enough by now. */
static bool is_hopeful(const attempt *self, int number)
{
    const struct option *option = &self->of->all[number];
    for (int i = 0; i < option->length; i++)
        if (self->last[option->items[i]] == number &&
            self->used[option->items[i]] < self->of->least[option->items[i]])
            return false;
    return true;
}

static void extend(attempt *self, int from)
{
    for (int number = from; number < self->of->options; number++) {
        const struct option *option = &self->of->all[number];
        if (--self->steps_left < 0)
            return;
        if (fits(self, option)) {
            for (int i = 0; i < option->length; i++) {
                self->used[option->items[i]]++;
                self->colour[option->items[i]] = option->colours[i];
            }
            self->chosen[self->count++] = number + 1;
            extend(self, number + 1);
            self->count--;
            for (int i = 0; i < option->length; i++)
                self->used[option->items[i]]--;
        }
        if (!is_hopeful(self, number))
            return;
    }
    for (int item = 0; item < self->of->primaries; item++)
        if (self->used[item] < self->of->least[item])
            return;
    add_solution(&self->found, self->chosen, self->count);
}

/* False if it would take too long. */
static bool solve_plainly(const instance *made, tally *found)
{
    attempt self = {made, .steps_left = 5000000};
    for (int number = 0; number < made->options; number++)
        for (int i = 0; i < made->all[number].length; i++)
            self.last[made->all[number].items[i]] = number;
    extend(&self, 0);
    *found = self.found;
    return self.steps_left >= 0 && found->count < 5000;
}

/* --- Random instances --- */

typedef struct recipe {
    int primaries, secondaries, options, window;
    int ranged, density; /* in hundredths: of the items, and of a window that an option takes */
} recipe;

static void add_use(struct option *option, int item, int colour)
{
    for (int i = 0; i < option->length; i++)
        if (option->items[i] == item)
            return;
    option->items[option->length] = item;
    option->colours[option->length++] = colour;
}

/* Options keep to a window that moves along the items, so the brute force can close them off. */
static void make_instance(instance *made, recipe how, bt_random *random)
{
    *made = (instance){how.primaries + how.secondaries, how.primaries, .options = how.options};
    for (int item = 0; item < made->items; item++) {
        bool ranged = item < how.primaries && bt_random_below(random, 100) < how.ranged;
        made->least[item] = ranged ? bt_random_below(random, 3) : item < how.primaries;
        made->most[item] = ranged ? made->least[item] + bt_random_below(random, 3) : 1;
    }
    for (int number = 0; number < how.options; number++) {
        struct option *option = &made->all[number];
        int first = number * how.primaries / how.options;
        if (bt_random_below(random, 40) || !how.secondaries)
            add_use(option, first, PLAIN);
        for (int item = first + 1; option->length && item < first + how.window; item++)
            if (bt_random_below(random, 100) < how.density)
                add_use(option, item % how.primaries, PLAIN);
        for (int i = how.secondaries ? bt_random_below(random, 3) : 0; i--;) {
            int colour = PLAIN + bt_random_below(random, 4);
            add_use(option, how.primaries + bt_random_below(random, how.secondaries), colour);
        }
    }
}

static bt_cover *build(const instance *made)
{
    static const char *const COLOURS[] = {NULL, NULL, "red", "green", "blue"};
    bt_cover *cover;
    OK(bt_cover_new(&cover, NULL));
    for (int item = 0; item < made->items; item++) {
        char name[16];
        snprintf(name, sizeof name, "i%d", item);
        OK(item < made->primaries ? bt_cover_add_primary(cover, name, (uint64_t)made->least[item],
                                                         (uint64_t)made->most[item], NULL, NULL)
                                  : bt_cover_add_secondary(cover, name, NULL, NULL));
    }
    for (const struct option *option = made->all; option < made->all + made->options; option++) {
        bt_cover_use uses[LONGEST];
        for (int i = 0; i < option->length; i++)
            uses[i] = (bt_cover_use){(size_t)option->items[i], COLOURS[option->colours[i]]};
        OK(bt_cover_add_option(cover, uses, (size_t)option->length, NULL));
    }
    return cover;
}

static void check_method(const bt_cover *cover, bt_cover_method method, unsigned threads,
                         tally expected)
{
    bt_run *run = run_on(threads);
    bt_count *total = bt_count_new();
    tally listed = {0};
    OK(bt_cover_count_by(cover, method, run, total, NULL));
    assert_int_equal(value_of(total), expected.count);
    OK(bt_cover_list_by(cover, method, run, add_solution, &listed, NULL));
    assert_memory_equal(&listed, &expected, sizeof listed);
    bt_run_set_limit(run, expected.count + threads % 2);
    assert_int_equal(bt_cover_count_by(cover, method, run, total, NULL),
                     threads % 2 || !expected.count ? BT_OK : BT_LIMIT_REACHED);
    assert_int_equal(value_of(total), expected.count);
    bt_count_free(total);
    bt_run_free(run);
}

static void check_all_methods(const bt_cover *cover, unsigned turn, tally expected)
{
    for (unsigned engine = 0; engine <= BT_COVER_STRESS_TEST; engine++)
        for (unsigned memo = 0; memo <= BT_COVER_FULL_MEMO; memo++)
            check_method(cover, (bt_cover_method){.engine = engine, .memo = memo}, 1 + turn++ % 5,
                         expected);
    bt_units *cuts[2];
    for (int i = 0; i < 2; i++)
        OK(bt_cover_units(cover, 1 + 7 * turn % 50, NULL, &cuts[i], NULL));
    check_units(cuts[0], cuts[1], turn, expected.count);
    bt_problem problem = bt_cover_problem(cover);
    bt_count *total = bt_count_new();
    OK(bt_problem_count(&problem, NULL, total, NULL));
    assert_int_equal(value_of(total), expected.count);
    bt_count_free(total);
}

/* Goes on until that many instances have had solutions. The density steers between too many and
 * none.
 */
static void check_recipe(int primaries, int secondaries, int options, int window, int ranged,
                         int wanted)
{
    static instance made;
    recipe how = {primaries, secondaries, options, window, ranged, 35};
    bt_random random = {(uint64_t)options};
    for (unsigned trial = 0, barren = 0; wanted > 0; trial++) {
        tally expected;
        assert_true(trial < 300);
        make_instance(&made, how, &random);
        bool solved = solve_plainly(&made, &expected);
        how.density += !solved ? 3 : !expected.count && how.density > 10 ? -2 : 0;
        if (!solved || (!expected.count && barren++ > 1))
            continue;
        bt_cover *cover = build(&made);
        check_all_methods(cover, trial, expected);
        bt_cover_free(cover);
        wanted -= expected.count > 0 ? TRIAL_STEP : 0;
    }
}

TEST(tiny_instances)
{
    check_recipe(1, 0, 0, 1, 100, 2);
    check_recipe(2, 1, 5, 2, 80, 15);
    check_recipe(4, 2, 14, 4, 60, 25);
}

TEST(plain_instances_of_every_width)
{
    check_recipe(14, 0, 60, 8, 0, 5);
    check_recipe(24, 0, 125, 10, 0, 5);
    check_recipe(70, 0, 250, 6, 0, 2);
    check_recipe(28, 0, 450, 16, 0, 2);
}

TEST(instances_with_colours)
{
    check_recipe(10, 3, 64, 6, 0, 8);
    check_recipe(20, 6, 190, 12, 0, 4);
    check_recipe(20, 4, 700, 16, 0, 2);
}

TEST(instances_with_ranges_and_colours)
{
    check_recipe(7, 2, 30, 7, 50, 15);
    check_recipe(14, 4, 100, 8, 25, 6);
    check_recipe(16, 3, 280, 14, 12, 3);
}

/* A change to the branching, the memo's policy or the choice of engine shows here. */
TEST(one_thread_tries_a_known_number_of_options)
{
    static instance made;
    static const struct {
        recipe how;
        uint64_t tries;
    } PINNED[] = {{{40, 0, 200, 8, 0, 30}, 65953},
                  {{20, 6, 190, 12, 0, 25}, 10247},
                  {{14, 4, 100, 8, 25, 30}, 1065}};
    bt_run *run = run_on(1);
    bt_count *total = bt_count_new();
    bt_run_set_memory(run, 64 << 20);
    for (size_t i = 0; i < sizeof PINNED / sizeof *PINNED; i++) {
        make_instance(&made, PINNED[i].how, &(bt_random){i});
        bt_cover *cover = build(&made);
        for (bt_cover_engine engine = BT_COVER_ANY_ENGINE; engine <= BT_COVER_LISTS; engine++) {
            uint64_t tries;
            OK(bt_cover_count_by(cover, (bt_cover_method){.engine = engine, .tries = &tries}, run,
                                 total, NULL));
            assert_int_equal(tries, PINNED[i].tries);
        }
        bt_cover_free(cover);
    }
    bt_count_free(total);
    bt_run_free(run);
}

TEST(a_failed_call_changes_nothing)
{
    bt_cover *cover;
    bt_count *total = bt_count_new();
    OK(bt_cover_new(&cover, NULL));
    OK(bt_cover_count(cover, NULL, total, NULL));
    assert_int_equal(value_of(total), 1);
    OK(bt_cover_add_secondary(cover, "s", NULL, NULL));
    OK(bt_cover_add_primary(cover, "p", 0, UINT64_MAX, NULL, NULL));
    assert_int_equal(bt_cover_add_secondary(cover, "p", NULL, NULL), BT_BAD_INPUT);
    assert_int_equal(bt_cover_add_primary(cover, "q", 2, 1, NULL, NULL), BT_BAD_INPUT);
    static const bt_cover_use BAD[][2] = {
        {{1, NULL}, {1, NULL}}, {{0, "c"}, {1, "c"}}, {{1, NULL}, {2, NULL}}};
    for (int i = 0; i < 3; i++) {
        assert_int_equal(bt_cover_add_option(cover, BAD[i], 2, NULL), BT_BAD_INPUT);
        OK(bt_cover_add_option(cover, (bt_cover_use[]){{1, NULL}, {0, i ? "c" : "d"}}, 2, NULL));
    }
    assert_int_equal(bt_cover_item_count(cover), 2);
    OK(bt_cover_count(cover, NULL, total, NULL));
    assert_int_equal(value_of(total), 5); /* none, the one of d, or some of the two of c */
    bt_count_free(total);
    bt_cover_free(cover);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiny_instances),
        cmocka_unit_test(plain_instances_of_every_width),
        cmocka_unit_test(instances_with_colours),
        cmocka_unit_test(instances_with_ranges_and_colours),
        cmocka_unit_test(one_thread_tries_a_known_number_of_options),
        cmocka_unit_test(a_failed_call_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
