/* Every engine that counts and lists an exact cover, against a brute force. */
#include "cover_instances.h"
#include "units.h"

static void check_method(bt_cover *cover, bt_cover_method method, unsigned threads, tally expected)
{
    bt_run *run = run_on(threads);
    bt_count *total = bt_count_new();
    tally listed = {0};
    cover->method = method;
    OK(bt_cover_count(cover, run, total, NULL));
    assert_int_equal(value_of(total), expected.count);
    OK(bt_cover_list(cover, run, add_solution, &listed, NULL));
    assert_memory_equal(&listed, &expected, sizeof listed);
    bt_run_set_limit(run, expected.count + threads % 2);
    assert_int_equal(bt_cover_count(cover, run, total, NULL),
                     threads % 2 || !expected.count ? BT_OK : BT_LIMIT_REACHED);
    assert_int_equal(value_of(total), expected.count);
    bt_count_free(total);
    bt_run_free(run);
}

static void check_all_methods(bt_cover *cover, unsigned turn, tally expected)
{
    for (unsigned engine = 0; engine <= BT_COVER_STRESS_TEST; engine++)
        for (unsigned memo = 0; memo <= BT_COVER_FULL_MEMO; memo++)
            check_method(cover, (bt_cover_method){engine, memo, BT_COVER_SEARCH_ALONE},
                         1 + turn++ % 5, expected);
    check_method(cover, (bt_cover_method){.rival = BT_COVER_SWEEP_FIRST}, 1, expected);
    check_method(cover,
                 (bt_cover_method){.engine = BT_COVER_STRESS_TEST, .rival = BT_COVER_SWEEP_FIRST},
                 3, expected);
    check_method(cover, (bt_cover_method){0}, 1 + turn % 3, expected);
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
        bool solved = solve_plainly(&made, &expected, NULL, NULL);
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
            uint64_t before = bt_run_nodes(run);
            cover->method = (bt_cover_method){.engine = engine, .rival = BT_COVER_SEARCH_ALONE};
            OK(bt_cover_count(cover, run, total, NULL));
            assert_int_equal(bt_run_nodes(run) - before - 1, PINNED[i].tries);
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
