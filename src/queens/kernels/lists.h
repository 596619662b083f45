/* A kernel's loops over lists, written once. The including file supplies:
 *
 *   narrows, wides             vectors of NARROWS 32-bit and WIDES 64-bit words
 *   narrow_zeros, wide_zeros   a bit for each lane that is zero
 *   count_lanes                how many such bits are set
 *   narrow_pack, wide_pack     store the chosen lanes at `front`, writing up to a whole vector
 *   narrow_partition,          the same, and store the other lanes so that they end at `back`
 *   wide_partition
 *   pick_lows, pick_highs      the halves of two vectors of wide words, in one and the same order
 *   store_picked               stores such halves in the order of their words
 *
 * A partition gets a gap of a whole number of vectors, so its two stores never spoil each other. */
#include "base/bits.h"
#include "queens/kernels/kernel.h"

#include <assert.h>
#include <string.h>

static inline narrows load_narrows(const uint32_t *from)
{
    narrows words;
    memcpy(&words, from, sizeof words);
    return words;
}

static inline wides load_wides(const uint64_t *from)
{
    wides words;
    memcpy(&words, from, sizeof words);
    return words;
}

static inline unsigned first_lanes(size_t count, size_t lanes)
{
    return bt_bits_below((int)(count < lanes ? count : lanes));
}

static inline uint64_t *unite_wides(wides words, uint64_t word, unsigned real, uint64_t *out)
{
    unsigned fit = wide_zeros(words & word) & real;
    wide_pack(out, words | word, fit);
    return out + count_lanes(fit);
}

/* The lists are short, so two vectors at a time save many mispredicted ends of loops. */
static size_t unite(const uint64_t *few, size_t few_length, const uint64_t *many,
                    size_t many_length, uint64_t *out)
{
    uint64_t *end = out;
    size_t at = 0;
    for (; at + WIDES < many_length; at += (size_t)2 * WIDES) {
        wides words = load_wides(many + at), more = load_wides(many + at + WIDES);
        unsigned real = first_lanes(many_length - at - WIDES, WIDES);
        for (size_t i = 0; i < few_length; i++) {
            uint64_t word = few[i];
            end = unite_wides(more, word, real, unite_wides(words, word, ~0U, end));
        }
    }
    if (at < many_length) {
        wides words = load_wides(many + at);
        for (size_t i = 0; i < few_length; i++)
            end = unite_wides(words, few[i], first_lanes(many_length - at, WIDES), end);
    }
    return (size_t)(end - out);
}

static uint64_t bits_used(const uint64_t *list, size_t length)
{
    wides lanes = {0};
    size_t at = 0;
    for (; at + (size_t)2 * WIDES <= length; at += (size_t)2 * WIDES)
        lanes |= load_wides(list + at) | load_wides(list + at + WIDES);
    uint64_t used = 0;
    for (int lane = 0; lane < WIDES; lane++)
        used |= lanes[lane];
    for (; at < length; at++)
        used |= list[at];
    return used;
}

/* Where the next words without a bit go, and where those with it end. */
typedef struct gap {
    uint64_t *front, *back;
} gap;

static inline gap partition_wides(gap to, wides words, uint64_t bit)
{
    unsigned chosen = wide_zeros(words & bit);
    wide_partition(to.front, to.back, words, chosen);
    return (gap){to.front + count_lanes(chosen), to.back + count_lanes(chosen) - WIDES};
}

/* Returns where the two kinds meet. */
static inline uint64_t *fill_gap(gap to, const uint64_t *list, uint64_t bit)
{
    size_t length = (size_t)(to.back - to.front), at = 0;
    for (; at < length % WIDES; at++) {
        bool chosen = !(list[at] & bit);
        *to.front = to.back[-1] = list[at];
        to = (gap){to.front + chosen, to.back - !chosen};
    }
    for (; at < length; at += WIDES)
        to = partition_wides(to, load_wides(list + at), bit);
    return to.front;
}

