/* The sieve on wide words. Words that use a diagonal need only meet those that do not, and after
 * that split the diagonal matters on neither side. Splitting goes on until the diagonals that still
 * matter fit a narrow word. */
#include "queens/join/sieve.h"

#include "base/array.h"
#include "base/bits.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLE = 128, FEW_WORDS = 4, FEW_PAIRS = 512, SHORT_LIST = 2000 };

bt_status bt_sieve_open(bt_sieve *sieve, bt_error *error)
{
    size_t room = sieve->narrow_limit + BT_SLACK;
    sieve->pools[0] = calloc((2 + BT_STREAMS) * room, sizeof(uint32_t));
    sieve->tables = aligned_alloc(BT_TABLES_ALIGNMENT, BT_TABLES_BYTES);
    if (!sieve->pools[0] || !sieve->tables)
        return bt_fail_memory(error);
    sieve->pools[1] = sieve->pools[0] + room;
    sieve->streams = sieve->pools[1] + room;
    return BT_OK;
}

void bt_sieve_close(bt_sieve *sieve)
{
    free(sieve->spare.items);
    free(sieve->pools[0]);
    free(sieve->tables);
}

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

static void tally_wide(const bt_sieve *self, bt_span list, bt_tally *halves)
{
    uint32_t sample[2][SAMPLE];
    for (size_t i = 0; i < SAMPLE; i++) {
        uint64_t word = list.items[i * list.length / SAMPLE];
        sample[0][i] = (uint32_t)word;
        sample[1][i] = (uint32_t)(word >> 32);
    }
    for (int half = 0; half < 2; half++)
        self->kernel->tally(sample[half], SAMPLE, SAMPLE, &halves[half]);
}

/* The live bit that rules out the most pairs. */
static uint64_t busiest_bit(const bt_sieve *self, bt_span words, bt_span stream, uint64_t live)
{
    bt_tally in_pool[2], in_stream[2];
    tally_wide(self, words, in_pool);
    tally_wide(self, stream, in_stream);
    uint32_t best = 0;
    for (; live; live &= live - 1) {
        uint32_t bit = (uint32_t)bt_bits_first(live);
        uint32_t ruled_out = in_pool[bit / 32].uses[bit % 32] * in_stream[bit / 32].uses[bit % 32];
        best = (uint32_t)bt_max(best, ruled_out << 6 | bit);
    }
    return UINT64_C(1) << best % 64;
}

/* A pool moves between its home and a spare buffer at each split, and keeps its place in them. */
typedef struct pool {
    bt_span words;
    uint64_t *other;
    bool away;
} pool;

/* The words that avoid `bit`: copied to the room if they are sure to fit, and otherwise moved to
 * the front of the stream. */
static bt_span avoiding(const bt_sieve *self, bt_span stream, uint64_t bit, bt_span *room)
{
    if (stream.length <= room->length) {
        bt_span kept = {room->items,
                        self->kernel->filter_wide(stream.items, stream.length, bit, room->items)};
        *room = (bt_span){room->items + kept.length, room->length - kept.length};
        return kept;
    }
    size_t kept = 0;
    for (size_t i = 0; i < stream.length; i++) {
        uint64_t word = stream.items[i];
        stream.items[i] = stream.items[kept];
        stream.items[kept] = word;
        kept += !(word & bit);
    }
    return (bt_span){stream.items, kept};
}

static bool is_tiny(bt_span words, bt_span stream)
{
    return words.length <= FEW_WORDS || words.length * stream.length <= FEW_PAIRS;
}

/* Each call has one live bit fewer than its caller, which bounds the recursion. */
static uint64_t count_wide(bt_sieve *self, pool from, bt_span stream, uint64_t live, bt_span room)
{
    bt_span words = from.words;
    if (bt_sieve_stopped(self))
        return 0;
    bool narrow = bt_bits_count(live) <= 32 && (words.length <= self->narrow_limit || !live);
    if (narrow || is_tiny(words, stream)) {
        if (from.away)
            memcpy(from.other, words.items, words.length * sizeof *words.items);
        return is_tiny(words, stream) ? count_plainly(words, stream)
                                      : count_narrowed(self, words, stream, live);
    }
    uint64_t bit = busiest_bit(self, words, stream, live);
    size_t cut = self->kernel->split_wide(words.items, words.length, bit, from.other);
    pool without = {{from.other, cut}, words.items, !from.away};
    pool with = {{from.other + cut, words.length - cut}, words.items + cut, !from.away};
    bt_span room_left = room, rest = avoiding(self, stream, bit, &room_left);
    uint64_t pairs = count_wide(self, with, rest, live ^ bit, room_left);
    return pairs + count_wide(self, without, stream, live ^ bit, room);
}

/* The longer list makes the better pool, since the sieve then goes deeper. But every block has a
 * fixed cost, which a short stream does not repay. */
static bool makes_better_pool(size_t length, size_t other)
{
    return bt_min(length, other) < SHORT_LIST ? length < other : length > other;
}

bt_status bt_sieve_count(bt_sieve *sieve, bt_span first, bt_span second, uint64_t *pairs,
                         bt_error *error)
{
    bool in_order = makes_better_pool(first.length, second.length);
    bt_span words = in_order ? first : second, stream = in_order ? second : first;
    bt_words *spare = &sieve->spare;
    BT_TRY(bt_words_reserve(spare, words.length + 2 * stream.length, error));
    bt_span room = {spare->items + words.length, spare->capacity - words.length};
    uint64_t live = sieve->kernel->bits_used(words.items, words.length) &
                    sieve->kernel->bits_used(stream.items, stream.length);
    *pairs = count_wide(sieve, (pool){words, spare->items, false}, stream, live, room);
    return bt_sieve_stopped(sieve) ? BT_CANCELLED : BT_OK;
}
