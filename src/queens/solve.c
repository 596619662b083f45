/* Finds one solution: on an empty board the classical staircase, and otherwise by local search
 * and then, if that gets stuck, by the constraint solver. */
#include "base/fail.h"
#include "queens/csp/lex_enumerate.h"
#include "queens/csp/restarts.h"
#include "queens/local_search.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Up to here the first solution takes a few milliseconds. */
enum { FIRST_SOLUTION_MAX = 24 };

/* The columns first, first + 2, ... up to last. */
typedef struct stairs {
    int first, last;
} stairs;

/* The even columns and then the odd ones. Two remainders of the size need a few queens moved. */
static bt_status construct(int size, bt_progress_tracker *progress, bt_choice *out, bt_error *error)
{
    assert(size > 3);
    const stairs *part = size % 6 == 2
                             ? (stairs[]){{2, size}, {3, 3}, {1, 1}, {7, size}, {5, 5}, {0}}
                         : size % 6 == 3 ? (stairs[]){{4, size}, {2, 2}, {5, size}, {1, 3}, {0}}
                                         : (stairs[]){{2, size}, {1, size}, {0}};
    for (; part->first; part++)
        for (int column = part->first; column <= part->last; column += 2) {
            if (++progress->done % BT_ROWS_PER_POLL == 0)
                BT_TRY(bt_progress_poll(progress, error));
            *out++ = column;
        }
    return BT_OK;
}

static bool copy_solution(void *columns, const bt_choice *choices, size_t length)
{
    if (length)
        memcpy(columns, choices, length * sizeof *choices);
    return true;
}

/* The enumeration confirms each solution that it reports. */
static bt_status find_first(const bt_queens *board, bt_settings settings, bt_choice *columns,
                            bt_error *error)
{
    settings.limit = 1;
    bt_status status =
        bt_lex_enumerate(board, NULL, false, &settings, copy_solution, columns, error);
    return status == BT_LIMIT_REACHED ? BT_OK : status == BT_OK ? BT_END : status;
}

static bt_status search_for_one(const bt_queens *board, uint64_t seed, bt_settings settings,
                                bt_choice *columns, bt_error *error)
{
    bt_residual residual;
    bt_csp_solver solver = {.residual = &residual, .seed = seed, .keeps = true};
    bt_status status = bt_residual_open(&residual, board, &settings, error);
    settings.limit = 1;
    if (status == BT_OK)
        status = bt_csp_solve(&solver, &settings, NULL, error);
    if (solver.kept_count)
        bt_residual_to_solution(&residual, solver.kept, columns);
    free(solver.kept);
    bt_residual_close(&residual);
    return solver.kept_count ? BT_OK : status == BT_OK ? BT_END : status;
}

static bt_status find(const bt_queens *board, const bt_queens_options *options, bt_run *run,
                      bt_choice *columns, bt_error *error)
{
    bt_progress_tracker progress;
    bt_local_result outcome;
    bool infeasible = false;
    bt_progress_start(&progress, run);
    if (bt_queens_is_empty(board) && !options->seeded)
        return construct(board->size, &progress, columns, error);
    BT_TRY(bt_queens_is_infeasible(board, &infeasible, error));
    if (infeasible)
        return BT_END;
    BT_TRY(bt_queens_search_locally(board, options->seed, &progress, columns, &outcome, error));
    if (outcome != BT_LOCAL_STUCK)
        return outcome == BT_LOCAL_SOLVED ? BT_OK : BT_END;
    return search_for_one(board, options->seed, progress.settings, columns, error);
}

bt_status bt_queens_solve(const bt_queens *board, const bt_queens_options *options, bt_run *run,
                          bt_choice *columns, bt_error *error)
{
    BT_TRY(BT_CHECK_QUEENS_OPTIONS(options, error));
    bt_queens_options given = options ? *options : (bt_queens_options){0};
    if (bt_queens_is_empty(board) && !given.seeded && board->size <= FIRST_SOLUTION_MAX)
        return find_first(board, bt_run_settings(run), columns, error);
    BT_TRY(find(board, &given, run, columns, error));
    return bt_queens_confirm(board, columns, run, error);
}
