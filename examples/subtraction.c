/* A game of your own: take 1, 2 or 3 from a heap of 21. Whoever cannot move loses. */
#include <backtrack/solver.h>

#include <stdio.h>

static void start(const void *rules, bt_word *heap)
{
    (void)rules;
    *heap = 21;
}

static size_t moves(const void *rules, const bt_word *heap, bt_move *takes)
{
    (void)rules;
    size_t count = 0;
    for (; count < 3 && count < *heap; count++)
        takes[count] = (bt_move)count + 1;
    return count;
}

static void apply(const void *rules, const bt_word *heap, bt_move take, bt_word *next)
{
    (void)rules;
    *next = *heap - (bt_word)take;
}

int main(void)
{
    bt_game game = {.words = 1, .most_moves = 3, .start = start, .moves = moves, .apply = apply};
    bt_solver *solver;
    bt_answer answer;
    bt_error error;
    bool solved = bt_solver_new(&game, &solver, &error) == BT_OK &&
                  bt_solver_solve(solver, NULL, NULL, NULL, &answer, &error) == BT_OK;
    if (solved)
        printf("take %d, and %s in %d plies\n", answer.best,
               answer.outcome.value == BT_WIN ? "win" : "lose", answer.outcome.plies);
    else
        fprintf(stderr, "%s\n", error.message);
    bt_solver_free(solver);
    return !solved;
}
