/* Counts the solutions of a board, whole or by units. The work is that of the board's scheme. */
#include "queens/count.h"

#include "base/fail.h"
#include "queens/schemes/selection.h"

#include <assert.h>

static bt_status open_countable(const bt_queens *board, const bt_queens_options *options,
                                const char *scheme, const bt_settings *settings,
                                bt_queens_counter **counter, bt_error *error)
{
    if (!bt_queens_is_empty(board) || board->size <= BT_QUEENS_COUNT_MAX)
        return bt_queens_counter_new(board, options, scheme, settings, counter, error);
    bt_fail(error, BT_BAD_INPUT,
            "an empty board can be counted up to size %d, not %d; give some queens first, or ask "
            "for one solution",
            BT_QUEENS_COUNT_MAX, board->size);
    return BT_BAD_INPUT;
}

bt_status bt_queens_count(const bt_queens *board, const bt_queens_options *options, bt_run *run,
                          bt_count *total, bt_error *error)
{
    bt_settings settings = bt_run_settings(run);
    bt_queens_counter *counter = NULL;
    bt_status status = open_countable(board, options, NULL, &settings, &counter, error);
    if (status == BT_OK)
        status = counter->scheme->count(counter, &settings, total, error);
    bt_queens_counter_free(counter);
    return bt_settings_conclude(&settings, status, total);
}

bt_status bt_queens_is_joined(const bt_queens *board, const bt_queens_options *options, bt_run *run,
                              bool *joined, bt_error *error)
{
    bt_settings settings = bt_run_settings(run);
    bt_queens_counter *counter;
    *joined = false;
    BT_TRY(open_countable(board, options, NULL, &settings, &counter, error));
    *joined = counter->scheme->uses_kernels && !counter->analysis.infeasible;
    bt_queens_counter_free(counter);
    return BT_OK;
}

/* --- Units --- */

typedef struct board_units {
    bt_units units;
    bt_queens_counter *counter;
} board_units;

static bt_status count_units(bt_units *units, size_t engine, const bt_dispatch *dispatch,
                             const bt_settings *settings, bt_count *sum, bt_error *error)
{
    bt_queens_counter *counter = ((board_units *)units)->counter;
    return counter->scheme->count_units(counter, engine, dispatch, settings, sum, error);
}

static void close_units(bt_units *units)
{
    bt_queens_counter_free(((board_units *)units)->counter);
}

static bt_status cut(board_units *self, const bt_queens *board, const bt_queens_options *options,
                     const char *scheme, uint64_t wanted, bt_run *run, bt_error *error)
{
    bt_settings settings = bt_run_settings(run);
    settings.limit = 0;
    BT_TRY(open_countable(board, options, scheme, &settings, &self->counter, error));
    self->units = (bt_units){
        .scheme = self->counter->scheme->name, .count = count_units, .close = close_units};
    BT_TRY(self->counter->scheme->cut(self->counter, wanted, run, &self->units, error));
    assert(self->units.divisor > 0 && self->units.engines[0] && self->units.engines[1]);
    return BT_OK;
}

bt_status bt_queens_cut(const bt_queens *board, const bt_queens_options *options,
                        const char *scheme, uint64_t wanted, bt_run *run, bt_units **units,
                        bt_error *error)
{
    BT_TRY(bt_units_new(sizeof(board_units), wanted, units, error));
    return bt_units_finish(units,
                           cut((board_units *)*units, board, options, scheme, wanted, run, error));
}

bt_status bt_queens_units(const bt_queens *board, const bt_queens_options *options, uint64_t wanted,
                          bt_run *run, bt_units **units, bt_error *error)
{
    return bt_queens_cut(board, options, NULL, wanted, run, units, error);
}
