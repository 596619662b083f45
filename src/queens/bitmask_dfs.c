/* Depth-first search on bit masks, in batches. Plain backtracking spends most of its time on
 * mispredicted branches. So each level of this stack holds a batch of placements, in order, and
 * makes the next batch without a branch that depends on the board. A level is refilled only
 * after all below it are used up, which keeps both the order and the links to parents. */
#include "queens/bitmask_dfs.h"

#include "base/array.h"
#include "base/bits.h"
#include "base/random.h"

#include <assert.h>
#include <string.h>

enum { BATCH = 512, BATCHES_PER_POLL = 256, PROBES = 1024 };

/* Bit c of each mask: column c of the next row is attacked.
 * Diagonal attacks drift one column per row, hence the shifts. */
typedef struct attacks {
    uint32_t columns, rising, falling;
} attacks;

static inline attacks attacks_after(attacks now, uint32_t queen)
{
    return (attacks){now.columns | queen, (now.rising | queen) >> 1, (now.falling | queen) << 1};
}

static inline uint32_t safe_squares(attacks now, uint32_t open)
{
    return open & ~(now.columns | now.rising | now.falling);
}

/* Placements of the rows above some row, each with a square left to try in it. */
typedef struct batch {
    size_t next, length;
    attacks attacks[BATCH];
    uint32_t untried[BATCH + 1];
    uint16_t parent[BATCH];
} batch;

/* Tries squares from `from` until they run out or `to` is full. `open` starts at the row of `to`. A
 * placement that leaves no square in that row, or in one `ahead` rows further, is overwritten. */
static inline void expand(batch *restrict from, batch *restrict to, const uint32_t *open, int ahead)
{
    assert(from->next < from->length && from->length <= BATCH);
    uint32_t next_open = open[0], later_open = open[ahead];
    size_t parent = from->next, made = 0, length = from->length;
    uint32_t untried = from->untried[parent];
    while (parent < length && made < BATCH) {
        uint32_t rest = untried & (untried - 1), used_up = rest == 0;
        attacks after = attacks_after(from->attacks[parent], untried ^ rest);
        uint32_t safe = safe_squares(after, next_open);
        attacks later = {after.columns, after.rising >> ahead, after.falling << ahead};
        to->attacks[made] = after;
        to->untried[made] = safe;
        to->parent[made] = (uint16_t)parent;
        made += (safe != 0) & (safe_squares(later, later_open) != 0);
        untried = rest | (from->untried[parent + 1] & -used_up);
        parent += used_up;
    }
    from->untried[parent] = untried;
    from->next = parent;
    to->next = 0;
    to->length = made;
}

/* In the last row one column is left, so each placement there is one solution. */
static bt_status put_solutions(batch *rows, size_t first, size_t size, bt_choice *columns,
                               bt_subtree_worker *worker)
{
    for (batch *last = &rows[size - 1]; last->next < last->length; last->next++) {
        size_t at = last->next;
        uint32_t below = last->attacks[at].columns;
        assert(bt_bits_count(last->untried[at]) == 1);
        columns[size - 1] = bt_bits_first(last->untried[at]) + 1;
        for (size_t row = size - 1; row > first; row--) {
            at = rows[row].parent[at];
            uint32_t above = rows[row - 1].attacks[at].columns;
            assert(bt_bits_count(below ^ above) == 1);
            columns[row - 1] = bt_bits_first(below ^ above) + 1;
            below = above;
        }
        BT_TRY(bt_subtree_worker_put(worker, columns, size));
    }
    return BT_OK;
}

static void start_at_prefix(batch *first, const bt_choice *prefix, size_t length, uint32_t open)
{
    attacks now = {0};
    for (size_t row = 0; row < length; row++)
        now = attacks_after(now, UINT32_C(1) << (prefix[row] - 1));
    first->attacks[0] = now;
    first->untried[0] = safe_squares(now, open);
    first->next = 0;
    first->length = first->untried[0] != 0;
}

static bt_status search_subtree(const void *context, void *scratch, const bt_choice *prefix,
                                size_t first, bt_subtree_worker *worker)
{
    const bt_squares *squares = context;
    size_t size = (size_t)squares->size;
    assert(first <= size && size <= BT_MASK_SIZE);
    if (first == size)
        return bt_subtree_worker_put(worker, prefix, size);
    batch *rows = scratch;
    bt_choice columns[BT_MASK_SIZE];
    memcpy(columns, prefix, first * sizeof *prefix);
    start_at_prefix(&rows[first], prefix, first, squares->open[first]);
    for (size_t row = first, turns = 1;; turns++) {
        if (turns % BATCHES_PER_POLL == 0)
            BT_TRY(bt_subtree_worker_poll(worker));
        if (row == size - 1)
            BT_TRY(put_solutions(rows, first, size, columns, worker));
        if (rows[row].next < rows[row].length) {
            assert(row + 1 < size);
            if (row + 2 < size)
                expand(&rows[row], &rows[row + 1], &squares->open[row + 1], 1);
            else
                expand(&rows[row], &rows[row + 1], &squares->open[row + 1], 0);
            row++;
        } else if (row-- == first) {
            return BT_OK;
        }
    }
}

bt_subtree_engine bt_bitmask_dfs_engine(const bt_squares *squares)
{
    return (bt_subtree_engine){squares, sizeof(batch) * BT_MASK_SIZE, search_subtree};
}

/* One random path, which stands for the product of the choices that it passed (Knuth, 1975). */
static void probe(const bt_squares *squares, bt_random *random, uint64_t *sums)
{
    attacks now = {0};
    uint64_t weight = 1;
    for (int row = 0; row < squares->size; row++) {
        uint32_t safe = safe_squares(now, squares->open[row]);
        if (!safe)
            return;
        weight = bt_min(weight * (uint64_t)bt_bits_count(safe), UINT64_C(1) << 52);
        sums[row + 1] += weight;
        for (int skip = bt_random_below(random, bt_bits_count(safe)); skip; skip--)
            safe &= safe - 1;
        now = attacks_after(now, safe & -safe);
    }
}

bt_bitmask_dfs_shape bt_bitmask_dfs_probe(const bt_squares *squares)
{
    bt_bitmask_dfs_shape shape = {.nodes = {PROBES}};
    bt_random random = {0};
    for (int i = 0; i < PROBES; i++)
        probe(squares, &random, shape.nodes);
    for (int row = 0; row <= squares->size; row++) {
        shape.nodes[row] /= PROBES;
        shape.total += shape.nodes[row];
    }
    return shape;
}
