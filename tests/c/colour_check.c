/* Holds a kernel's colour split equal to published counts, to a brute force, and to the plain code.
 */
#include "colour_check.h"

#include "base/bits.h"
#include "boards.h"
#include "known.h"
#include "queens/colours/tables.h"
#include "queens/colours/worker.h"

#include <stdlib.h>
#include <string.h>

static const bt_colour_kernel *kernel;
static expectation *expect;

static uint64_t sum_block(bt_colour_worker *worker, const bt_colour_block *block, int trial)
{
    bt_block_sum sum;
    expect(bt_colour_worker_sum(worker, block, &sum, NULL), BT_OK, "summing a block", trial);
    return (uint64_t)sum;
}

/* Each block is summed with ample memory. Some are summed again with the least, where all but the
 * smallest entries are taken to have saturated, and by the plain code. */
static uint64_t count_by_colours(const bt_queens *board, uint64_t step, int trial)
{
    static bt_colour_plan plan;
    static bt_colour_block block;
    static uint64_t tallies[2 << BT_COLOUR_LINES_MAX];
    expect(bt_colour_plan_open(&plan, board, NULL), BT_OK, "planning", trial);
    bt_colour_limits least = {.lists = BT_TABLE_ROOM_MIN,
                              .exact_below = trial % 2 ? 2 : UINT16_MAX};
    bt_colour_worker *ample =
        bt_colour_worker_new(&plan, kernel, bt_colour_limits_for(&plan, 32 << 20), NULL);
    bt_colour_worker *cramped = bt_colour_worker_new(&plan, kernel, least, NULL);
    uint64_t total = 0;
    for (uint64_t number = 0; number < plan.blocks; number++) {
        bt_colour_plan_block(&plan, number, &block);
        uint64_t sum = sum_block(ample, &block, trial);
        total += sum;
        if (number % step != step / 2)
            continue;
        expect(sum_block(cramped, &block, trial), sum, "a block in little memory", trial);
        bt_block_sum plain = sum;
        if (plan.symmetric || plan.squares.size < 22)
            bt_colour_block_plainly(&plan, &block, tallies, NULL, &plain);
        expect(sum, (uint64_t)plain, "a block by plain code", trial);
    }
    bt_colour_worker_free(ample);
    bt_colour_worker_free(cramped);
    bt_colour_plan_close(&plan);
    return total;
}

static void check_random_board(bt_random *random, int trial)
{
    int size = trial % 2 ? 1 + trial / 2 % 11 : 11 + trial / 2 % 22;
    bt_queens *board = random_board(random, size, size < 20 ? 10 : 12);
    bool infeasible = true;
    bt_queens_is_infeasible(board, &infeasible, NULL);
    if (!infeasible)
        expect(count_by_colours(board, 2, trial / 2), brute_force(board, NULL, NULL),
               "colours of a random board", trial);
    bt_queens_free(board);
}

static bt_line_set random_set(bt_random *random, bt_line_set lines, int size)
{
    while (bt_bits_count(lines) > size)
        lines &= ~(1U << bt_random_below(random, 32));
    return lines;
}

/* Every set of that size has an entry, but for those with both edges of a mirrored plan. */
static void want_all_columns(const bt_colour_plan *plan, bt_column_sets *sets, int queens)
{
    static uint16_t entries[2 << BT_COLOUR_LINES_MAX];
    static bt_line_set subsets[2 << BT_COLOUR_LINES_MAX];
    bt_line_set all = plan->columns[BT_EVEN] << plan->mirrored | 1, edges = all ^ (all >> 1 & ~1U);
    *sets = (bt_column_sets){.queens = queens, .all = all, .entries = entries, .subsets = subsets};
    for (bt_line_set set = 0; set <= all; set++)
        entries[set] = bt_bits_count(set) == queens && !(plan->mirrored && (set & edges) == edges)
                           ? (uint16_t)sets->count++
                           : BT_NO_ENTRY;
    bt_column_sets_finish(sets);
}

/* A whole block of a large board takes too long, so these tables have only a few queens. They reach
 * every diagonal and the last column, and in little room their levels and roots come in slices. */
