/* The laws that the units of any count obey. */
#ifndef TESTS_UNITS_H
#define TESTS_UNITS_H

#include "harness.h"

/* Hands out the units of one remainder, last first. */
typedef struct dealer {
    uint64_t left, step, remainder;
    uint64_t *results; /* each plus one, so that 0 is none */
    bool faulty;
} dealer;

static inline bool deal_unit(void *context, uint64_t units, uint64_t *unit)
{
    (void)units;
    dealer *self = context;
    while (self->left && (self->left - 1) % self->step != self->remainder)
        self->left--;
    *unit = self->left - 1;
    return self->left && self->left--;
}

static inline bt_status note_unit(void *context, uint64_t unit, const bt_count *result,
                                  double seconds, bt_error *error)
{
    (void)error;
    dealer *self = context;
    uint64_t value = 0;
    self->faulty |= !bt_count_to_u64(result, &value) || self->results[unit] || seconds < 0;
    self->results[unit] = value + 1;
    return BT_OK;
}

/* Counts in `parts` calls. The caller frees the results. */
static inline uint64_t *count_by_units(bt_units *units, size_t engine, unsigned threads,
                                       uint64_t parts, uint64_t expected)
{
    uint64_t number = bt_units_number(units), sums = 0, results = 0;
    dealer each = {.step = parts, .results = calloc(number + 1, sizeof(uint64_t))};
    bt_run *run = run_on(threads);
    bt_count *sum = bt_count_new();
    for (; each.remainder < parts; each.remainder++, sums += value_of(sum)) {
        each.left = number;
        OK(bt_units_count(units, engine, &(bt_dispatch){&each, deal_unit, .done = note_unit}, run,
                          sum, NULL));
    }
    for (uint64_t unit = 0; unit < number; unit++) {
        assert_true(each.results[unit]);
        results += each.results[unit] - 1;
    }
    assert_false(each.faulty);
    assert_int_equal(sums, expected * bt_units_divisor(units));
    assert_int_equal(results, sums);
    bt_count_free(sum);
    bt_run_free(run);
    return each.results;
}

/* Two cuts of one input agree unit by unit, on any engine and threads. It frees them. */
static inline void check_units(bt_units *one, bt_units *other, unsigned turn, uint64_t expected)
{
    bt_fingerprint prints[] = {bt_units_fingerprint(one), bt_units_fingerprint(other)};
    assert_memory_equal(&prints[0], &prints[1], sizeof *prints);
    assert_non_null(bt_units_engine(one, 1));
    uint64_t *first = count_by_units(one, 0, 1, 1, expected);
    for (size_t engine = 0; bt_units_engine(other, engine); engine++) {
        uint64_t *again = count_by_units(other, engine, 2 + turn % 5, 1 + turn % 3, expected);
        assert_memory_equal(first, again, (bt_units_number(one) + 1) * sizeof *first);
        free(again);
    }
    free(first);
    bt_units_free(one);
    bt_units_free(other);
}

#endif
