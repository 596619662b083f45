/* Finds prices for the dual bound by matrix scaling. It spreads fractions of queens over the
 * free squares, each the product of its four lines' scales. Lines are scaled in turn, as in
 * Sinkhorn's method, so that a row or column holds one queen and a diagonal at most one. If that
 * is possible the scales settle. If not, some fall for ever, and the rates at which they fall
 * are the prices. */
#include "queens/csp/dual_bound.h"

#include "base/fail.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS_PER_CHECK = 4, PRICE_UNIT = 1 << 24, MANY_SQUARES = 1 << 14 };

typedef struct bt_dual_bound_line line;

/* In queens: scales that leave no more than this too many on the lines have settled. */
static const double SETTLED = 0.02;

static size_t line_count(const bt_residual *residual)
{
    return 2 * residual->size + residual->diagonal_count;
}

size_t bt_dual_bound_bytes(const bt_residual *residual)
{
    return residual->square_count * sizeof(uint32_t[BT_KINDS]) +
           line_count(residual) * (sizeof(line) + sizeof(uint32_t));
}

void bt_dual_bound_close(bt_dual_bound *bound)
{
    free(bound->squares);
    free(bound->live);
    free(bound->lines);
}

static bt_status allocate(bt_dual_bound *self, bt_error *error)
{
    size_t lines = line_count(self->residual);
    self->squares = calloc(self->residual->square_count + 1, sizeof *self->squares);
    self->live = calloc(lines + 1, sizeof *self->live);
    self->lines = calloc(lines + 1, sizeof *self->lines);
    return self->squares && self->live && self->lines ? BT_OK : bt_fail_memory(error);
}

/* --- The free squares --- */

static void gather_row(bt_dual_bound *self, size_t row)
{
    const bt_residual *residual = self->residual;
    for (size_t word = 0; word < residual->words; word++)
        for (uint64_t rest = residual->lines[row * residual->words + word]; rest;
             rest &= rest - 1) {
            uint32_t *lines = self->squares[self->square_count];
            bt_dual_bound_find_lines(
                residual, bt_square_at(row, 64 * word + (size_t)__builtin_ctzll(rest)), lines);
            self->square_count += (self->lines[lines[BT_COLUMN]].state != BT_LINE_TAKEN) &
                                  (self->lines[lines[BT_RISING]].state != BT_LINE_TAKEN) &
                                  (self->lines[lines[BT_FALLING]].state != BT_LINE_TAKEN);
        }
}

/* Scales start from where they last settled, unless they have run wild. */
static void list_live_lines(bt_dual_bound *self)
{
    for (size_t kind = 0, count = 0; kind < BT_KINDS; self->ends[kind++] = count)
        for (size_t i = 0; i < self->square_count; i++) {
            line *at = &self->lines[self->squares[i][kind]];
            assert(at->state != BT_LINE_TAKEN);
            if (at->state == BT_LINE_LIVE)
                continue;
            at->state = BT_LINE_LIVE;
            at->earlier = at->scale = at->kept > 1e-9 && at->kept < 1e9 ? at->kept : 1;
            self->live[count++] = self->squares[i][kind];
        }
}

static void gather(bt_dual_bound *self, const bt_choice *queens, size_t count)
{
    for (size_t i = 0; i < line_count(self->residual); i++)
        self->lines[i].state = BT_LINE_UNSEEN;
    for (size_t i = 0; i < count; i++) {
        uint32_t lines[BT_KINDS];
        bt_dual_bound_find_lines(self->residual, queens[i], lines);
        for (size_t kind = 0; kind < BT_KINDS; kind++)
            self->lines[lines[kind]].state = BT_LINE_TAKEN;
    }
    self->square_count = 0;
    for (size_t row = 0; row < self->residual->size; row++)
        if (self->lines[row].state != BT_LINE_TAKEN)
            gather_row(self, row);
    assert(self->square_count <= self->residual->square_count);
    list_live_lines(self);
    self->work += self->residual->square_count + BT_KINDS * self->square_count;
}

