/* A kernel's loops for the colour split, written once. The last two queens are counted by bit
 * slicing: a plane has one bit of many words, and an AND of two planes tests a pair of squares
 * against all of those words. Each byte of a plane holds only four, so that one table look-up
 * counts them.
 *
 * Beside what lists.h needs, the including file supplies:
 *
 *   shorts               a vector of PARTS parts, each of eight 16-bit lanes
 *   load_parts           takes two words of one list into each part, with their bytes interleaved.
 *                        Parts take the first and the second list in turn, and after each turn they
 *                        move on by eight words.
 *   zip_low, zip_high    interleave the lanes of two vectors, within each part
 *   count_nibbles        the number of bits in each byte, which is below 16
 *   add_counts           adds up the bytes of each list, into counts that saturate */
#include "base/machine.h"
#include "queens/kernels/colour_kernel.h"

#include <assert.h>
#include <string.h>

enum {
    LANES_AT_ONCE = PARTS == 1 ? 8 : BT_LANES,
    WORDS_AT_ONCE = 64 * PARTS / LANES_AT_ONCE, /* of each list, in one plane */
    MOST_PLANES = 12,                           /* for each square, before they are counted */
};

typedef short signed_shorts __attribute__((vector_size(sizeof(shorts))));

static void extend(const bt_lane_lists *from, uint64_t queen, uint64_t *ends[BT_LANES])
{
    const uint64_t *in = from->words;
    for (size_t lane = 0; lane < BT_LANES; lane++) {
        assert(from->lengths[lane] % BT_LANE_STEP == 0);
        uint64_t *out = ends[lane];
        for (const uint64_t *end = in + from->lengths[lane]; in < end; in += BT_LANE_STEP)
#pragma GCC unroll 8
            for (size_t i = 0; i < BT_LANE_STEP; i += WIDES) {
                wides words = load_wides(in + i);
                unsigned fits = wide_zeros(words & queen);
                wide_pack(out, words | queen, fits);
                out += count_lanes(fits);
            }
        ends[lane] = out;
    }
}

/* --- Transposing --- */

BT_INLINE void zip_all(const shorts in[8], shorts out[8])
{
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        out[2 * i] = zip_low(in[i], in[i + 4]);
        out[2 * i + 1] = zip_high(in[i], in[i + 4]);
    }
}

BT_INLINE void exchange_bits(shorts *low, shorts *high, int distance, uint16_t mask)
{
    shorts differing = ((*low >> distance) ^ *high) & mask;
    *high ^= differing;
    *low ^= differing << distance;
}

/* Bit h of byte b of a lane stands for its word 2h + b. This has those of the words that exist. */
BT_INLINE shorts existing_words(signed_shorts left)
{
    shorts bits = {0};
#pragma GCC unroll 8
    for (short word = 0; word < 8; word++)
        bits |= (shorts)(left > word) & (uint16_t)(1 << (word / 2 + word % 2 * 8));
    return bits;
}

/* How many words each lane has from its part's first, or enough to fill all the planes. */
BT_INLINE signed_shorts words_left(const uint32_t *lengths, uint32_t first)
{
    signed_shorts left = {0};
    for (uint32_t i = 0; i < 8 * PARTS; i++) {
        int32_t words = (int32_t)(lengths[i % LANES_AT_ONCE] - first - i / LANES_AT_ONCE * 8);
        left[i] = (short)(words < 0 ? 0 : words < INT16_MAX ? words : INT16_MAX);
    }
    return left;
}

/* A rising diagonal's plane has the words in which it is open, and a falling one's those in which
 * it is taken. The upper nibbles of the latter are left as they come. */
BT_INLINE void transpose_words(uint64_t *const *lists, size_t first, shorts existing,
                               shorts planes[64])
{
    shorts bytes[4][8];
    for (size_t pair = 0; pair < 4; pair++) {
        shorts a[8], b[8];
#pragma GCC unroll 8
        for (size_t lane = 0; lane < 8; lane++)
            a[lane] = load_parts(lists[lane] + first + 2 * pair,
                                 lists[(lane + 8) % LANES_AT_ONCE] + first + 2 * pair);
        zip_all(a, b);
        zip_all(b, a);
        zip_all(a, bytes[pair]);
    }
#pragma GCC unroll 8
    for (size_t byte = 0; byte < 8; byte++) {
        shorts bits[4] = {bytes[0][byte], bytes[1][byte], bytes[2][byte], bytes[3][byte]};
        exchange_bits(&bits[0], &bits[1], 1, 0x5555);
        exchange_bits(&bits[2], &bits[3], 1, 0x5555);
        exchange_bits(&bits[0], &bits[2], 2, 0x3333);
        exchange_bits(&bits[1], &bits[3], 2, 0x3333);
#pragma GCC unroll 8
        for (size_t bit = 0; bit < 8; bit++) {
            shorts taken = bits[bit % 4] >> (bit & 4);
            planes[8 * byte + bit] = byte < 4 ? ~taken & existing : taken;
        }
    }
}

