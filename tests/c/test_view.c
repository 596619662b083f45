/* Drawings, the tidy layout, and going back through a search. */
#include "harness.h"

#include "base/random.h"
#include "view/export/layout.h"
#include "view/model/history.h"

TEST(a_drawing_keeps_its_cells_and_its_first_failure)
{
    bt_drawing *drawing = bt_drawing_new();
    bt_error error;
    char text[] = "ab";
    bt_drawing_grid(drawing, 2, 3);
    bt_drawing_put(drawing, 2, 3, (bt_cell){text, .tint = 4});
    bt_drawing_number_rows(drawing, 8, -1);
    text[0] = 'x';
    assert_string_equal(bt_drawing_cell(drawing, 2, 3).text, "ab");
    assert_int_equal(bt_drawing_cell(drawing, 2, 3).tint, 4);
    assert_string_equal(bt_drawing_cell(drawing, 2, 0).text, "7");
    assert_string_equal(bt_drawing_cell(drawing, 9, 9).text, "");

    bt_drawing_put(drawing, 3, 1, (bt_cell){0});
    bt_drawing_put(drawing, 1, 1, (bt_cell){.tint = 99});
    assert_int_equal(bt_drawing_status(drawing, &error), BT_BAD_INPUT);
    assert_non_null(strstr(error.message, "no cell 3, 1"));
    assert_int_equal(bt_drawing_rows(drawing), 0);

    bt_drawing_lines(drawing, "one\r\n\nthree");
    OK(bt_drawing_status(drawing, NULL));
    assert_int_equal(bt_drawing_rows(drawing), 3);
    assert_string_equal(bt_drawing_cell(drawing, 1, 1).text, "one");
    assert_string_equal(bt_drawing_cell(drawing, 3, 1).text, "three");
    bt_drawing_free(drawing);
}

enum { MOST_NODES = 300 };

static void grow_at_random(bt_tree_node *nodes, size_t count, bt_random *random)
{
    int climbing = 30 + bt_random_below(random, 30);
    nodes[0] = (bt_tree_node){.end = 1};
    for (size_t i = 1; i < count; i++) {
        size_t parent = i - 1;
        while (parent && bt_random_below(random, 100) < climbing)
            parent = nodes[parent].parent;
        nodes[i] = (bt_tree_node){parent, nodes[parent].depth + 1, .end = i + 1};
        for (size_t above = i; above; above = nodes[above].parent)
            nodes[nodes[above].parent].end = i + 1;
    }
}

static void assert_near(double a, double b)
{
    assert_true(a - b < 1e-6 && b - a < 1e-6);
}

static void assert_subtree_looks_the_same_alone(const bt_tree_node *nodes, size_t root,
                                                const double *places)
{
    bt_tree_node alone[MOST_NODES];
    double own[MOST_NODES];
    size_t count = nodes[root].end - root;
    for (size_t i = 0; i < count; i++)
        alone[i] = (bt_tree_node){i ? nodes[root + i].parent - root : 0,
                                  .end = nodes[root + i].end - root};
    OK(bt_layout_tree(alone, count, own, NULL));
    for (size_t i = 0; i < count; i++)
        assert_near(own[i] - own[0], places[root + i] - places[root]);
}

TEST(random_trees_are_laid_out_tidily)
{
    bt_random random = {4};
    for (int trial = 0; trial < 300; trial++) {
        bt_tree_node nodes[MOST_NODES];
        double places[MOST_NODES], last[MOST_NODES];
        size_t count = 1 + (size_t)bt_random_below(&random, MOST_NODES);
        grow_at_random(nodes, count, &random);
        OK(bt_layout_tree(nodes, count, places, NULL));
        for (size_t i = 0; i < MOST_NODES; i++)
            last[i] = -1;
        for (size_t i = 0; i < count; i++) {
            assert_true(places[i] > last[nodes[i].depth] + 1 - 1e-6);
            last[nodes[i].depth] = places[i];
            size_t parent = nodes[i].parent;
            if (i && nodes[i].end == nodes[parent].end)
                assert_near(2 * places[parent], places[parent + 1] + places[i]);
        }
        assert_subtree_looks_the_same_alone(nodes, (size_t)bt_random_below(&random, (int)count),
                                            places);
    }
}

static uint64_t hash_shown(bt_history *steps)
{
    digest seen = {0};
    OK(bt_replay_draw(&steps->stack, NULL));
    for (size_t depth = 1; depth <= steps->stack.height; depth++)
        add_to_digest(&seen, &steps->stack.levels[depth].wanted, 1);
    for (size_t at = 0; at < 64; at++) {
        bt_cell cell = bt_drawing_cell(steps->stack.drawing, at / 8, at % 8);
        add_to_digest(&seen, (bt_choice[]){cell.piece, cell.marks}, 2);
    }
    return seen.hash;
}

static void wander(const bt_view *shown, uint64_t expected_steps)
{
    uint64_t hashes[2000];
    bt_history steps;
    OK(bt_history_open(&steps, shown, NULL));
    do
        hashes[steps.shown] = hash_shown(&steps);
    while (bt_history_forward(&steps, NULL) == BT_OK);
    assert_int_equal(steps.shown, expected_steps);
    bt_random random = {7};
    for (int trial = 0; trial < 500; trial++) {
        uint64_t goal = (uint64_t)bt_random_below(&random, (int)expected_steps + 1);
        while (steps.shown != goal)
            OK((steps.shown < goal ? bt_history_forward : bt_history_back)(&steps, NULL));
        assert_int_equal(hash_shown(&steps), hashes[goal]);
    }
    bt_history_close(&steps);
}

TEST(a_step_looks_the_same_from_whichever_side_it_is_reached)
{
    bt_queens *board = empty_board(6);
    bt_problem queens = bt_queens_problem(board);
    /* 153 nodes, of which 4 are solutions; each other has 6 tries and a pop. */
    wander(&(bt_view){.problem = &queens, .depth = SIZE_MAX}, 149 * 7 + 4 + 1);
    bt_queens_free(board);

    bt_game *game;
    OK(bt_sugar_new(2, &game, NULL));
    wander(&(bt_view){.game = game, .position = (bt_word[]){0, 0}, .depth = SIZE_MAX}, 147);
    bt_game_free(game);
}

TEST(going_back_stops_where_the_history_ends)
{
    bt_queens *board = empty_board(12);
    bt_problem queens = bt_queens_problem(board);
    bt_history steps;
    bt_view shown = {.problem = &queens, .depth = SIZE_MAX};
    OK(bt_history_open(&steps, &shown, NULL));
    uint64_t hash = 0;
    for (int i = 0; i < BT_HISTORY_STEPS + 1000; i++) {
        hash = i == 1000 ? hash_shown(&steps) : hash;
        OK(bt_history_forward(&steps, NULL));
    }
    while (bt_history_back(&steps, NULL) == BT_OK)
        continue;
    assert_int_equal(steps.shown, 1000);
    assert_int_equal(hash_shown(&steps), hash);
    bt_history_close(&steps);
    bt_queens_free(board);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_drawing_keeps_its_cells_and_its_first_failure),
        cmocka_unit_test(random_trees_are_laid_out_tidily),
        cmocka_unit_test(a_step_looks_the_same_from_whichever_side_it_is_reached),
        cmocka_unit_test(going_back_stops_where_the_history_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
