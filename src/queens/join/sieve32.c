/* Counts the disjoint pairs between two lists of 32-bit (narrow) words, called the pool and the
 * stream. The pool is cut into blocks, and each block meets only those words of the stream that
 * avoid the diagonals which all of its own words use.
 *
 * A pool moves between two buffers at each split, and keeps its place in them. Each filtered
 * stream lies just after the one that it came from. */
#include "queens/join/sieve32.h"

#include "base/array.h"
#include "base/bits.h"

#include <assert.h>

enum {
    POOL_SAMPLE = 600,
    STREAM_SAMPLE = 120,
    SHORT_STREAM = 64, /* meeting it costs less than splitting a pool for it */
    FEW_BLOCKS = 4,    /* not worth a fresh tally of the stream */
};

typedef struct pool {
    uint32_t *words, *spare;
    size_t length;
} pool;

typedef struct stream {
    uint32_t *words;
    size_t length;
    const bt_tally *tally; /* of this stream or one that it came from; NULL at first */
} stream;

static uint64_t match_blocks(bt_sieve *self, pool blocks, stream list, uint32_t live)
{
    uint64_t pairs = 0;
    size_t block = self->kernel->block;
    for (size_t at = 0; at < blocks.length && list.length && !bt_sieve_stopped(self); at += block)
        pairs += self->kernel->match(blocks.words + at, bt_min(block, blocks.length - at),
                                     list.words, list.length, live, self->tables);
    return pairs;
}

/* Of the bits that enough of the pool uses to fill a block, the one that rules out the most pairs.
 * 0 if there is none. */
static uint32_t busiest_bit(const bt_kernel *kernel, pool from, stream list, uint32_t candidates)
{
    bt_tally tally;
    kernel->tally(from.words, from.length, POOL_SAMPLE, &tally);
    uint32_t enough = (uint32_t)((kernel->block * tally.sampled + from.length - 1) / from.length);
    uint32_t best = 0;
    for (; candidates; candidates &= candidates - 1) {
        uint32_t bit = (uint32_t)bt_bits_first(candidates);
        uint32_t users = tally.uses[bit] >= enough ? tally.uses[bit] : 0;
        uint32_t score = users * list.tally->uses[bit] << 5 | bit;
        best = score > best ? score : best;
    }
    return best < 32 ? 0 : UINT32_C(1) << best % 32;
}

/* How many of a bit's users to split off. Those past the last full block stay with the rest of the
 * pool, where that saves a block. */
static size_t whole_blocks(size_t users, size_t length, size_t block)
{
    size_t extra = users & (block - 1), free_places = (users - length) & (block - 1);
    return extra <= free_places ? users - extra : users;
}

static bool can_filter(const bt_sieve *self, stream list)
{
    size_t used = (size_t)(list.words - self->streams) + list.length;
    return list.length >= SHORT_STREAM && used + list.length <= BT_STREAMS * self->narrow_limit;
}

/* Each call has one live bit fewer than its caller, which bounds the recursion. */
static uint64_t count(bt_sieve *self, pool from, stream list, uint32_t live)
{
    const bt_kernel *kernel = self->kernel;
    bt_tally tally;
    if (from.length <= kernel->block || !can_filter(self, list))
        return match_blocks(self, from, list, live);
    if (!list.tally || from.length > FEW_BLOCKS * kernel->block) {
        kernel->tally(list.words, list.length, STREAM_SAMPLE, &tally);
        list.tally = &tally;
    }
    uint64_t pairs = 0;
    uint32_t untried = live, bit;
    for (; from.length > kernel->block && (bit = busiest_bit(kernel, from, list, untried));
         untried ^= bit) {
        size_t users = kernel->split(from.words, from.length, bit, from.spare);
        size_t taken = whole_blocks(users, from.length, kernel->block);
        assert(bit & live && taken <= users && users <= from.length);
        stream rest = {list.words + list.length, 0, list.tally};
        if (taken) {
            rest.length = kernel->filter(list.words, list.length, bit, rest.words);
            pairs += count(self, (pool){from.spare, from.words, taken}, rest, live ^ bit);
        }
        from = (pool){from.spare + taken, from.words + taken, from.length - taken};
        live ^= taken == users ? bit : 0;
    }
    return pairs + match_blocks(self, from, list, live);
}

uint64_t bt_sieve_count_narrow(bt_sieve *sieve, size_t pool_length, size_t stream_length,
                               uint32_t live)
{
    assert(pool_length <= sieve->narrow_limit && stream_length <= sieve->narrow_limit);
    return count(sieve, (pool){sieve->pools[0], sieve->pools[1], pool_length},
                 (stream){sieve->streams, stream_length, NULL}, live);
}
