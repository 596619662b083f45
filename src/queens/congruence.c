/*
 * By Burnside's lemma, the solutions, plus those that a half turn fixes, plus
 * twice those that a quarter turn fixes, are 8 times the number of classes.
 * The last two are counted here by a search that shares nothing with the
 * schemes, and that takes a tiny part of their time.
 */
#include "queens/congruence.h"

#include "base/bits.h"
#include "base/count.h"
#include "base/fail.h"
#include "run/parallel_for.h"

#include <assert.h>

enum { MOST_ON_ONE_THREAD = 22, ROWS_BELOW_A_POLL = 9 };

/* Bit c of `rising` is the diagonal of column c in row 0, and of `falling` that in the last row. */
typedef struct lines {
    uint64_t columns, rising, falling;
} lines;

typedef struct search {
    int size;
    bt_stop *stop;
    uint8_t queens[BT_MASK_SIZE];
} search;

typedef struct residue {
    int size;
    _Atomic uint64_t sum; /* it may wrap, since only its last three bits matter */
} residue;

static uint32_t safe_squares(lines used, int row, int size)
{
    return bt_bits_below(size) &
           ~(uint32_t)(used.columns | used.rising >> row | used.falling >> (size - 1 - row));
}

static lines with_queen(lines used, int row, int column, int size)
{
    uint64_t queen = UINT64_C(1) << column;
    return (lines){used.columns | queen, used.rising | queen << row,
                   used.falling | queen << (size - 1 - row)};
}

static bool is_fixed_by_a_quarter_turn(const search *self)
{
    for (int row = 0; row < self->size; row++)
        if (self->queens[self->queens[row]] != self->size - 1 - row)
            return false;
    return true;
}

/* Places a queen and its image under the half turn in each row from `row` up to the top. Only the
 * `allowed` columns are tried in the first of those, and only the `next` ones in the second. */
static uint64_t weigh_solutions(search *self, lines used, int row, uint32_t allowed, uint32_t next)
{
    int size = self->size, last = size - 1;
    if (row < 0)
        return is_fixed_by_a_quarter_turn(self) ? 3 : 1;
    if (row >= ROWS_BELOW_A_POLL && bt_stop_requested(self->stop))
        return 0;
    /* A queen on a main diagonal, or in the middle column, would attack its image. */
    allowed &= ~(1U << row | 1U << (last - row) | (uint32_t)(size % 2) << size / 2);
    uint64_t sum = 0;
    for (uint32_t rest = allowed & safe_squares(used, row, size); rest; rest &= rest - 1) {
        int column = bt_bits_first(rest);
        self->queens[row] = (uint8_t)column, self->queens[last - row] = (uint8_t)(last - column);
        lines more =
            with_queen(with_queen(used, row, column, size), last - row, last - column, size);
        sum += weigh_solutions(self, more, row - 1, next, UINT32_MAX);
    }
    return sum;
}

/* A part fixes the queens of the two rows just above the middle. A mirror pairs the solutions off,
 * so the first stands in the left half and counts twice. */
static bt_status weigh_part(void *context, uint64_t part, const bt_worker *worker, bt_error *error)
{
    (void)error;
    residue *shared = context;
    int size = shared->size, middle = size / 2;
    search self = {.size = size, .stop = worker ? worker->stop : NULL};
    self.queens[middle] = (uint8_t)middle;
    lines used = size % 2 ? with_queen((lines){0}, middle, middle, size) : (lines){0};
    shared->sum += 2 * weigh_solutions(&self, used, middle - 1, 1U << part / (unsigned)size,
                                       1U << part % (unsigned)size);
    return bt_stop_requested(self.stop) ? BT_CANCELLED : BT_OK;
}

bt_status bt_queens_check_congruence(const bt_queens *board, const bt_count *total,
                                     const bt_settings *settings, bt_error *error)
{
    if (!bt_queens_is_empty(board) || board->size < 2)
        return BT_OK;
    assert(board->size <= BT_MASK_SIZE);
    residue shared = {.size = board->size};
    uint64_t parts = (uint64_t)board->size / 2 * (uint64_t)board->size;
    if (board->size > MOST_ON_ONE_THREAD) {
        bt_progress_tracker progress;
        bt_progress_start_with(&progress, *settings);
        BT_TRY(bt_parallel_for(&progress, parts, weigh_part, &shared, error));
    } else {
        for (uint64_t part = 0; part < parts; part++)
            BT_TRY(weigh_part(&shared, part, NULL, error));
    }
    if ((total->limbs[0] + shared.sum) % 8 == 0)
        return BT_OK;
    return bt_fail(error, BT_SYSTEM_ERROR,
                   "the total for %d queens is wrong, since it fails the check modulo 8; "
                   "'backtrack verify --sample all' finds the faulty units of a ledger",
                   board->size);
}
