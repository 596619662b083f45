/* Seeded random boards, and a brute force that shares no code with the library's searches. */
#ifndef TESTS_BOARDS_H
#define TESTS_BOARDS_H

#include "base/random.h"

#include <backtrack/queens.h>

/* Given queens, which seldom attack each other, and blocked squares. Large boards get enough of
 * them to leave about `open_rows` rows to search. */
bt_queens *random_board(bt_random *random, int size, int open_rows);

/* Counts the solutions, and passes them in lexicographic order to `visit` unless it is NULL. */
uint64_t brute_force(const bt_queens *board, bt_solution_visit *visit, void *context);

#endif
