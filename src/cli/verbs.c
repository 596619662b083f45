/* The tables of verbs and subjects. */
#include "cli/verbs.h"

enum {
    ANSWER = WITH(JSON) | WITH(OUTPUT),
    BUDGETS = WITH(THREADS) | WITH(TIME_LIMIT) | WITH(MEMORY),
    BOARD = WITH(START) | WITH(BASE) | WITH(DIAGONALS),
    SEARCH = ANSWER | BUDGETS | BOARD,
    ANALYSIS = ANSWER | BUDGETS | WITH(POSITION),
};

const verb VERBS[] = {
    {"count",
     NEEDS_INSTANCE,
     {{"the number of solutions", "count queens 16 --unique",
       SEARCH | WITH(LIMIT) | WITH(UNIQUE) | WITH(KERNEL), problem_count},
      {"the number of reachable positions", "count tictactoe", ANALYSIS, game_count}}},
    {"list",
     NEEDS_INSTANCE,
     {{"every solution, one a line, in lexicographic order", "list queens 8 --start 5,7",
       SEARCH | WITH(LIMIT) | WITH(UNIQUE) | WITH(SHOW), problem_list},
      {"POSITION VALUE PLIES for each reachable position", "list sugar 2",
       ANALYSIS | WITH(LIMIT) | WITH(VALUE_ONLY), game_list}}},
    {"solve",
     NEEDS_INSTANCE,
     {{"one solution, or exit 1 if there is none", "solve queens 8 --start 5,7,.,4 --show",
       SEARCH | WITH(SHOW), problem_solve},
      {"the value, the plies left and a best move", "solve sugar 3 --each-move",
       ANALYSIS | WITH(POSITIONS) | WITH(EACH_MOVE) | WITH(VALUE_ONLY) | WITH(SHOW), game_solve}}},
    {"check",
     NEEDS_SUBJECT,
     {{"whether each placement is a solution, and if not, why", "check queens 5,7,1,4,2,8,6,3",
       ANSWER | BOARD, problem_check}}},
    {"play",
     NEEDS_INSTANCE,
     {[GAME] = {"a game against a perfect opponent", "play tictactoe --side second",
                BUDGETS | WITH(POSITION) | WITH(SIDE) | WITH(VALUE_ONLY), game_play}}},
    {"info",
     NEEDS_NOTHING,
     {{"the kernels, the one chosen, and the default threads and memory", "info", ANSWER, info}}},
    {0},
};

const subject *const SUBJECTS[] = {&QUEENS, &SUGAR, &CONNECT4, &TICTACTOE, &DODGEM, NULL};
