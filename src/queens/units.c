/* A board's count as units. The fingerprint is of the board, in whatever form it was written. */
#include "run/units.h"

#include "base/digest.h"
#include "base/fail.h"
#include "parallel/reference_count.h"
#include "queens/count.h"
#include "queens/csp/domains.h"

#include <stdlib.h>

typedef struct board_units {
    bt_units units;
    bt_queens_method method;
    char engines[2][32]; /* if it has devices */
    bt_units *subtrees;  /* if the board is searched */
} board_units;

static void close_units(bt_units *units)
{
    bt_units_free(((board_units *)units)->subtrees);
    bt_queens_method_close(&((board_units *)units)->method);
}

static bt_status count_joins(bt_units *units, size_t engine, const bt_dispatch *dispatch,
                             const bt_settings *settings, bt_count *sum, bt_error *error)
{
    bt_queens_method *method = &((board_units *)units)->method;
    if (method->join) {
        method->join->checking = engine > 0;
        const char *name = units->engines[engine], *plus = strchr(name, '+');
        if (plus || !bt_join_gpu_workers(method->join))
            BT_TRY(bt_kernel_find(plus ? plus + 1 : name, &method->join->kernel, error));
        atomic_store(&method->join->opened, 0);
    }
    return bt_queens_method_run(method, dispatch, settings, sum, error);
}

/* The plain search knows nothing of classes, so those are checked by a complete search that
 * branches otherwise. */
static bt_status count_subtrees(bt_units *units, size_t engine, const bt_dispatch *dispatch,
                                const bt_settings *settings, bt_count *sum, bt_error *error)
{
    board_units *self = (board_units *)units;
    bt_csp_solver *solver = &self->method.solver;
    solver->frontier = (const bt_frontier *)self->subtrees;
    solver->dispatch = dispatch;
    solver->seed = engine << 32;
    return engine && !solver->group
               ? bt_reference_count(solver->frontier, NULL, dispatch, settings, sum, error)
               : bt_csp_solve(solver, settings, sum, error);
}

/* A kernel that is named does the checking too. */
static void name_kernels(bt_units *units, const char *named)
{
    size_t engines = 1;
    const char *name;
    units->engines[0] = bt_queens_kernel_chosen();
    for (size_t i = 0; (name = bt_queens_kernel_name(i)) && engines < BT_ENGINES_MAX; i++)
        if (named ? strcmp(name, named) == 0 : bt_queens_kernel_usable(name))
            units->engines[engines++] = name;
    if (named)
        units->engines[0] = units->engines[1];
}

/* Devices check with other keys and wider words than they count with. */
static void name_devices(board_units *self)
{
    bt_units *units = &self->units;
    bool with_cpus = self->method.with_cpus;
    for (size_t i = 0; i < 2; i++)
        snprintf(self->engines[i], sizeof self->engines[i], with_cpus ? "opencl+%s" : "opencl",
                 units->engines[i]);
    for (size_t i = 0; i < BT_ENGINES_MAX; i++)
        units->engines[i] = i < 2 ? self->engines[i] : NULL;
    units->own_workers = bt_join_gpu_workers(self->method.join);
    units->without_threads = !with_cpus;
}

static void digest_board(bt_fingerprint *print, const bt_queens *board)
{
    bt_digest_word(print, (uint64_t)board->size);
    bt_digest_word(print, board->shared_row.kind != BT_QUEENS_NO_FAULT);
    for (int row = 1; row <= board->size; row++) {
        for (int column = 1; board->blocked && column <= board->size; column++)
            if (bt_queens_blocked(board, row, column))
                bt_digest_word(print, (uint64_t)-column);
        bt_digest_word(print, (uint64_t)bt_queens_given(board, row));
    }
}

static bt_status cut_joins(board_units *self, const char *kernel, uint64_t wanted,
                           const bt_settings *settings, bt_error *error)
{
    bt_queens_method *method = &self->method;
    BT_TRY(bt_queens_method_cut(method, wanted, settings, error));
    self->units = (bt_units){bt_job_sequence_job(&method->sequence).units, method->divisor,
                             "half-boards 1", .count = count_joins, close_units};
    name_kernels(&self->units, kernel);
    if (method->join && bt_join_gpu_workers(method->join))
        name_devices(self);
    return BT_OK;
}

static bt_status cut_subtrees(board_units *self, uint64_t wanted, bt_run *run, bt_error *error)
{
    bt_problem problem = bt_residual_problem(&self->method.residual);
    BT_TRY(bt_frontier_new(&problem, wanted, true, run, &self->subtrees, error));
    self->units = (bt_units){self->subtrees->number,
                             1,
                             "tightest lines 1",
                             bt_units_fingerprint(self->subtrees),
                             {"weighted", self->method.solver.group ? "reseeded" : "plain"},
                             .count = count_subtrees,
                             .close = close_units,
                             .bytes = self->subtrees->bytes};
    return BT_OK;
}

static bt_status fill(board_units *self, const bt_queens *board, const bt_queens_options *options,
                      uint64_t wanted, bt_run *run, bt_error *error)
{
    bt_queens_method *method = &self->method;
    bt_settings settings = bt_run_settings(run);
    bt_fingerprint *print = &self->units.fingerprint;
    settings.limit = 0;
    self->units.close = close_units;
    BT_TRY(bt_queens_check_countable(board, error));
    BT_TRY(bt_queens_method_open(method, board, options, &settings, error));
    BT_TRY(method->solver.residual
               ? cut_subtrees(self, wanted, run, error)
               : cut_joins(self, options ? options->kernel : NULL, wanted, &settings, error));
    digest_board(print, board);
    bt_digest_word(print, method->analysis.group.members);
    bt_digest_word(print, method->join ? method->join->batch : 0);
    bt_digest_word(print, method->join ? method->join->stride : 0);
    return BT_OK;
}

bt_status bt_queens_units(const bt_queens *board, const bt_queens_options *options, uint64_t wanted,
                          bt_run *run, bt_units **units, bt_error *error)
{
    BT_TRY(bt_units_new(sizeof(board_units), wanted, units, error));
    return bt_units_finish(units, fill((board_units *)*units, board, options, wanted, run, error));
}
