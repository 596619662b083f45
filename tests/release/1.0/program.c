/* A program for version 1.0, which uses every header. It prints nothing unless an answer is wrong.
 * The answers are well known: F(11), eight queens, Knuth's first exact cover, and tic-tac-toe. */
#include <backtrack/backtrack.h>

#include <stdlib.h>
#include <string.h>

#define MUST(law) ((law) ? (void)0 : (printf("line %d: %s\n", __LINE__, error.message), exit(1)))
#define OK(call) MUST((call) == BT_OK)

static bt_error error;
static bt_run *run;
static bt_count *total;

static bool total_is(const char *digits)
{
    char *text = bt_count_to_text(total);
    bool same = text && strcmp(text, digits) == 0;
    free(text);
    return same;
}

static bool tally(void *context, const bt_choice *choices, size_t length)
{
    (void)choices, (void)length;
    return ++*(int *)context;
}

static void use_a_problem(void)
{
    bt_problem sums = {.rules = NULL};
    bt_solution best;
    bt_estimate guess;
    bt_search *search;
    const bt_event *event;
    OK(bt_plugin_entry.open_problem(0, NULL, &sums, &error));
    OK(bt_problem_count(&sums, run, total, &error));
    MUST(total_is("89"));
    OK(bt_problem_solve(&sums, run, &best, &error));
    MUST(best.found && best.length == 5 && best.cost == 5);
    free(best.choices);
    OK(bt_problem_estimate(&sums, &(bt_probing){.seed = 1, .probes = 2000}, run, &guess, &error));
    MUST(guess.solutions.mean.value > 70 && guess.solutions.mean.value < 110);
    OK(bt_search_new(&sums, &search, &error));
    OK(bt_search_step(search, &event, &error));
    MUST(event->kind == BT_EVENT_PUSH && event->choice == 1 && event->verdict.legal);
    bt_search_free(search);
    sums.reserved[7] = 1;
    MUST(bt_problem_count(&sums, run, total, &error) == BT_BAD_INPUT);
}

static void use_queens(void)
{
    bt_queens *board;
    bt_queens_fault fault;
    bt_units *units;
    bt_devices *devices;
    int listed = 0;
    OK(bt_queens_new(8, &board, &error));
    MUST(bt_queens_start(board, "2,4,99", "text", NULL, &error) == BT_BAD_INPUT);
    MUST(bt_queens_given(board, 1) == 0);
    OK(bt_devices_find(&devices, &error));
    OK(bt_queens_count(board, &(bt_queens_options){.devices = devices}, run, total, &error));
    MUST(total_is("92"));
    bt_devices_free(devices);
    OK(bt_queens_list(board, &(bt_queens_options){.unique = true}, run, tally, &listed, &error));
    MUST(listed == 12);
    OK(bt_queens_units(board, NULL, 5, run, &units, &error));
    OK(bt_units_count(units, 1, NULL, run, total, &error));
    MUST(bt_count_divide(total, bt_units_divisor(units)) == 0 && total_is("92"));
    bt_units_free(units);
    bt_queens_free(board);
    OK(bt_queens_parse("5 7 1 4 2 8 6 3", "text", NULL, &board, &error));
    OK(bt_queens_check(board, &fault, &error));
    MUST(fault.kind == BT_QUEENS_NO_FAULT);
    bt_queens_free(board);
}

static void use_a_cover(void)
{
    static const char *const OPTIONS[] = {"ce", "adg", "bcf", "adf", "bg", "deg"};
    bt_cover *cover;
    bt_solution found;
    OK(bt_cover_new(&cover, &error));
    for (char name[] = "a"; *name <= 'g'; ++*name)
        OK(bt_cover_add_primary(cover, name, 1, 1, NULL, &error));
    for (size_t i = 0; i < 6; i++) {
        bt_cover_use uses[3] = {{0, NULL}};
        for (size_t at = 0; OPTIONS[i][at]; at++)
            uses[at].item = (size_t)(OPTIONS[i][at] - 'a');
        OK(bt_cover_add_option(cover, uses, strlen(OPTIONS[i]), &error));
    }
    MUST(bt_cover_option_length(cover, 0) == 0 && !bt_cover_item_name(cover, 7));
    MUST(bt_cover_option_use(cover, 1, 2).item == SIZE_MAX);
    OK(bt_cover_count(cover, run, total, &error));
    MUST(total_is("1"));
    OK(bt_cover_solve(cover, run, &found, &error));
    MUST(found.length == 3 && found.choices[0] == 1 && found.choices[1] == 4 &&
         found.choices[2] == 5);
    free(found.choices);
    bt_cover_free(cover);
}