static void check_wide_tables(bt_random *random, int size, int trial)
{
    static bt_colour_plan plan;
    static bt_row_tree tree;
    bt_queens *board;
    bt_column_sets sets;
    bt_line_set family[15];
    int first = 4 + trial % 3 / 2, second = trial % 3 == 2 ? 2 : 3 + trial % 3;
    bt_queens_new(size, &board, NULL);
    expect(bt_colour_plan_open(&plan, board, NULL), BT_OK, "planning a wide board", trial);
    want_all_columns(&plan, &sets, second);
    bt_table_request request = {.parity = trial % 2,
                                .first_rows = random_set(random, plan.rows[trial % 2], first),
                                .lanes = BT_LANES - trial % 4,
                                .even_columns = &sets,
                                .family = family,
                                .tree = &tree};
    for (int lane = 0; lane < request.lanes; lane++)
        request.odd_columns[lane] = random_set(random, plan.columns[BT_ODD], first);
    bt_line_set all = plan.rows[!request.parity], edges = all ^ (all >> 1 & ~1U);
    bt_line_set some = edges | random_set(random, all ^ edges, second - 1), part = 0;
    while ((part = (part - some) & some))
        if (bt_bits_count(part) == second)
            family[request.family_size++] = part;
    bt_row_tree_build(&tree, family, request.family_size, size - 1, (uint32_t)sets.count);
    bt_lane_counts *tables = calloc(request.family_size * sets.count + 1, sizeof *tables);
    bt_table_builder *builder =
        bt_table_builder_new(&plan, kernel, (size_t)BT_TABLE_ROOM_MIN << trial % 2 * 6, NULL);
    expect(bt_tables_build(builder, &request, tables), true, "building wide tables", trial);
    for (int probe = 0; probe < 300; probe++) {
        int lane = bt_random_below(random, request.lanes),
            index = bt_random_below(random, (int)request.family_size);
        bt_line_set rows[2],
            columns[] = {random_set(random, sets.all, second), request.odd_columns[lane]};
        rows[request.parity] = request.first_rows, rows[!request.parity] = family[index];
        uint16_t entry = sets.entries[columns[BT_EVEN]];
        if (entry != BT_NO_ENTRY)
            expect(tables[(size_t)index * sets.count + entry].lanes[lane],
                   bt_colour_placements(&plan, request.parity, rows, columns),
                   "an entry of a wide table", trial);
    }
    bt_table_builder_free(builder);
    free(tables);
    bt_colour_plan_close(&plan);
    bt_queens_free(board);
}

/* Empty words leave every square open, so each adds 2. */
static void check_saturation(void)
{
    enum { LONGEST = 40000 };
    static uint64_t words[LONGEST + BT_LANE_SLACK];
    uint64_t *lists[BT_LANES], sums[BT_LANES];
    uint32_t lengths[BT_LANES];
    bt_lane_counts counts = {0};
    bt_tail tail = {.row_count = 2,
                    .column_count = 2,
                    .row_pair_count = 1,
                    .column_pair_count = 1,
                    .row_pairs = &(bt_tail_pair){0, 1, 1, 0},
                    .column_pairs = {{0, 1, 2, 0}},
                    .rows = {{0, 33, 7}, {1, 32, 7}},
                    .columns = {0, 2}};
    for (uint32_t lane = 0; lane < BT_LANES; lane++)
        lists[lane] = words, lengths[lane] = lane == 3  ? LONGEST
                                             : lane % 2 ? 32762 + lane
                                                        : 97 * lane;
    kernel->count_tails(lists, lengths, &tail, &counts);
    expect(kernel->multiply(&counts, &counts, (bt_factors[]){{0, 0}, {0, 0}}, 2, sums), UINT16_MAX,
           "the greatest count", 0);
    for (int lane = 0; lane < BT_LANES; lane++) {
        uint64_t count = lengths[lane] < 32768 ? 2 * lengths[lane] : UINT16_MAX;
        expect(counts.lanes[lane], count, "a count near its limit", lane);
        expect(sums[lane], 2 * count * count, "the products of such counts", lane);
    }
}

void check_colours(const bt_colour_kernel *chosen, expectation *comparison)
{
    bt_random random = {2};
    kernel = chosen, expect = comparison;
    check_saturation();
    for (int size = 0; size <= 15; size++) {
        bt_queens *board;
        bt_queens_new(size, &board, NULL);
        for (int trial = 0; trial < (size < 13 ? 2 : 1); trial++)
            expect(count_by_colours(board, size < 13 ? 1 : 5, trial), KNOWN_ALL[size],
                   "colours of size", size);
        bt_queens_free(board);
    }
    for (int trial = 0; trial < 132; trial++)
        check_random_board(&random, trial);
    for (int trial = 0; trial < 12; trial++)
        check_wide_tables(&random, trial < 6 ? 32 : 31 - trial / 9, trial);
}
