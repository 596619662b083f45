/* The sieve counts the disjoint pairs between two lists by divide and conquer. This is its stage
 * for 64-bit (wide) words. Words that use a diagonal need only meet those that do not, and after
 * that split the diagonal matters on neither side. Either list can be the one that is split.
 * Taking the longer keeps the two alike in length, so that many more splits are worth making
 * than if one list were cut all the way down to blocks. Splitting goes on until the lists are
 * short and the diagonals that still matter fit a narrow word. */
#include "queens/join/sieve.h"

#include "base/array.h"
#include "base/bits.h"
#include "queens/join/sieve32.h"

#include <assert.h>

enum {
    SAMPLE = 128,
    LARGE_SAMPLE = 1024, /* for lists so long that the choice of a bit matters more than its cost */
    LONG_LISTS = 100000,
    FEW_WORDS = 4,
    FEW_PAIRS = 512,
    SHORT_LIST = 2000,
};

static uint64_t count_plainly(bt_span few, bt_span many)
{
    uint64_t pairs = 0;
    for (size_t i = 0; i < few.length; i++)
        for (size_t j = 0; j < many.length; j++)
            pairs += !(few.items[i] & many.items[j]);
    return pairs;
}

static uint32_t turn_left(uint32_t bits, unsigned turn)
{
    return bits << turn | bits >> (-turn & 31);
}

/* Each move takes the lowest high bit to the lowest free place, and any others that then land on
 * one. Returns the live bits of a narrow word. */
static uint32_t plan_fold(uint64_t live, bt_fold *fold)
{
    assert(bt_bits_count(live) <= 32);
    uint32_t taken = (uint32_t)live, high = (uint32_t)(live >> 32);
    fold->keep = taken;
    for (fold->moves = 0; high; fold->moves++) {
        unsigned turn = (unsigned)(bt_bits_first(~taken) - bt_bits_first(high)) & 31;
        uint32_t into = turn_left(high, turn) & ~taken;
        fold->move[fold->moves].turn = turn;
        fold->move[fold->moves].into = into;
        taken |= into;
        high &= ~turn_left(into, -turn & 31);
    }
    assert(bt_bits_count(taken) == bt_bits_count(live));
    return taken;
}

static uint64_t count_narrowed(bt_sieve *self, bt_span words, bt_span stream, uint64_t live)
{
    bt_fold fold;
    uint32_t narrow_live = plan_fold(live, &fold);
    size_t limit = self->narrow_limit;
    uint64_t pairs = 0;
    for (size_t j = 0; j < stream.length; j += limit) {
        size_t stream_length = bt_min(limit, stream.length - j);
        self->kernel->narrow(stream.items + j, stream_length, &fold, self->streams);
        for (size_t i = 0; i < words.length && !bt_sieve_stopped(self); i += limit) {
            size_t pool_length = bt_min(limit, words.length - i);
            self->kernel->narrow(words.items + i, pool_length, &fold, self->pools[0]);
            pairs += bt_sieve_count_narrow(self, pool_length, stream_length, narrow_live);
        }
    }
    return pairs;
}

static void tally_wide(const bt_sieve *self, bt_span list, size_t taken, bt_tally *halves)
{
    assert(list.length > 0 && taken <= LARGE_SAMPLE);
    uint32_t sample[2][LARGE_SAMPLE];
    for (size_t i = 0; i < taken; i++) {
        uint64_t word = list.items[i * list.length / taken];
        sample[0][i] = (uint32_t)word;
        sample[1][i] = (uint32_t)(word >> 32);
    }
    for (int half = 0; half < 2; half++)
        self->kernel->tally(sample[half], taken, taken, &halves[half]);
}

/* The live bit that rules out the most pairs. */
static uint64_t busiest_bit(const bt_sieve *self, bt_span one, bt_span other, uint64_t live)
{
    size_t taken = one.length + other.length > LONG_LISTS ? LARGE_SAMPLE : SAMPLE;
    bt_tally in_one[2], in_other[2];
    tally_wide(self, one, taken, in_one);
    tally_wide(self, other, taken, in_other);
    uint32_t best = 0;
    for (; live; live &= live - 1) {
        uint32_t bit = (uint32_t)bt_bits_first(live);
        uint32_t ruled_out = in_one[bit / 32].uses[bit % 32] * in_other[bit / 32].uses[bit % 32];
        best = (uint32_t)bt_max(best, ruled_out << 6 | bit);
    }
    return UINT64_C(1) << best % 64;
}

static bool is_tiny(bt_span one, bt_span other)
{
    return bt_min(one.length, other.length) <= FEW_WORDS || one.length * other.length <= FEW_PAIRS;
}

/* The longer list makes the better pool, since the sieve then goes deeper. But every block has a
 * fixed cost, which a short stream does not repay. */
static bool makes_better_pool(size_t length, size_t other)
{
    return bt_min(length, other) < SHORT_LIST ? length < other : length > other;
}

static uint64_t bits_shared(const bt_sieve *self, bt_span one, bt_span other)
{
    return self->kernel->bits_used(one.items, one.length) &
           self->kernel->bits_used(other.items, other.length);
}

/* Each call has one live bit fewer than its caller, which bounds the recursion. */
static uint64_t count_wide(bt_sieve *self, bt_span one, bt_span other, uint64_t live)
{
    if (bt_sieve_stopped(self))
        return 0;
    if (is_tiny(one, other))
        return count_plainly(one, other);
    bool small = one.length * other.length <= self->narrow_pairs;
    if (small && bt_bits_count(live) > 32)
        live &= bits_shared(self, one, other);
    if (!live)
        return one.length * other.length;
    if (small && bt_bits_count(live) <= 32)
        return makes_better_pool(one.length, other.length) ? count_narrowed(self, one, other, live)
                                                           : count_narrowed(self, other, one, live);
    uint64_t bit = busiest_bit(self, one, other, live);
    assert(bit & live);
    size_t ones = self->kernel->partition(one.items, one.length, bit);
    size_t others = self->kernel->partition(other.items, other.length, bit);
    bt_span cut = ones > others ? one : other, whole = ones > others ? other : one;
    size_t without = bt_max(ones, others);
    bt_span with = {cut.items + without, cut.length - without};
    uint64_t pairs =
        count_wide(self, with, (bt_span){whole.items, bt_min(ones, others)}, live ^ bit);
    return pairs + count_wide(self, (bt_span){cut.items, without}, whole, live ^ bit);
}

bt_status bt_sieve_count(bt_sieve *sieve, bt_span first, bt_span second, uint64_t *pairs)
{
    assert(first.length <= UINT32_MAX && second.length <= UINT32_MAX);
    *pairs = count_wide(sieve, first, second, bits_shared(sieve, first, second));
    return bt_sieve_stopped(sieve) ? BT_CANCELLED : BT_OK;
}
