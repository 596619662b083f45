/* Holds one kernel, with the join and the colour split around it, equal to plain code. It needs
 * nothing but libc, so that it can be cross-compiled and run under emulation.
 *
 * Usage: kernel_check NAME. Exits 77 if this CPU cannot run that kernel. */
#include "boards.h"
#include "colour_check.h"
#include "known.h"
#include "queens/join/cpu_worker.h"
#include "queens/join/sieve.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const bt_kernel *kernel;
static int comparisons;

static void expect(uint64_t got, uint64_t expected, const char *what, int trial)
{
    comparisons++;
    if (got == expected)
        return;
    printf("%s %d: got %" PRIu64 ", expected %" PRIu64 "\n", what, trial, got, expected);
    exit(1);
}

static bt_span random_words(bt_random *random, uint64_t bits, int thinning)
{
    static const int LENGTHS[] = {3, 40, 600, 3000};
    size_t length = (size_t)bt_random_below(random, LENGTHS[bt_random_below(random, 4)]);
    bt_span list = {calloc(length + BT_SLACK, sizeof(uint64_t)), length};
    for (size_t i = 0; list.items && i < length; i++) {
        list.items[i] =
            bits & (thinning ? ~UINT64_C(0) : ~bt_random_next(random) | ~UINT64_C(0xff));
        for (int j = 0; j < thinning; j++)
            list.items[i] &= bt_random_next(random);
    }
    return list;
}

/* From no bits to all 64, and from words that nearly all fit to words that nearly all clash. */
static void check_sieve(bt_random *random, int trial)
{
    uint64_t bits = trial % 5 ? ~UINT64_C(0) >> bt_random_below(random, 64) : 0;
    if (trial % 3 == 0)
        bits = bt_random_next(random) | (trial % 2 ? bt_random_next(random) : 0);
    bt_span first = random_words(random, bits, bt_random_below(random, 5));
    bt_span second = random_words(random, bits, bt_random_below(random, 5));
    uint64_t expected = 0, pairs = 0;
    for (size_t i = 0; i < first.length; i++)
        for (size_t j = 0; j < second.length; j++)
            expected += !(first.items[i] & second.items[j]);
    bt_sieve sieve = {.kernel = kernel,
                      .stop = NULL,
                      .narrow_pairs = UINT64_C(1) << bt_random_below(random, 28),
                      .narrow_limit = trial % 7 ? 3000 : 700};
    expect(bt_sieve_open(&sieve, NULL), BT_OK, "opening the sieve", trial);
    for (int again = 0; again < 2; again++) { /* the first count must not lose a word */
        expect(bt_sieve_count(&sieve, first, second, &pairs), BT_OK, "sieving", trial);
        expect(pairs, expected, "pairs of random lists", trial);
    }
    bt_sieve_close(&sieve);
    free(first.items);
    free(second.items);
}

static uint64_t join_slices(bt_cpu_worker *cpu_worker, uint64_t set, int cuts, int trial)
{
    uint64_t total = 0, result = 0;
    for (uint64_t number = 0; number >> cuts == 0; number++, total += result)
        expect(bt_cpu_worker_count(cpu_worker, set, bt_slice_numbered(cuts, number), &result, NULL),
               BT_OK, "counting a slice", trial);
    return total;
}

/* Counts with ample memory, and again with tiny limits on the portable kernel. The two must agree
 * set by set. */
static uint64_t join(const bt_squares *squares, bt_cpu_worker_limits tiny, int trial)
{
    static bt_plan plan;
    bt_plan_init(&plan, squares);
    bt_cpu_worker *ample = NULL, *cramped = NULL;
    bt_cpu_worker_new(&plan, kernel, bt_cpu_worker_limits_for(16 << 20), NULL, &ample, NULL);
    bt_cpu_worker_new(&plan, trial % 2 ? kernel : bt_kernel_portable, tiny, NULL, &cramped, NULL);
    uint64_t total = 0, result = 0;
    for (uint64_t set = 0; set < plan.sets; set++, total += result) {
        expect(bt_cpu_worker_count(ample, set, (bt_slice){0}, &result, NULL), BT_OK,
               "counting a set", trial);
        if (plan.sets > 300 && set % 37)
            continue;
        expect(join_slices(cramped, set, (int)(set % 4), trial), result, "slices", trial);
    }
    bt_cpu_worker_free(ample);
    bt_cpu_worker_free(cramped);
    return total;
}

static bt_cpu_worker_limits random_limits(bt_random *random)
{
    size_t piece = 1 + (size_t)bt_random_below(random, 12);
    return (bt_cpu_worker_limits){.list = piece + (size_t)bt_random_below(random, 300),
                                  .narrow = 8 + (size_t)bt_random_below(random, 300),
                                  .cuts = bt_random_below(random, 9),
                                  .narrow_pairs = UINT64_C(1) << bt_random_below(random, 20),
                                  .piece = piece,
                                  .table = (size_t)1 << bt_random_below(random, 10),
                                  .kept_bytes = (size_t)bt_random_below(random, 4000)};
}

static void check_random_board(bt_random *random, int trial)
{
    int size = trial % 2 ? 1 + trial / 2 % 11 : 11 + trial / 2 % 22;
    bt_queens *board = random_board(random, size, size < 20 ? 10 : 13);
    bool infeasible = true;
    bt_queens_is_infeasible(board, &infeasible, NULL);
    if (!infeasible) {
        bt_squares squares = bt_queens_squares(board);
        expect(join(&squares, random_limits(random), trial / 2), brute_force(board, NULL, NULL),
               "random board", trial);
    }
    bt_queens_free(board);
}

int main(int argc, char **argv)
{
#ifdef BT_EMULATED_AVX512
    kernel = bt_kernel_avx512;
#endif
    if (argc != 2)
        return 2;
    if (!kernel && bt_kernel_find(argv[1], &kernel, NULL) != BT_OK)
        return 77;
    bt_random random = {1};
    for (int trial = 0; trial < 400; trial++)
        check_sieve(&random, trial);
    for (int size = 0; size <= KNOWN_MAX; size++) {
        bt_squares squares = bt_squares_all(size);
        for (int trial = 0; trial < (size < 13 ? 6 : 1); trial++)
            expect(join(&squares, random_limits(&random), trial), KNOWN_ALL[size], "size", size);
    }
    for (int trial = 0; trial < 180; trial++)
        check_random_board(&random, trial);
    check_colours(kernel->colours, expect);
    printf("%s: %d comparisons agree; the default here is %s\n", argv[1], comparisons,
           bt_queens_kernel_chosen());
    return 0;
}
