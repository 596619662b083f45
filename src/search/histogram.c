/* A histogram as a sorted array with an unsorted tail, which is merged in whenever it has grown to
 * a quarter of the rest. So adding a row takes logarithmic time on average.
 *
 * Invariant: the top limb of every count is under 2^32, so no merge can carry out of it. */
#include "search/histogram.h"

#include "base/array.h"
#include "search/cost.h"

#include <assert.h>
#include <gmp.h>
#include <stdlib.h>
#include <string.h>

typedef bt_limb word;

enum { BASE, WIDTH, HEADER };

static double cost_in(const word *row)
{
    double cost;
    memcpy(&cost, row, sizeof cost);
    return cost;
}

static word *row_at(const bt_histogram *self, size_t row)
{
    return self->words + HEADER + row * (1 + self->width);
}

void bt_histogram_close(bt_histogram *histogram)
{
    free(histogram->words);
    *histogram = (bt_histogram){0};
}

static bt_status reserve(bt_histogram *self, size_t rows, size_t width, bt_error *error)
{
    BT_TRY(BT_RESERVE(self->words, self->capacity, HEADER + rows * (1 + width), error));
    for (size_t row = self->rows; width > self->width && row--;) {
        word *wider = self->words + HEADER + row * (1 + width);
        memmove(wider, row_at(self, row), (1 + self->width) * sizeof(word));
        memset(wider + 1 + self->width, 0, (width - self->width) * sizeof(word));
    }
    self->width = width;
    return BT_OK;
}

static int compare_rows(const void *a, const void *b)
{
    return (cost_in(a) > cost_in(b)) - (cost_in(a) < cost_in(b));
}

static void sort_tail(bt_histogram *self)
{
    for (size_t row = self->sorted + 1; row < self->rows; row++)
        if (cost_in(row_at(self, row - 1)) > cost_in(row_at(self, row))) {
            qsort(row_at(self, self->sorted), self->rows - self->sorted,
                  (1 + self->width) * sizeof(word), compare_rows);
            return;
        }
}

/* Returns the top limb of the row that it has written or added to. */
static word append_in_order(bt_histogram *self, const word *row)
{
    if (self->rows && cost_in(row_at(self, self->rows - 1)) == cost_in(row)) {
        word *last = row_at(self, self->rows - 1);
        mpn_add_n(last + 1, last + 1, row + 1, (mp_size_t)self->width);
        return last[self->width];
    }
    memcpy(row_at(self, self->rows++), row, (1 + self->width) * sizeof(word));
    return row[self->width];
}

bt_status bt_histogram_sort(bt_histogram *histogram, bt_error *error)
{
    bt_histogram *self = histogram, merged = {0};
    word tops = 0;
    if (self->sorted == self->rows)
        return BT_OK;
    sort_tail(self);
    BT_TRY(reserve(&merged, self->rows, self->width, error));
    for (size_t head = 0, tail = self->sorted; head < self->sorted || tail < self->rows;) {
        bool from_head =
            tail == self->rows ||
            (head < self->sorted && cost_in(row_at(self, head)) < cost_in(row_at(self, tail)));
        tops |= append_in_order(&merged, row_at(self, from_head ? head++ : tail++));
    }
    free(self->words);
    *self = merged;
    self->sorted = self->rows;
    return tops >> 32 ? reserve(self, self->rows, self->width + 1, error) : BT_OK;
}

/* Whole numbers within 2^53 may differ by more than that, so they are shifted as integers. */
static bt_status shift_cost(word *row, int64_t shift, bt_error *error)
{
    int64_t whole = (int64_t)cost_in(row) + shift;
    double cost = (double)whole;
    memcpy(row, &cost, sizeof cost);
    if (llabs(whole) <= (int64_t)BT_COST_EXACT_MAX)
        return BT_OK;
    return bt_fail(error, BT_BAD_INPUT, "a solution's cost is past 2^53; scale the costs down");
}

static bt_status add_rows(bt_histogram *self, const word *rows, size_t count, size_t width,
                          int64_t shift, bt_error *error)
{
    if (!count)
        return BT_OK;
    BT_TRY(reserve(self, self->rows + count, bt_max(self->width, width), error));
    for (; count--; rows += 1 + width) {
        word *added = row_at(self, self->rows++);
        memcpy(added, rows, (1 + width) * sizeof(word));
        memset(added + 1 + width, 0, (self->width - width) * sizeof(word));
        if (shift)
            BT_TRY(shift_cost(added, shift, error));
    }
    if (self->rows == 1)
        self->sorted = 1;
    return 4 * (self->rows - self->sorted) >= self->sorted ? bt_histogram_sort(self, error) : BT_OK;
}

bt_status bt_histogram_add_one(bt_histogram *histogram, double cost, bt_error *error)
{
    word row[2] = {0, 1};
    memcpy(row, &cost, sizeof cost);
    return add_rows(histogram, row, 1, 1, 0, error);
}

bt_status bt_histogram_add(bt_histogram *histogram, double cost, const bt_count *solutions,
                           bt_error *error)
{
    size_t width = solutions->length + (solutions->limbs[solutions->length - 1] >> 32 != 0);
    word *row = calloc(1 + width, sizeof *row);
    if (!row)
        return bt_fail_memory(error);
    memcpy(row, &cost, sizeof cost);
    memcpy(row + 1, solutions->limbs, solutions->length * sizeof *row);
    bt_status status = add_rows(histogram, row, 1, width, 0, error);
    free(row);
    return status;
}

bt_status bt_histogram_move(bt_histogram *into, bt_histogram *from, bt_error *error)
{
    if (from->rows > into->rows) {
        bt_histogram larger = *from;
        *from = *into;
        *into = larger;
    }
    if (from->rows)
        BT_TRY(add_rows(into, row_at(from, 0), from->rows, from->width, 0, error));
    bt_histogram_close(from);
    return BT_OK;
}

void bt_histogram_keep_cheapest(bt_histogram *histogram)
{
    assert(histogram->sorted == histogram->rows);
    histogram->sorted = histogram->rows = bt_min(histogram->rows, 1);
}

double bt_histogram_cost(const bt_histogram *histogram, size_t row)
{
    assert(row < histogram->sorted);
    return cost_in(row_at(histogram, row));
}

bt_count bt_histogram_count(const bt_histogram *histogram, size_t row)
{
    assert(row < histogram->sorted);
    return bt_count_of_row(row_at(histogram, row) + 1, histogram->width);
}

bt_status bt_histogram_to_value(bt_histogram *histogram, double base, bt_memo_value *value,
                                bt_error *error)
{
    BT_TRY(bt_histogram_sort(histogram, error));
    BT_TRY(reserve(histogram, histogram->rows, histogram->width, error));
    histogram->words[BASE] = (word)(int64_t)base;
    histogram->words[WIDTH] = histogram->width;
    *value = (bt_memo_value){.words = histogram->words,
                             .length = HEADER + histogram->rows * (1 + histogram->width)};
    return BT_OK;
}

bt_status bt_histogram_add_value(bt_histogram *histogram, double base, bt_memo_value value,
                                 bt_error *error)
{
    assert(value.length >= HEADER && bt_cost_is_whole(base));
    size_t width = (size_t)value.words[WIDTH];
    return add_rows(histogram, value.words + HEADER, (value.length - HEADER) / (1 + width), width,
                    (int64_t)base - (int64_t)value.words[BASE], error);
}
