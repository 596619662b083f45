/*
 * Uses Knuth's estimator on the search for a random table, and weighs each
 * level by what the kernels spend on it.
 */
#include "queens/colours/cost.h"

#include "base/bits.h"
#include "base/random.h"

#include <stdlib.h>

enum { SAMPLES = 128, PROBES = 8 };

/* The nanoseconds for a node of the first class, a word that is tested, a word of the last level,
 * and a list, whatever its length. */
static const double NODE = 6, TEST = 0.4, LAST = 6, LIST = 8;

typedef struct probe {
    const bt_squares *squares;
    bt_random *random;
    uint64_t columns, rising, falling;
    double ways;
} probe;

static void place_at_random(probe *self, int row, uint32_t allowed)
{
    uint32_t safe = allowed & self->squares->open[row] &
                    ~(uint32_t)(self->columns | self->rising >> row | self->falling >> (31 - row));
    self->ways *= bt_bits_count(safe);
    for (int skip = safe ? bt_random_below(self->random, bt_bits_count(safe)) : 0; skip; skip--)
        safe &= safe - 1;
    uint64_t queen = safe & -safe;
    self->columns |= queen, self->rising |= queen << row, self->falling |= queen << (31 - row);
}

static uint32_t spread(bt_line_set set, int parity)
{
    uint32_t lines = 0;
    for (; set; set &= set - 1)
        lines |= 1U << (2 * bt_bits_first(set) + parity);
    return lines;
}

/* Removes the most central of the rows, and returns it. */
static int take_row(uint32_t *rows, int size)
{
    int best = bt_bits_first(*rows);
    for (uint32_t rest = *rows; rest; rest &= rest - 1)
        if (abs(2 * bt_bits_first(rest) - size + 1) < abs(2 * best - size + 1))
            best = bt_bits_first(rest);
    *rows ^= 1U << best;
    return best;
}

/* For one lane and one first set of rows, with a family of `family` sets. About seven sets share a
 * prefix, and each earlier level is shared a little more. */
static double probe_tables(const bt_colour_plan *plan, uint32_t first_rows, uint32_t odd_columns,
                           uint32_t second_rows, size_t family, bt_random *random)
{
    probe path = {.squares = &plan->squares, .random = random, .ways = 1};
    double cost = 0, lists = 1, prefixes = 1 + (double)(family - 1) / 7;
    int columns = bt_bits_count(plan->columns[BT_EVEN]);
    while (first_rows) {
        place_at_random(&path, take_row(&first_rows, plan->squares.size), odd_columns);
        cost += NODE * path.ways;
    }
    for (int depth = 0, left = bt_bits_count(second_rows) - 2; left > 0; depth++, left--) {
        lists *= (double)(columns - depth) / (depth + 1);
        cost += (1 + (prefixes - 1) / left) *
                (TEST * path.ways * (columns - depth) + LIST * lists * (depth + 1));
        place_at_random(&path, take_row(&second_rows, plan->squares.size),
                        spread(plan->columns[BT_EVEN], BT_EVEN));
    }
    return cost + prefixes * LAST * path.ways;
}

double bt_colour_probe_nodes(const bt_colour_plan *plan, int colour, const bt_line_set rows[2],
                             bt_line_set odd_columns, bt_random *random)
{
    probe path = {.squares = &plan->squares, .random = random, .ways = 1};
    uint32_t first = spread(rows[colour], colour), second = spread(rows[!colour], !colour);
    uint32_t columns[] = {spread(plan->columns[BT_EVEN], BT_EVEN), spread(odd_columns, BT_ODD)};
    double nodes = 0;
    while (path.ways > 0 && (first || second & (second - 1))) {
        int parity = first ? BT_ODD : BT_EVEN;
        place_at_random(&path, take_row(first ? &first : &second, plan->squares.size),
                        columns[parity]);
        nodes += path.ways;
    }
    return nodes;
}

/* For each pair of row sets in a block. */
static double probe_block(const bt_colour_plan *plan, const bt_colour_block *block,
                          bt_random *random)
{
    uint32_t white[2], black[2];
    for (int parity = 0; parity < 2; parity++) {
        bt_line_set rows = block->rows[parity][bt_random_below(random, (int)block->counts[parity])];
        white[parity] = spread(rows, parity);
        black[parity] = spread(plan->rows[parity] ^ rows, parity);
    }
    bt_line_set lane = block->group->odd_columns[bt_random_below(random, block->group->lanes)];
    size_t evens = block->counts[BT_EVEN], odds = block->counts[BT_ODD];
    double cost =
        probe_tables(plan, white[BT_ODD], spread(lane, BT_ODD), white[BT_EVEN], evens, random) /
        (double)evens;
    cost += probe_tables(plan, black[BT_EVEN], spread(plan->columns[BT_ODD] ^ lane, BT_ODD),
                         black[BT_ODD], odds, random) /
            (double)odds;
    return cost * BT_LANES;
}

double bt_colour_cost(const bt_colour_plan *plan)
{
    bt_random random = {0};
    bt_colour_block block;
    double sum = 0;
    for (uint64_t sample = 0; sample < SAMPLES; sample++) {
        bt_colour_plan_block_of_pair(
            plan, (sample * plan->pairs + bt_random_next(&random) % plan->pairs) / SAMPLES, &block);
        for (int i = 0; i < PROBES; i++)
            sum += probe_block(plan, &block, &random);
    }
    /* The extra column of a mirrored plan adds about half. */
    return sum / (SAMPLES * PROBES) * (double)plan->pairs * (plan->mirrored ? 1.5 : 1);
}
