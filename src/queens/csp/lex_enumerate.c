/* Lists solutions in lexicographic order. It goes row by row, and runs the constraint solver
 * under each node. If the solver ends, it has met all the solutions under the node, which are
 * sorted and reported. If it stops early, the least solution that it met is a witness, and the
 * nodes on the way to that are entered without running the solver again. */
#include "queens/csp/lex_enumerate.h"

#include "base/array.h"
#include "queens/csp/restarts.h"
#include "queens/lines.h"
#include "run/progress.h"
#include "run/solution_sink.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_KEPT = 1 << 14, MOST_KEPT_BYTES = 1 << 20, NODES_PER_KEPT = 400 };

typedef struct enumerator {
    bt_queens board; /* with the choices made as given queens */
    bt_progress_tracker progress;
    bt_csp_solver solver;
    bt_solution_sink sink;

    int *rows; /* the open ones, in order; the first `depth` have a choice */
    size_t depth;
    bt_lines lines;
    bt_choice *witness, *solution;
    bool witnessed;
} enumerator;

/* --- Reporting solutions --- */

static int compare(const void *a, const void *b, void *size)
{
    const uint16_t *one = a, *other = b;
    for (size_t row = 0; row < *(const size_t *)size; row++)
        if (one[row] != other[row])
            return one[row] - other[row];
    return 0;
}

static bt_status report_kept(enumerator *self, bt_error *error)
{
    const bt_residual *residual = self->solver.residual;
    for (size_t i = 0; i < self->solver.kept_count; i++) {
        bt_residual_to_solution(residual, self->solver.kept + i * residual->size, self->solution);
        BT_TRY(bt_queens_confirm(&self->board, self->solution, NULL, error));
        BT_TRY(bt_solution_sink_list(&self->sink, self->solution, (size_t)self->board.size, error));
    }
    return BT_OK;
}

/* --- Looking ahead --- */

/* The node is `settled` if that reports all its solutions, as it does without open rows. */
static bt_status search_residual(enumerator *self, const bt_residual *residual, bool *settled,
                                 bt_error *error)
{
    bt_settings settings = self->progress.settings;
    size_t size = residual->size, room = bt_min(MOST_KEPT_BYTES / (2 * size + 1), MOST_KEPT);
    settings.limit = 2 + (self->solver.stress_test ? 1
                          : self->sink.limit ? bt_min(self->sink.limit - self->sink.found, room)
                                             : room);
    self->solver.residual = residual;
    self->solver.extra_nodes = NODES_PER_KEPT * settings.limit;
    bt_status status = bt_csp_solve(&self->solver, &settings, NULL, error);
    if (status != BT_OK && status != BT_LIMIT_REACHED)
        return status;
    if (self->solver.kept_count > 1)
        qsort_r(self->solver.kept, self->solver.kept_count, size * sizeof *self->solver.kept,
                compare, &size);
    *settled = status == BT_OK || !size;
    if (*settled)
        return report_kept(self, error);
    assert(self->solver.kept_count > 0);
    bt_residual_to_solution(residual, self->solver.kept, self->witness);
    self->witnessed = true;
    return BT_OK;
}

static bool is_witnessed(const enumerator *self)
{
    if (!self->witnessed || self->board.queens == self->board.size)
        return false;
    for (size_t i = 0; i < self->depth; i++)
        if (self->witness[self->rows[i]] != self->board.given[self->rows[i]])
            return false;
    return true;
}

static bt_status look_ahead(enumerator *self, bool *settled, bt_error *error)
{
    bt_residual residual;
    if (is_witnessed(self))
        return BT_OK;
    BT_TRY(bt_progress_poll(&self->progress, error));
    bt_status status = bt_residual_open(&residual, &self->board, &self->progress.settings, error);
    if (status == BT_OK)
        status = search_residual(self, &residual, settled, error);
    bt_residual_close(&residual);
    return status;
}

/* --- Row by row --- */

/* Moves the last choice to its next safe square. False, with no choice left in that row, if there
 * is none. */
static bool shift(enumerator *self)
{
    assert(self->depth > 0 && self->board.queens <= self->board.size);
    int row = self->rows[self->depth - 1];
    int32_t *column = &self->board.given[row];
    if (*column)
        bt_lines_mark(&self->lines, row, *column - 1, 0);
    while (++*column <= self->board.size)
        if (!bt_lines_owner(&self->lines, row, *column - 1) &&
            !bt_queens_blocked(&self->board, row + 1, *column)) {
            bt_lines_mark(&self->lines, row, *column - 1, row + 1);
            return true;
        }
    *column = 0;
    return false;
}

static bt_status list(enumerator *self, bt_error *error)
{
    for (int row = 0, open = 0; row < self->board.size; row++)
        if (self->board.given[row])
            bt_lines_mark(&self->lines, row, self->board.given[row] - 1, row + 1);
        else
            self->rows[open++] = row;
    do {
        bool settled = false;
        BT_TRY(look_ahead(self, &settled, error));
        if (!settled)
            self->depth++, self->board.queens++;
        while (self->depth && !shift(self))
            self->depth--, self->board.queens--;
    } while (self->depth);
    return BT_OK;
}

bt_status bt_lex_enumerate(const bt_queens *board, const bt_group *group, bool stress_test,
                           const bt_settings *settings, bt_solution_visit *visit, void *context,
                           bt_error *error)
{
    size_t size = (size_t)board->size + 1;
    enumerator self = {.board = *board,
                       .solver = {.group = group, .stress_test = stress_test, .keeps = true},
                       .sink = {.limit = settings->limit, .visit = visit, .context = context}};
    bt_progress_start_with(&self.progress, *settings);
    self.solver.progress = &self.progress;
    self.board.given = calloc(size, sizeof *self.board.given);
    self.rows = calloc((1 + BT_LINES_PER_ROW) * size, sizeof *self.rows);
    self.witness = calloc(2 * size, sizeof *self.witness);
    bt_status status =
        self.board.given && self.rows && self.witness ? BT_OK : bt_fail_memory(error);
    if (status == BT_OK) {
        memcpy(self.board.given, board->given, size * sizeof *board->given);
        self.lines = (bt_lines){board->size, self.rows + size};
        self.solution = self.witness + size;
        status = list(&self, error);
        assert(status != BT_OK || self.board.queens == board->queens);
    }
    free(self.board.given);
    free(self.rows);
    free(self.witness);
    free(self.solver.kept);
    return status;
}
