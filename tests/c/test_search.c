/* The stack engine, on queens and on a problem whose solutions lie at every depth. */
#include "harness.h"

typedef struct census {
    uint64_t events[BT_EVENT_END + 1], legal[16];
} census;

static census take_census(int size)
{
    bt_queens *board = empty_board(size);
    bt_problem problem = bt_queens_problem(board);
    bt_search *search;
    OK(bt_search_new(&problem, &search, NULL));
    census seen = {.legal = {1}};
    const bt_event *event;
    do {
        OK(bt_search_step(search, &event, NULL));
        seen.events[event->kind]++;
        seen.legal[event->depth] += event->kind <= BT_EVENT_SHIFT && event->verdict.legal;
    } while (event->kind != BT_EVENT_END);
    OK(bt_search_step(search, &event, NULL));
    assert_int_equal(event->kind, BT_EVENT_END);
    assert_int_equal(event->filled, 0);
    bt_search_free(search);
    bt_queens_free(board);
    return seen;
}

TEST(queens_tries_every_column)
{
    census four = take_census(4), eight = take_census(8);
    assert_int_equal(four.events[BT_EVENT_PUSH] + four.events[BT_EVENT_SHIFT], 60);
    assert_int_equal(eight.events[BT_EVENT_PUSH] + eight.events[BT_EVENT_SHIFT], 15720);
    assert_int_equal(eight.events[BT_EVENT_PUSH], eight.events[BT_EVENT_POP]);
    assert_int_equal(eight.events[BT_EVENT_SOLUTION], 92);
    assert_int_equal(take_census(0).events[BT_EVENT_SOLUTION], 1);
}

TEST(each_level_has_the_published_number_of_nodes) /* OEIS A319284 */
{
    const uint64_t expected[] = {1, 8, 42, 140, 344, 568, 550, 312, 92};
    census eight = take_census(8);
    assert_memory_equal(eight.legal, expected, sizeof expected);
}

TEST(the_first_steps_are_the_classroom_algorithm)
{
    const bt_event expected[] = {
        {BT_EVENT_PUSH, 1, 1, 1, {true, 0}},   {BT_EVENT_PUSH, 2, 1, 1, {false, 1}},
        {BT_EVENT_SHIFT, 2, 1, 2, {false, 1}}, {BT_EVENT_SHIFT, 2, 2, 3, {true, 0}},
        {BT_EVENT_PUSH, 3, 2, 1, {false, 1}},  {BT_EVENT_SHIFT, 3, 2, 2, {false, 2}},
        {BT_EVENT_SHIFT, 3, 2, 3, {false, 2}}, {BT_EVENT_SHIFT, 3, 2, 4, {false, 2}},
        {BT_EVENT_POP, 3, 2, 0, {false, 0}},   {BT_EVENT_SHIFT, 2, 2, 4, {true, 0}},
    };
    bt_queens *board = empty_board(4);
    bt_problem problem = bt_queens_problem(board);
    bt_search *search;
    OK(bt_search_new(&problem, &search, NULL));
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) {
        const bt_event *event;
        OK(bt_search_step(search, &event, NULL));
        assert_int_equal(event->kind, expected[i].kind);
        assert_int_equal(event->depth, expected[i].depth);
        assert_int_equal(event->filled, expected[i].filled);
        assert_int_equal(event->choice, expected[i].choice);
        assert_int_equal(event->verdict.legal, expected[i].verdict.legal);
        assert_int_equal(event->verdict.conflict, expected[i].verdict.conflict);
    }
    bt_search_free(search);
    bt_queens_free(board);
}

static void pull_all(bt_search *search, digest *seen)
{
    bt_status status;
    while ((status = bt_search_next(search, NULL)) == BT_OK) {
        size_t length;
        const bt_choice *choices = bt_search_stack(search, &length);
        add_to_digest(seen, choices, length);
    }
    assert_int_equal(status, BT_END);
}

