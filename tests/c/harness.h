/* cmocka, and the few helpers that every test file wants. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <backtrack/backtrack.h>

#include <stdlib.h>
#include <string.h>

/* Seeded loops take only every seventh trial under ThreadSanitizer. A race shows in any of them,
 * and the other builds check the answers of all. */
#ifndef TRIAL_STEP
#define TRIAL_STEP 1
#endif

#define TEST(name) static void name(void **fixture __attribute__((unused)))
#define OK(call) assert_int_equal(call, BT_OK)

static inline bt_queens *empty_board(int size)
{
    bt_queens *board = NULL;
    OK(bt_queens_new(size, &board, NULL));
    return board;
}

static inline bt_run *run_on(unsigned threads)
{
    bt_run *run = bt_run_new();
    assert_non_null(run);
    bt_run_set_threads(run, threads);
    return run;
}

static inline uint64_t value_of(const bt_count *count)
{
    uint64_t value = 0;
    assert_true(bt_count_to_u64(count, &value));
    return value;
}

/* The number of solutions visited, and a hash that depends on their order. */
typedef struct digest {
    uint64_t count, hash;
} digest;

static inline bool add_to_digest(void *context, const bt_choice *choices, size_t length)
{
    digest *self = context;
    self->count++;
    for (size_t i = 0; i <= length; i++)
        self->hash = (self->hash ^ (i < length ? (uint64_t)choices[i] : 999)) * 0x100000001b3;
    return true;
}

#endif
