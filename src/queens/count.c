/* Counts the solutions of a board, whole or by units, and samples them. The work is that of the
 * board's scheme. */
#include "queens/count.h"

#include "base/digest.h"
#include "base/fail.h"
#include "queens/congruence.h"
#include "queens/schemes/selection.h"

#include <assert.h>
#include <string.h>

static bt_status open_countable(const bt_queens *board, const bt_queens_options *options,
                                bt_scheme_request request, const bt_settings *settings,
                                bt_queens_counter **counter, bt_error *error)
{
    if (!bt_queens_is_empty(board) || board->size <= BT_QUEENS_COUNT_MAX)
        return bt_queens_counter_new(board, options, request, settings, counter, error);
    bt_fail(error, BT_BAD_INPUT,
            "an empty board can be counted up to size %d, not %d; give some queens first, or ask "
            "for one solution",
            BT_QUEENS_COUNT_MAX, board->size);
    return BT_BAD_INPUT;
}

/* A count of classes has been checked by its division. */
static bt_status check_count(const bt_queens_counter *counter, const bt_count *total,
                             const bt_settings *settings, bt_error *error)
{
    return counter->options.unique
               ? BT_OK
               : bt_queens_check_congruence(counter->board, total, settings, error);
}

bt_status bt_queens_count(const bt_queens *board, const bt_queens_options *options, bt_run *run,
                          bt_count *total, bt_error *error)
{
    bt_settings settings = bt_run_settings(run);
    bt_queens_counter *counter = NULL;
    bt_status status = open_countable(board, options, (bt_scheme_request){.whole = true}, &settings,
                                      &counter, error);
    if (status == BT_OK)
        status = counter->scheme->count(counter, &settings, total, error);
    if (status == BT_OK)
        status = check_count(counter, total, &settings, error);
    bt_queens_counter_free(counter);
    return bt_settings_conclude(&settings, status, total);
}

/* The two schemes draw different samples, so the choice is the one that rests on the board alone.
 */
bt_status bt_queens_sample(const bt_queens *board, const bt_queens_options *options,
                           uint64_t samples, uint64_t seed, bt_run *run, bt_costed_visit *visit,
                           void *context, bt_error *error)
{
    BT_TRY(BT_CHECK_QUEENS_OPTIONS(options, error));
    if (options && options->unique)
        return bt_fail(error, BT_BAD_INPUT,
                       "samples are drawn from all solutions, so they do not go with 'unique'");
    bt_queens_options plain = {.kernel = options ? options->kernel : NULL};
    bt_sample_request request = {
        .samples = samples, .seed = seed, .visit = visit, .context = context};
    bt_settings settings = bt_run_settings(run);
    bt_queens_counter *counter;
    settings.limit = 0;
    BT_TRY(open_countable(board, &plain, (bt_scheme_request){0}, &settings, &counter, error));
    bt_status status = counter->scheme->sample(counter, &request, &settings, error);
    bt_queens_counter_free(counter);
    return status;
}

bt_status bt_queens_is_joined(const bt_queens *board, const bt_queens_options *options, bt_run *run,
                              bool *joined, bt_error *error)
{
    bt_settings settings = bt_run_settings(run);
    bt_queens_counter *counter;
    *joined = false;
    BT_TRY(open_countable(board, options, (bt_scheme_request){0}, &settings, &counter, error));
    *joined = bt_queens_counter_uses_kernels(counter);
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
    counter->share = units->expected ? (double)units->expected / (double)units->number : 1;
    return counter->scheme->count_units(counter, engine, dispatch, settings, sum, error);
}

static bt_status check_total(const bt_units *units, const bt_count *total, bt_run *run,
                             bt_error *error)
{
    bt_settings settings = bt_run_settings(run);
    return check_count(((const board_units *)units)->counter, total, &settings, error);
}

static void close_units(bt_units *units)
{
    bt_queens_counter_free(((board_units *)units)->counter);
}

static bt_status cut(board_units *self, const bt_queens *board, const bt_queens_options *options,
                     bt_scheme_request request, uint64_t wanted, bt_run *run, bt_error *error)
{
    bt_settings settings = bt_run_settings(run);
    settings.limit = 0;
    BT_TRY(open_countable(board, options, request, &settings, &self->counter, error));
    self->units = (bt_units){.scheme = self->counter->scheme->name,
                             .count = count_units,
                             .close = close_units,
                             .check_total = check_total};
    BT_TRY(self->counter->scheme->cut(self->counter, wanted, run, &self->units, error));
    assert(self->units.divisor > 0 && self->units.engines[0] && self->units.engines[1]);
    const char *fastest = self->units.scheme;
    if (!request.whole)
        BT_TRY(bt_queens_fastest_scheme(self->counter, &settings, &fastest, error));
    self->units.faster_scheme = fastest == self->units.scheme ? NULL : fastest;
    return BT_OK;
}

bt_status bt_queens_cut(const bt_queens *board, const bt_queens_options *options,
                        bt_scheme_request request, uint64_t wanted, bt_run *run, bt_units **units,
                        bt_error *error)
{
    BT_TRY(bt_units_new(sizeof(board_units), wanted, units, error));
    return bt_units_finish(units,
                           cut((board_units *)*units, board, options, request, wanted, run, error));
}

bt_status bt_queens_units(const bt_queens *board, const bt_queens_options *options, uint64_t wanted,
                          bt_run *run, bt_units **units, bt_error *error)
{
    return bt_queens_cut(board, options, (bt_scheme_request){0}, wanted, run, units, error);
}

bt_status bt_queens_check_stored_total(const char *scheme, const char *fingerprint, uint64_t wanted,
                                       const bt_count *total, bt_run *run, bt_error *error)
{
    bt_status status = BT_OK;
    bool found = false, of_queens = false;
    for (const bt_queens_scheme *const *at = bt_queens_schemes; *at; at++)
        of_queens |= (*at)->uses_kernels && strcmp((*at)->name, scheme) == 0;
    for (int size = 2; of_queens && size <= BT_QUEENS_COUNT_MAX && status == BT_OK && !found;
         size++) {
        bt_queens *board;
        bt_units *units;
        BT_TRY(bt_queens_new(size, &board, error));
        status = bt_queens_cut(board, NULL, (bt_scheme_request){.stored = scheme, .whole = true},
                               wanted, run, &units, error);
        if (status == BT_OK &&
            (found = strcmp(bt_digest_hex(bt_units_fingerprint(units)).text, fingerprint) == 0))
            status = bt_units_check_total(units, total, run, error);
        bt_units_free(units);
        bt_queens_free(board);
    }
    return status;
}
