/* A kernel's loops over bit planes, written once. The including file supplies:
 *
 *   plane        a vector of 32-bit lanes, holding one bit for each word of a block
 *   plane_sums   a vector of 64-bit lanes, of the same size
 *   add_planes   a carry-save adder: adds two planes to `*sum`, and returns the carries
 *   count_plane  the number of bits set, spread over the lanes in any way
 *
 * To match, a block is transposed into one plane for each diagonal. For each byte of a word, a
 * table then gives the plane of the block's words that avoid all of that byte's diagonals. One word
 * meets the whole block in four look-ups: the method of the Four Russians. */
#include "base/array.h"
#include "queens/kernels/kernel.h"

#include <assert.h>
#include <string.h>

enum {
    LANES = sizeof(plane) / sizeof(uint32_t),
    BLOCK = 32 * LANES,
    PLANE_SHIFT = LANES == 4   ? 4
                  : LANES == 8 ? 5
                               : 6,
    STRIDE = 16,  /* meetings added up together */
    BATCH = 256,  /* words turned into offsets together */
    NO_FIT = 256, /* a spare entry of the last table, which pads a batch */
};

static inline plane load_plane(const uint32_t *from)
{
    plane words;
    memcpy(&words, from, sizeof words);
    return words;
}

/* Counts in nibbles, and every 15 vectors moves the counts to 16 bits. */
static void tally(const uint32_t *list, size_t length, size_t sample, bt_tally *result)
{
    size_t vectors = length / LANES, step = vectors / (sample / LANES + 1) + 1;
    plane sums[16] = {{0}};
    result->sampled = (uint32_t)((vectors + step - 1) / step * LANES);
    for (size_t at = 0; at < vectors;) {
        plane nibbles[4] = {{0}};
        for (int i = 0; i < 15 && at < vectors; i++, at += step)
            for (int bit = 0; bit < 4; bit++)
                nibbles[bit] += load_plane(list + at * LANES) >> bit & 0x11111111;
        for (int bit = 0; bit < 16; bit++)
            sums[bit] += nibbles[bit % 4] >> bit / 4 * 4 & 0x000f000f;
    }
    for (int bit = 0; bit < 16; bit++) {
        uint32_t both = 0;
        for (int lane = 0; lane < LANES; lane++)
            both += sums[bit][lane];
        result->uses[bit] = both & 0xffff;
        result->uses[bit + 16] = both >> 16;
    }
}

static inline void swap_bits(plane *planes, int count, int apart, int distance, uint32_t mask)
{
    for (int i = 0; i < count; i++) {
        if (i & apart)
            continue;
        plane moved = (planes[i] >> distance ^ planes[i + apart]) & mask;
        planes[i + apart] ^= moved;
        planes[i] ^= moved << distance;
    }
}

/* Transposes a 32 by 32 matrix of bits in each lane. The swaps are grouped to stay in registers. */
static inline void transpose(const uint32_t *block, plane *planes)
{
    for (size_t first = 0; first < 8; first++) {
        plane four[4];
        for (size_t i = 0; i < 4; i++)
            four[i] = load_plane(block + (first + 8 * i) * LANES);
        swap_bits(four, 4, 2, 16, 0x0000ffff);
        swap_bits(four, 4, 1, 8, 0x00ff00ff);
        for (size_t i = 0; i < 4; i++)
            planes[first + 8 * i] = four[i];
    }
    for (size_t first = 0; first < 32; first += 8) {
        swap_bits(planes + first, 8, 4, 4, 0x0f0f0f0f);
        swap_bits(planes + first, 8, 2, 2, 0x33333333);
        swap_bits(planes + first, 8, 1, 1, 0x55555555);
    }
}

/* The places in a plane of a block's first `length` words. */
static inline plane real_words(size_t length)
{
    plane real;
    for (size_t lane = 0; lane < LANES; lane++)
        real[lane] = bt_bits_below((int)((length + LANES - 1 - lane) / LANES));
    return real;
}

/* Fills four entries, for the subsets of two diagonals. */
static inline void fill_four(plane *table, plane first, plane one, plane two)
{
    table[0] = first;
    table[1] = first & ~one;
    table[2] = first & ~two;
    table[3] = first & ~one & ~two;
}

static inline void fill_sixteen(plane *table, plane first, const plane *uses)
{
    plane one = uses[0], two = uses[1], four = uses[2], eight = uses[3];
    fill_four(table, first, one, two);
    fill_four(table + 4, first & ~four, one, two);
    fill_four(table + 8, first & ~eight, one, two);
    fill_four(table + 12, first & ~four & ~eight, one, two);
}

