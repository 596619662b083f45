/*
 * The number of solutions for each cost, with counts of any size. All zeros is
 * the empty histogram.
 */
#ifndef BT_SEARCH_HISTOGRAM_H
#define BT_SEARCH_HISTOGRAM_H

#include "base/count.h"
#include "search/memo.h"

typedef struct bt_histogram {
    bt_limb *words; /* a header, and then the rows: a cost, and `width` limbs */
    size_t rows, width, capacity;
    size_t sorted; /* these first rows have ascending costs, all different */
} bt_histogram;

/* Leaves it empty. */
void bt_histogram_close(bt_histogram *histogram);

bt_status bt_histogram_add_one(bt_histogram *histogram, double cost, bt_error *error);
bt_status bt_histogram_add(bt_histogram *histogram, double cost, const bt_count *solutions,
                           bt_error *error);
/* Adds `from` to `into`, and closes it. */
bt_status bt_histogram_move(bt_histogram *into, bt_histogram *from, bt_error *error);

/* Sorts all the rows, and merges those of one cost. */
bt_status bt_histogram_sort(bt_histogram *histogram, bt_error *error);
/* These three are for one that is sorted. The count borrows its limbs. */
void bt_histogram_keep_cheapest(bt_histogram *histogram);
double bt_histogram_cost(const bt_histogram *histogram, size_t row);
bt_count bt_histogram_count(const bt_histogram *histogram, size_t row);

/* A histogram of whole costs as the value of a subproblem, which was reached at the cost `base`.
 * The value borrows its words. */
bt_status bt_histogram_to_value(bt_histogram *histogram, double base, bt_memo_value *value,
                                bt_error *error);
/* Adds such a value, for the same subproblem reached at the cost `base`. */
bt_status bt_histogram_add_value(bt_histogram *histogram, double base, bt_memo_value value,
                                 bt_error *error);

static inline size_t bt_histogram_bytes(const bt_histogram *histogram)
{
    return histogram->capacity * sizeof *histogram->words;
}

#endif