/* A stretch from each end is put aside to make room. Reading on from the end that has less room
 * then leaves enough at both, as in Bramas's vectorised quicksort. */
static size_t partition(uint64_t *list, size_t length, uint64_t bit)
{
    enum { VECTORS = 8, STRETCH = VECTORS * WIDES };
    uint64_t aside[3 * STRETCH], *from = list, *until = list + length;
    gap to = {from, until};
    size_t kept = 0;
    if (length > (size_t)3 * STRETCH) {
        memcpy(aside, from, STRETCH * sizeof *list);
        memcpy(aside + STRETCH, until - STRETCH, STRETCH * sizeof *list);
        from += STRETCH, until -= STRETCH, kept = (size_t)2 * STRETCH;
    }
    while (kept && until - from >= STRETCH) {
        size_t forwards = from - to.front <= STRETCH ? STRETCH : 0;
        const uint64_t *next = forwards ? from : until - STRETCH;
        from += forwards, until -= STRETCH - forwards;
        wides words[VECTORS];
#pragma GCC unroll 8
        for (size_t i = 0; i < VECTORS; i++)
            words[i] = load_wides(next + i * WIDES);
#pragma GCC unroll 8
        for (size_t i = 0; i < VECTORS; i++)
            to = partition_wides(to, words[i], bit);
    }
    assert(kept + (size_t)(until - from) == (size_t)(to.back - to.front));
    assert(to.back - to.front <= (ptrdiff_t)3 * STRETCH);
    memcpy(aside + kept, from, (size_t)(until - from) * sizeof *list);
    return (size_t)(fill_gap(to, aside, bit) - list);
}

/* Four vectors at a time share the cost of setting up each move. */
static void narrow(const uint64_t *list, size_t length, const bt_fold *fold, uint32_t *out)
{
    for (size_t at = 0; at < length; at += (size_t)4 * NARROWS) {
        narrows high[4], words[4];
        for (size_t i = 0; i < 4; i++) {
            high[i] = pick_highs(list + at + i * NARROWS);
            words[i] = pick_lows(list + at + i * NARROWS) & fold->keep;
        }
        for (int move = 0; move < fold->moves; move++) {
            unsigned turn = fold->move[move].turn;
            for (size_t i = 0; i < 4; i++)
                words[i] |= (high[i] << turn | high[i] >> (-turn & 31)) & fold->move[move].into;
        }
        for (size_t i = 0; i < 4; i++)
            store_picked(out + at + i * NARROWS, words[i]);
    }
}

static size_t split(const uint32_t *list, size_t length, uint32_t bits, uint32_t *out)
{
    uint32_t *front = out, *back = out + length;
    size_t at = 0;
    for (; at < length % NARROWS; at++) {
        bool chosen = !(~list[at] & bits);
        *front = back[-1] = list[at];
        front += chosen;
        back -= !chosen;
    }
    for (; at < length; at += NARROWS) {
        narrows words = load_narrows(list + at);
        unsigned chosen = narrow_zeros(~words & bits);
        narrow_partition(front, back, words, chosen);
        front += count_lanes(chosen);
        back -= NARROWS - count_lanes(chosen);
    }
    assert(front == back);
    return (size_t)(front - out);
}

static inline uint32_t *filter_narrows(const uint32_t *from, uint32_t bits, unsigned real,
                                       uint32_t *out)
{
    narrows words = load_narrows(from);
    unsigned chosen = narrow_zeros(words & bits) & real;
    narrow_pack(out, words, chosen);
    return out + count_lanes(chosen);
}

static size_t filter(const uint32_t *list, size_t length, uint32_t bits, uint32_t *out)
{
    uint32_t *end = out;
    size_t at = 0;
#pragma GCC unroll 4
    for (; at + NARROWS <= length; at += NARROWS)
        end = filter_narrows(list + at, bits, ~0U, end);
    end = filter_narrows(list + at, bits, first_lanes(length - at, NARROWS), end);
    return (size_t)(end - out);
}