static void start_heap(const void *rules, bt_word *heap)
{
    (void)rules;
    *heap = 10;
}

static size_t list_takings(const void *rules, const bt_word *heap, bt_move *moves)
{
    (void)rules;
    moves[0] = 1, moves[1] = 2;
    return *heap < 2 ? *heap : 2;
}

static void take(const void *rules, const bt_word *heap, bt_move move, bt_word *next)
{
    (void)rules;
    *next = *heap - (bt_word)move;
}

static bool tally_position(void *context, const bt_word *position, bt_outcome outcome)
{
    (void)position, (void)outcome;
    return ++*(int *)context;
}

static void use_games(void)
{
    int listed = 0;
    bt_game own = {
        .words = 1, .most_moves = 2, .start = start_heap, .moves = list_takings, .apply = take};
    bt_game *built_in;
    bt_solver *solver;
    bt_answer answer;
    OK(bt_solver_new(&own, &solver, &error));
    OK(bt_solver_solve(solver, NULL, &(bt_question){.each_move = true}, run, &answer, &error));
    MUST(answer.outcome.value == BT_WIN && answer.outcome.plies == 7 && answer.best == 1);
    MUST(answer.move_count == 2 && answer.moves[1].outcome.value == BT_LOSS);
    bt_solver_free(solver);
    OK(bt_tictactoe_new(3, 3, 3, &built_in, &error));
    OK(bt_game_count(built_in, NULL, run, total, &error));
    MUST(total_is("5478"));
    bt_run_set_limit(run, 3);
    MUST(bt_game_list(built_in, NULL, run, tally_position, &listed, &error) == BT_LIMIT_REACHED &&
         listed == 3);
    bt_game_free(built_in);
}

static void make_nothing(void)
{
    bt_game *games[4] = {(void *)run, (void *)run, (void *)run, (void *)run};
    bt_queens *boards[2] = {(void *)run, (void *)run};
    bt_cover *cover = (void *)run;
    FILE *empty = tmpfile();
    MUST(bt_sugar_new(0, &games[0], NULL) && !games[0]);
    MUST(bt_connect4_new(0, 0, &games[1], NULL) && !games[1]);
    MUST(bt_tictactoe_new(0, 0, 0, &games[2], NULL) && !games[2]);
    MUST(bt_dodgem_new(0, &games[3], NULL) && !games[3]);
    MUST(bt_queens_new(-1, &boards[0], NULL) && !boards[0]);
    MUST(bt_queens_parse("9 9", "text", NULL, &boards[1], NULL) && !boards[1]);
    MUST(empty && bt_cover_read(empty, "file", NULL, NULL, &cover, NULL) && !cover);
    fclose(empty);
    bt_run_cancel(NULL);
}

int main(void)
{
    MUST((run = bt_run_new()) && (total = bt_count_new()) && bt_version()[0] == '1');
    bt_run_set_threads(run, 2);
    use_a_problem();
    use_queens();
    use_a_cover();
    use_games();
    make_nothing();
    bt_count_free(total), bt_run_free(run);
    bt_count_free(NULL), bt_run_free(NULL), bt_search_free(NULL), bt_units_free(NULL);
    bt_queens_free(NULL), bt_queens_reader_free(NULL), bt_cover_free(NULL), bt_devices_free(NULL);
    bt_game_free(NULL), bt_solver_free(NULL), bt_recursion_free(NULL), bt_drawing_free(NULL);
    return 0;
}