/* The sieve removes bits of the high nibble first, and the entries that have one are never read. */
static inline void fill_table(plane *restrict table, const plane *uses, uint32_t live, plane real)
{
    plane high[16];
    fill_sixteen(high, real, uses + 4);
    size_t wanted = live >> 4 & 15, set = 0;
    do {
        fill_sixteen(table + 16 * set, high[set], uses);
        set = (set - wanted) & wanted;
    } while (set);
}

/* A word's bytes as offsets into the tables: 0 and 2 in `even`, 1 and 3 in `odd`. */
typedef struct offsets {
    uint32_t even[BATCH + STRIDE], odd[BATCH + STRIDE];
} offsets;

static inline void find_offsets(const uint32_t *list, size_t length, uint32_t live, offsets *out)
{
    uint32_t even_mask = (live & 0x00ff00ff) << PLANE_SHIFT;
    uint32_t odd_mask = (live >> 8 & 0x00ff00ff) << PLANE_SHIFT;
    for (size_t at = 0; at < length; at += LANES) {
        plane words = load_plane(list + at);
        plane even = words << PLANE_SHIFT & even_mask, odd = words >> (8 - PLANE_SHIFT) & odd_mask;
        memcpy(out->even + at, &even, sizeof even);
        memcpy(out->odd + at, &odd, sizeof odd);
    }
    for (size_t at = length; at < length + STRIDE; at++) {
        out->even[at] = 0;
        out->odd[at] = (uint32_t)NO_FIT << PLANE_SHIFT << 16;
    }
}

static inline plane look_up(const plane *tables, size_t byte, size_t offset)
{
    return *(const plane *)((const char *)(tables + 256 * byte) + offset);
}

/* The words of the block that fit word `at` of the batch. */
static inline plane meet(const plane *tables, const offsets *batch, size_t at)
{
    size_t even = batch->even[at], odd = batch->odd[at];
    return look_up(tables, 0, even & 0xffff) & look_up(tables, 1, odd & 0xffff) &
           look_up(tables, 2, even >> 16) & look_up(tables, 3, odd >> 16);
}

/* For each place in a plane, a count in binary. Harley and Seal's method. */
typedef struct counter {
    plane ones, twos, fours, eights;
    plane_sums sixteens;
} counter;

static inline plane meet_two(counter *sum, const plane *tables, const offsets *batch, size_t at)
{
    return add_planes(&sum->ones, meet(tables, batch, at), meet(tables, batch, at + 1));
}

static inline plane meet_four(counter *sum, const plane *tables, const offsets *batch, size_t at)
{
    plane first = meet_two(sum, tables, batch, at);
    return add_planes(&sum->twos, first, meet_two(sum, tables, batch, at + 2));
}

static inline plane meet_eight(counter *sum, const plane *tables, const offsets *batch, size_t at)
{
    plane first = meet_four(sum, tables, batch, at);
    return add_planes(&sum->fours, first, meet_four(sum, tables, batch, at + 4));
}

static inline uint64_t read_counter(const counter *sum)
{
    plane_sums lanes = (sum->sixteens << 4) + (count_plane(sum->eights) << 3) +
                       (count_plane(sum->fours) << 2) + (count_plane(sum->twos) << 1) +
                       count_plane(sum->ones);
    uint64_t total = 0;
    for (int lane = 0; lane < LANES / 2; lane++)
        total += lanes[lane];
    return total;
}

__attribute__((flatten)) static uint64_t meet_all(const plane *tables, const uint32_t *list,
                                                  size_t length, uint32_t live)
{
    counter sum = {.ones = {0}};
    _Alignas(plane) offsets batch;
    for (size_t first = 0; first < length; first += BATCH) {
        size_t count = bt_min(length - first, BATCH);
        find_offsets(list + first, count, live, &batch);
        for (size_t at = 0; at < count; at += STRIDE) {
            plane eights = meet_eight(&sum, tables, &batch, at);
            sum.sixteens += count_plane(
                add_planes(&sum.eights, eights, meet_eight(&sum, tables, &batch, at + 8)));
        }
    }
    return read_counter(&sum);
}

static uint64_t match(const uint32_t *block, size_t block_length, const uint32_t *list,
                      size_t length, uint32_t live, void *space)
{
    assert(block_length > 0 && block_length <= BLOCK);
    assert((uintptr_t)space % sizeof(plane) == 0);
    plane uses[32], *tables = space, real = real_words(block_length);
    transpose(block, uses);
    for (size_t byte = 0; byte < 4; byte++)
        fill_table(tables + 256 * byte, uses + 8 * byte, live >> 8 * byte, real);
    tables[3 * 256 + NO_FIT] = (plane){0};
    return meet_all(tables, list, length, live);
}

static const bt_kernel KERNEL = {
    .block = BLOCK,
    .unite = unite,
    .bits_used = bits_used,
    .partition = partition,
    .narrow = narrow,
    .tally = tally,
    .split = split,
    .filter = filter,
    .match = match,
    .colours = &COLOUR_KERNEL,
};
