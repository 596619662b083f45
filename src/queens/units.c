/* A board's count as units. The fingerprint is of the board, in whatever form it was written. */
#include "run/units.h"

#include "base/digest.h"
#include "base/fail.h"
#include "queens/count.h"

#include <stdlib.h>

typedef struct board_units {
    bt_units units;
    bt_queens_method method;
    bt_shortcut walk;
} board_units;

static void close_units(bt_units *units)
{
    free(((board_units *)units)->method.join);
}

static bt_status count(bt_units *units, size_t engine, const bt_dispatch *dispatch,
                       const bt_settings *settings, bt_count *sum, bt_error *error)
{
    board_units *self = (board_units *)units;
    bt_join *join = self->method.join;
    self->method.tree.tree.shortcut = engine ? (bt_shortcut){0} : self->walk;
    if (join) {
        join->checking = engine > 0;
        BT_TRY(bt_kernel_find(units->engines[engine], &join->kernel, error));
    }
    bt_job job = bt_chain_job(&self->method.chain);
    return bt_pool_count(&job, dispatch, settings, sum, error);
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

static bt_status fill(board_units *self, const bt_queens *board, const bt_queens_options *options,
                      uint64_t wanted, bt_run *run, bt_error *error)
{
    bt_queens_method *method = &self->method;
    bt_settings settings = bt_run_settings(run);
    bt_units *units = &self->units;
    units->close = close_units;
    BT_TRY(bt_queens_check_countable(board, error));
    BT_TRY(bt_queens_method_init(method, board, options, 0, error));
    BT_TRY(bt_queens_method_cut(method, wanted, &settings, error));
    self->walk = method->tree.tree.shortcut;
    *units = (bt_units){bt_chain_job(&method->chain).units,
                        method->divisor,
                        method->join ? "half-boards 1" : "first rows 1",
                        .engines = {method->tree.masked ? "walk" : "plain", "plain"},
                        count,
                        close_units};
    if (method->join)
        name_kernels(units, options ? options->kernel : NULL);
    digest_board(&units->fingerprint, board);
    bt_digest_word(&units->fingerprint, method->tree.group.members);
    bt_digest_word(&units->fingerprint,
                   method->join ? method->join->batch : method->tree_jobs->cut);
    bt_digest_word(&units->fingerprint, method->join ? method->join->stride : 0);
    return BT_OK;
}

bt_status bt_queens_units(const bt_queens *board, const bt_queens_options *options, uint64_t wanted,
                          bt_run *run, bt_units **units, bt_error *error)
{
    BT_TRY(bt_units_new(sizeof(board_units), wanted, units, error));
    return bt_units_finish(units, fill((board_units *)*units, board, options, wanted, run, error));
}