/* --- Scaling --- */

/* Returns how far those lines were from holding what they should. */
static inline double scale_kind(bt_dual_bound *self, size_t kind)
{
    line *lines = self->lines;
    double excess = 0;
    for (size_t i = 0; i < self->square_count; i++) {
        const uint32_t *of = self->squares[i];
        lines[of[kind]].sum +=
            lines[of[kind ^ 1]].scale * lines[of[kind ^ 2]].scale * lines[of[kind ^ 3]].scale;
    }
    for (size_t i = kind ? self->ends[kind - 1] : 0; i < self->ends[kind]; i++) {
        line *at = &lines[self->live[i]];
        double held = at->sum * at->scale;
        excess += held > 1 ? held - 1 : 0;
        double scale = 2 / ((1 + held) * at->sum); /* overshooting settles sooner */
        at->scale = kind < BT_RISING || scale < 1 ? scale : 1;
        at->sum = 0;
    }
    self->work += self->square_count;
    return excess;
}

static double scale_all(bt_dual_bound *self)
{
    double excess = scale_kind(self, BT_ROW);
    excess += scale_kind(self, BT_COLUMN);
    excess += scale_kind(self, BT_RISING);
    return excess + scale_kind(self, BT_FALLING);
}

/* --- The proof --- */

/* In proportion to the logarithm of the fall, nearly. Whatever the scales hold, it is small. */
static int64_t price_of(const line *at)
{
    double z = (at->earlier - at->scale) / (at->earlier + at->scale), square = z * z;
    return square <= 1 ? (int64_t)(PRICE_UNIT * z * (1 + square * (1.0 / 3 + square / 5))) : 0;
}

/* The argument holds for any prices. It counts only on every open row's and column's being live. */
static bool is_proved(bt_dual_bound *self)
{
    assert(self->ends[BT_COLUMN] == 2 * self->ends[BT_ROW]);
    line *lines = self->lines;
    int64_t surplus = 0;
    for (size_t i = 0; i < self->ends[BT_FALLING]; i++) {
        line *at = &lines[self->live[i]];
        at->price = i < self->ends[BT_ROW] ? INT64_MAX : price_of(at);
        at->price = i >= self->ends[BT_COLUMN] && at->price < 0 ? 0 : at->price;
        at->earlier = at->scale;
        surplus += i < self->ends[BT_ROW] ? 0 : at->price;
    }
    for (size_t i = 0; i < self->square_count; i++) {
        const uint32_t *of = self->squares[i];
        int64_t cost =
            lines[of[BT_COLUMN]].price + lines[of[BT_RISING]].price + lines[of[BT_FALLING]].price;
        lines[of[BT_ROW]].price = cost < lines[of[BT_ROW]].price ? cost : lines[of[BT_ROW]].price;
    }
    for (size_t i = 0; i < self->ends[BT_ROW]; i++)
        surplus -= lines[self->live[i]].price;
    self->work += self->square_count;
    return surplus < 0;
}

bt_status bt_dual_bound_refute(bt_dual_bound *bound, const bt_choice *queens, size_t count,
                               int rounds, bool *refuted, bt_error *error)
{
    assert(count <= bound->residual->size);
    if (!bound->lines)
        BT_TRY(allocate(bound, error));
    gather(bound, queens, count);
    *refuted = true;
    if (bound->ends[BT_COLUMN] < 2 * (bound->residual->size - count))
        return BT_OK; /* some row or column has no square at all */
    for (int round = 1; round <= rounds && scale_all(bound) > SETTLED; round++) {
        if (round % ROUNDS_PER_CHECK == 0 && is_proved(bound))
            return BT_OK;
        if (bound->poll && bound->square_count > MANY_SQUARES)
            BT_TRY(bound->poll(bound->context, error));
    }
    *refuted = false;
    for (size_t i = 0; i < bound->ends[BT_FALLING]; i++)
        bound->lines[bound->live[i]].kept = bound->lines[bound->live[i]].scale;
    return BT_OK;
}