TEST(subtrees_add_up_to_the_whole_even_after_an_abandoned_search)
{
    bt_queens *board = empty_board(8);
    bt_problem problem = bt_queens_problem(board);
    bt_search *search;
    OK(bt_search_new(&problem, &search, NULL));
    digest whole = {0}, parts = {0};
    pull_all(search, &whole);
    for (bt_choice first = 1; first <= 8; first++) {
        OK(bt_search_restart(search, NULL, 0, NULL));
        OK(bt_search_next(search, NULL));
        OK(bt_search_restart(search, &first, 1, NULL));
        pull_all(search, &parts);
    }
    assert_int_equal(parts.count, 92);
    assert_int_equal(parts.hash, whole.hash);
    bt_search_free(search);
    bt_queens_free(board);
}

TEST(an_illegal_prefix_is_refused_and_yields_nothing)
{
    bt_queens *board = empty_board(8);
    bt_problem problem = bt_queens_problem(board);
    bt_search *search;
    bt_error error;
    OK(bt_search_new(&problem, &search, NULL));
    assert_int_equal(bt_search_restart(search, (bt_choice[]){1, 2}, 2, &error), BT_BAD_INPUT);
    assert_string_equal(error.message, "choice 2 is not legal at depth 2");
    assert_int_equal(bt_search_next(search, NULL), BT_END);
    assert_int_equal(bt_search_restart(search, (bt_choice[]){99}, 1, NULL), BT_BAD_INPUT);
    bt_search_free(search);
    problem.undo = NULL;
    assert_int_equal(bt_search_new(&problem, &search, NULL), BT_BAD_INPUT);
    bt_queens_free(board);
}

/* Sequences of 1s, up to `widest`s, whose sum is at most `most`. Each is a solution. */
typedef struct sums {
    bt_choice most, widest, fail_at, sum;
} sums;

static bt_status sums_start(const void *rules, void **state, bt_error *error)
{
    *state = malloc(sizeof(sums));
    if (!*state)
        return bt_fail(error, BT_OUT_OF_MEMORY, "no memory");
    memcpy(*state, rules, sizeof(sums));
    return BT_OK;
}

static bt_status sums_choices(void *state, bt_choices *choices, bt_error *error)
{
    bt_status status = BT_OK;
    for (bt_choice term = 1; term <= ((sums *)state)->widest && status == BT_OK; term++)
        status = bt_choices_add(choices, term, error);
    return status;
}

static bt_status sums_apply(void *state, bt_choice choice, bt_verdict *verdict, bt_error *error)
{
    sums *self = state;
    if (self->sum + choice == self->fail_at)
        return bt_fail(error, BT_BAD_INPUT, "the rules broke");
    verdict->legal = self->sum + choice <= self->most;
    self->sum += verdict->legal ? choice : 0;
    return BT_OK;
}

static void sums_undo(void *state, bt_choice choice)
{
    ((sums *)state)->sum -= choice;
}

static bool sums_solved(void *state)
{
    (void)state;
    return true;
}

static bt_problem sums_problem(const sums *rules)
{
    return (bt_problem){rules,     sums_start,           free, sums_choices, sums_apply,
                        sums_undo, .solved = sums_solved};
}

TEST(a_deep_search_does_not_use_the_c_stack)
{
    sums rules = {.most = 500000, .widest = 1};
    bt_problem problem = sums_problem(&rules);
    bt_search *search;
    OK(bt_search_new(&problem, &search, NULL));
    uint64_t solutions = 0;
    while (bt_search_next(search, NULL) == BT_OK)
        solutions++;
    assert_int_equal(solutions, 500001);
    bt_search_free(search);
}

TEST(a_failure_in_the_rules_reaches_the_caller)
{
    sums rules = {.most = 24, .widest = 2, .fail_at = 26};
    bt_problem problem = sums_problem(&rules);
    bt_count *total = bt_count_new();
    bt_error error;
    assert_int_equal(bt_problem_count(&problem, NULL, total, &error), BT_BAD_INPUT);
    assert_string_equal(error.message, "the rules broke");
    assert_int_equal(value_of(total), 0);
    bt_count_free(total);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queens_tries_every_column),
        cmocka_unit_test(each_level_has_the_published_number_of_nodes),
        cmocka_unit_test(the_first_steps_are_the_classroom_algorithm),
        cmocka_unit_test(subtrees_add_up_to_the_whole_even_after_an_abandoned_search),
        cmocka_unit_test(an_illegal_prefix_is_refused_and_yields_nothing),
        cmocka_unit_test(a_deep_search_does_not_use_the_c_stack),
        cmocka_unit_test(a_failure_in_the_rules_reaches_the_caller),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