/* Writes a plane for each square of the tail, row by row and `depth` apart. */
BT_INLINE void find_open_squares(const shorts planes[64], const bt_tail *tail, size_t depth,
                                 shorts *open)
{
    const uint8_t *columns = tail->columns, *end = columns + tail->column_count;
    for (size_t i = 0, count = tail->row_count; i < count; i++) {
        bt_class_row row = tail->rows[i];
        const shorts *rising = planes + row.rising, *falling = planes + row.falling;
        for (const uint8_t *column = columns; column < end; column++, open += depth)
            *open = row.open >> *column & 1 ? rising[*column] & ~falling[*column] : (shorts){0};
    }
}

/* --- Counting --- */

/* `open` has `depth` planes for each square of the tail: the words that leave it open. */
BT_INLINE void count_pairs(const shorts *open, size_t depth, const bt_tail *tail,
                           bt_lane_counts *counts, size_t lane)
{
    const bt_tail_pair *rows = tail->row_pairs, *rows_end = rows + tail->row_pair_count;
    const bt_tail_pair *columns_end = tail->column_pairs + tail->column_pair_count;
    for (size_t width = tail->column_count * depth; rows < rows_end; rows++) {
        const shorts *upper = open + rows->first * width, *lower = open + rows->second * width;
        bt_lane_counts *table = counts + rows->offset;
        uint8_t distance = rows->distance;
        for (const bt_tail_pair *columns = tail->column_pairs; columns < columns_end; columns++) {
            if (columns->distance == distance)
                continue;
            size_t left = columns->first * depth, right = columns->second * depth;
            shorts sum = {0};
#pragma GCC unroll 12
            for (size_t i = 0; i < depth; i++)
                sum += count_nibbles(upper[left + i] & lower[right + i]) +
                       count_nibbles(upper[right + i] & lower[left + i]);
            add_counts(table[columns->offset].lanes + lane, sum);
        }
    }
}

/* A constant depth unrolls the innermost loop, which is short. */
__attribute__((noinline)) static void count_pairs_of_depth(const shorts *open, size_t depth,
                                                           const bt_tail *tail,
                                                           bt_lane_counts *counts, size_t lane)
{
    _Static_assert(MOST_PLANES == 12, "each depth has a case, and a byte holds 8 for each plane");
#define DEPTH(planes)                                                                              \
    case planes:                                                                                   \
        count_pairs(open, planes, tail, counts, lane);                                             \
        break
    switch (depth) {
        DEPTH(1);
        DEPTH(2);
        DEPTH(3);
        DEPTH(4);
        DEPTH(5);
        DEPTH(6);
        DEPTH(7);
        DEPTH(8);
        DEPTH(9);
        DEPTH(10);
        DEPTH(11);
        DEPTH(12);
    default:
        assert(!depth);
    }
#undef DEPTH
}

static void count_tails_of_lanes(uint64_t *const *lists, const uint32_t *lengths,
                                 const bt_tail *tail, bt_lane_counts *counts, size_t lane)
{
    shorts planes[64], open[BT_TAIL_ROWS_MAX * BT_TAIL_COLUMNS_MAX * MOST_PLANES];
    uint32_t longest = 0, first = 0;
    for (size_t i = 0; i < LANES_AT_ONCE; i++)
        longest = lengths[i] > longest ? lengths[i] : longest;
    for (size_t left = (longest + WORDS_AT_ONCE - 1) / WORDS_AT_ONCE, depth; left; left -= depth) {
        depth = left <= MOST_PLANES ? left : left < 2 * MOST_PLANES ? left / 2 : MOST_PLANES;
        signed_shorts words = words_left(lengths, first);
        for (size_t i = 0; i < depth; i++, first += WORDS_AT_ONCE, words -= (short)WORDS_AT_ONCE) {
            transpose_words(lists, first, existing_words(words), planes);
            find_open_squares(planes, tail, depth, open + i);
        }
        count_pairs_of_depth(open, depth, tail, counts, lane);
    }
}

static void count_tails(uint64_t *const lists[BT_LANES], const uint32_t lengths[BT_LANES],
                        const bt_tail *tail, bt_lane_counts *counts)
{
    assert(tail->row_count <= BT_TAIL_ROWS_MAX && tail->column_count <= BT_TAIL_COLUMNS_MAX);
    for (size_t lane = 0; lane < BT_LANES; lane += LANES_AT_ONCE)
        count_tails_of_lanes(lists + lane, lengths + lane, tail, counts, lane);
}

static uint16_t multiply(const bt_lane_counts *white, const bt_lane_counts *black,
                         const bt_factors *factors, size_t count, uint64_t sums[BT_LANES])
{
    uint64_t own[BT_LANES] = {0};
    uint16_t most[BT_LANES] = {0}, greatest = 0;
    for (const bt_factors *at = factors; at < factors + count; at++) {
        const uint16_t *a = white[at->white].lanes, *b = black[at->black].lanes;
#pragma GCC unroll 1
        for (size_t lane = 0; lane < BT_LANES; lane++) {
            uint32_t product = (uint32_t)a[lane] * b[lane];
            uint16_t larger = a[lane] > b[lane] ? a[lane] : b[lane];
            own[lane] += product;
            most[lane] = larger > most[lane] ? larger : most[lane];
        }
    }
    memcpy(sums, own, sizeof own);
    for (size_t lane = 0; lane < BT_LANES; lane++)
        greatest = most[lane] > greatest ? most[lane] : greatest;
    return greatest;
}

static const bt_colour_kernel COLOUR_KERNEL = {
    .extend = extend, .count_tails = count_tails, .multiply = multiply};
