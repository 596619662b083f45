/*
 * Sums a block of the colour split as inner products of white's and black's
 * tables. It builds and keeps all of black's, and then builds white's for one
 * set of odd rows at a time. A block whose tables do not fit is halved until
 * they do.
 *
 * On a mirrored plan, the tables have one even column more than the board.
 * Without the last column they are those of the lane's own board. Without the
 * first, they are those of its mirror image.
 */
#include "queens/colours/worker.h"

#include "base/array.h"
#include "base/bits.h"
#include "base/fail.h"
#include "base/machine.h"
#include "base/pages.h"
#include "base/random.h"
#include "queens/colours/tables.h"
#include "queens/colours/tile.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LIST_BYTES = 192 << 20 };

/* The terms of a run have the same weights: their even columns all rank below every lane, or all
 * have the rank of one lane. */
typedef struct term_run {
    size_t first, count;
    unsigned rank;
    bool mirror;
} term_run;

struct bt_colour_worker {
    const bt_colour_plan *plan;
    const bt_colour_kernel *kernel;
    bt_colour_limits limits;
    bt_table_builder *builder;
    bt_lane_counts *tables;
    size_t table_bytes;

    /* These depend on the group of odd columns alone. */
    const bt_column_group *group;
    bt_column_sets even_columns[2]; /* by colour */
    bt_factors *terms;
    bt_line_set *term_columns; /* white's even columns */
    size_t run_count;
    term_run runs[2 * (BT_LANES + 1)];

    bt_line_set other_rows[BT_FAMILY_MAX]; /* black's odd rows */
    bt_row_tree trees[2];
    bt_table_request requests[2];
};

/* --- Memory --- */

/* No table has more entries than half of all the sets, and a count for each lane in each. */
static size_t least_table_bytes(const bt_colour_plan *plan)
{
    return bt_column_set_limit(plan) * sizeof(bt_lane_counts);
}

static size_t fixed_bytes(const bt_colour_plan *plan)
{
    size_t for_a_set =
        2 * (sizeof(uint16_t) + sizeof(bt_line_set)) + sizeof(bt_factors) + sizeof(bt_line_set);
    return sizeof(bt_colour_worker) + bt_column_set_limit(plan) * for_a_set;
}

size_t bt_colour_worker_least_memory(const bt_colour_plan *plan)
{
    return fixed_bytes(plan) + bt_table_builder_bytes(plan, BT_TABLE_ROOM_MIN) +
           least_table_bytes(plan);
}

bt_colour_limits bt_colour_limits_for(const bt_colour_plan *plan, size_t memory)
{
    assert(memory >= bt_colour_worker_least_memory(plan));
    size_t spare = memory - bt_colour_worker_least_memory(plan);
    size_t lists = BT_TABLE_ROOM_MIN +
                   bt_min(spare / 5, bt_min(MOST_LIST_BYTES, bt_column_set_limit(plan) << 13));
    return (bt_colour_limits){.lists = lists,
                              .tables =
                                  memory - fixed_bytes(plan) - bt_table_builder_bytes(plan, lists),
                              .exact_below = UINT16_MAX};
}

bt_colour_worker *bt_colour_worker_new(const bt_colour_plan *plan, const bt_colour_kernel *kernel,
                                       bt_colour_limits limits, bt_stop *stop)
{
    bt_colour_worker *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    size_t sets = bt_column_set_limit(plan);
    self->plan = plan, self->kernel = kernel, self->limits = limits;
    self->limits.tables = bt_max(limits.tables, least_table_bytes(plan));
    bool made = (self->builder = bt_table_builder_new(plan, kernel, limits.lists, stop)) &&
                (self->terms = malloc(sets * sizeof *self->terms)) &&
                (self->term_columns = malloc(sets * sizeof *self->term_columns));
    for (bt_column_sets *at = self->even_columns; made && at < self->even_columns + 2; at++)
        made = (at->entries = malloc(sets * sizeof *at->entries)) &&
               (at->subsets = malloc(sets * sizeof *at->subsets));
    if (made)
        return self;
    bt_colour_worker_free(self);
    return NULL;
}

void bt_colour_worker_free(bt_colour_worker *worker)
{
    if (!worker)
        return;
    for (int colour = 0; colour < 2; colour++) {
        free(worker->even_columns[colour].entries);
        free(worker->even_columns[colour].subsets);
    }
    free(worker->terms);
    free(worker->term_columns);
    bt_pages_free(worker->tables, worker->table_bytes);
    bt_table_builder_free(worker->builder);
    free(worker);
}

/* --- Terms --- */

/* The even columns of the board, or of its mirror image, in the numbering of the tables. */
static bt_line_set board_columns(const bt_colour_worker *self, bool mirror)
{
    return self->plan->columns[BT_EVEN] << mirror;
}

/* Which of a board's runs has these even columns, or -1 if they rank above every lane. */
static int run_of(const bt_colour_worker *self, bt_line_set set)
{
    const bt_colour_plan *plan = self->plan;
    if (!plan->mirrored)
        return 0;
    int run = 0;
    while (run < self->group->lanes &&
           plan->ranks[self->group->odd_columns[run]] <= plan->ranks[set])
        run++;
    return run && plan->ranks[self->group->odd_columns[run - 1]] != plan->ranks[set] ? -1 : run;
}

/* Lists white's even columns on the board itself, run by run, and returns their number. */
static size_t list_runs(bt_colour_worker *self)
{
    bt_line_set all = board_columns(self, false), set = 0,
                *found = self->even_columns[BT_WHITE].subsets;
    size_t count = 0, next[BT_LANES + 1] = {0};
    do {
        int run = bt_bits_count(set) == self->group->of->queens[BT_EVEN] ? run_of(self, set) : -1;
        if (run >= 0)
            found[count++] = (bt_line_set)run << 24 | set, next[run]++;
    } while ((set = (set - all) & all));
    self->run_count = 0;
    for (size_t run = 0, first = 0; run <= BT_LANES; run++) {
        size_t length = next[run];
        unsigned rank = length && run ? self->plan->ranks[self->group->odd_columns[run - 1]] : 0;
        if (length)
            self->runs[self->run_count++] =
                (term_run){.first = first, .count = length, .rank = rank};
        next[run] = first, first += length;
    }
    for (size_t i = 0; i < count; i++)
        self->term_columns[next[found[i] >> 24]++] = found[i] & 0xffffff;
    return count;
}

static void number_entries(bt_column_sets *sets)
{
    bt_line_set set = 0;
    sets->count = 0;
    do
        if (sets->entries[set] != BT_NO_ENTRY)
            sets->entries[set] = (uint16_t)sets->count++;
    while ((set = (set - sets->all) & sets->all));
    bt_column_sets_finish(sets);
}

static void list_terms(bt_colour_worker *self)
{
    size_t count = list_runs(self), all = count << self->plan->mirrored;
    bt_column_sets *white = &self->even_columns[BT_WHITE], *black = &self->even_columns[BT_BLACK];
    assert(all <= bt_column_set_limit(self->plan));
    for (size_t i = count; i < all; i++)
        self->term_columns[i] = self->term_columns[i - count] << 1;
    for (size_t i = 0, runs = self->plan->mirrored ? self->run_count : 0; i < runs; i++) {
        term_run *run = &self->runs[self->run_count++];
        *run = self->runs[i];
        run->first += count, run->mirror = true;
    }
    white->all = black->all =
        board_columns(self, false) | board_columns(self, self->plan->mirrored);
    white->queens = self->group->of->queens[BT_EVEN];
    black->queens = bt_bits_count(board_columns(self, false)) - white->queens;
    for (int colour = 0; colour < 2; colour++) {
        bt_column_sets *sets = &self->even_columns[colour];
        memset(sets->entries, 0xff, ((size_t)sets->all + 1) * sizeof *sets->entries);
        for (size_t i = 0; i < all; i++)
            sets->entries[self->term_columns[i] ^
                          (colour == BT_BLACK ? board_columns(self, i >= count) : 0)] = 0;
        number_entries(sets);
    }
    for (size_t i = 0; i < all; i++)
        self->terms[i] =
            (bt_factors){white->entries[self->term_columns[i]],
                         black->entries[self->term_columns[i] ^ board_columns(self, i >= count)]};
}

/* --- Products --- */

/* One lane's sum over a run, with each entry that may have saturated counted again. */
static bt_block_sum multiply_exactly(const bt_colour_worker *self,
                                     const bt_lane_counts *const tables[2],
                                     const bt_line_set rows[2], const term_run *run, int lane)
{
    const bt_colour_plan *plan = self->plan;
    bt_line_set other_rows[] = {plan->rows[BT_EVEN] ^ rows[BT_EVEN],
                                plan->rows[BT_ODD] ^ rows[BT_ODD]};
    bt_block_sum sum = 0;
    for (size_t i = run->first; i < run->first + run->count; i++) {
        bt_line_set columns[] = {self->term_columns[i], self->group->odd_columns[lane]};
        bt_line_set others[] = {board_columns(self, run->mirror) ^ columns[BT_EVEN],
                                plan->columns[BT_ODD] ^ columns[BT_ODD]};
        uint64_t white = tables[BT_WHITE][self->terms[i].white].lanes[lane],
                 black = tables[BT_BLACK][self->terms[i].black].lanes[lane];
        if (white >= self->limits.exact_below)
            white = bt_colour_placements(plan, BT_WHITE, rows, columns);
        if (black >= self->limits.exact_below)
            black = bt_colour_placements(plan, BT_BLACK, other_rows, others);
        sum += (bt_block_sum)white * black;
    }
    return sum;
}

/* The weighted sum of all the terms that have these rows. */
static bt_block_sum multiply(const bt_colour_worker *self, const bt_lane_counts *const tables[2],
                             const bt_line_set rows[2])
{
    const bt_colour_plan *plan = self->plan;
    const bt_line_set *odd_columns = self->group->odd_columns;
    unsigned weights[2][BT_LANES]; /* by board, where the even columns rank below the lane */
    for (int mirror = 0; mirror <= plan->mirrored; mirror++)
        for (int lane = 0; lane < self->group->lanes; lane++)
            weights[mirror][lane] = bt_colour_weight(plan, rows, 0, odd_columns[lane], mirror);
    bt_block_sum sum = 0;
    for (const term_run *run = self->runs; run < self->runs + self->run_count; run++) {
        uint64_t sums[BT_LANES];
        bool exact =
            self->kernel->multiply(tables[BT_WHITE], tables[BT_BLACK], self->terms + run->first,
                                   run->count, sums) < self->limits.exact_below;
        for (int lane = self->group->lanes;
             lane-- && bt_colour_rank(plan, BT_ODD, odd_columns[lane]) >= run->rank;) {
            unsigned weight =
                bt_colour_rank(plan, BT_ODD, odd_columns[lane]) > run->rank
                    ? weights[run->mirror][lane]
                    : bt_colour_weight(plan, rows, run->rank, odd_columns[lane], run->mirror);
            sum += exact ? weight * sums[lane]
                         : weight * multiply_exactly(self, tables, rows, run, lane);
        }
    }
    return sum;
}

/* --- Tiles --- */

/* Black's tables come first, and then one family of white's. */
static size_t bytes_of(const bt_colour_worker *self, bt_colour_tile part)
{
    size_t entries = part.counts[BT_ODD] * self->even_columns[BT_BLACK].count +
                     self->even_columns[BT_WHITE].count;
    return part.counts[BT_EVEN] * entries * sizeof(bt_lane_counts);
}

static bt_lane_counts *black_tables(const bt_colour_worker *self, bt_colour_tile part, size_t even)
{
    return self->tables + even * part.counts[BT_ODD] * self->even_columns[BT_BLACK].count;
}

static bt_lane_counts *white_tables(const bt_colour_worker *self, bt_colour_tile part)
{
    return black_tables(self, part, part.counts[BT_EVEN]);
}

static bt_status reserve_tables(bt_colour_worker *self, size_t bytes, bt_error *error)
{
    assert(bytes <= self->limits.tables);
    if (bytes <= self->table_bytes)
        return BT_OK;
    bt_pages_free(self->tables, self->table_bytes);
    bytes = bt_min(bt_max(bytes, 2 * self->table_bytes), self->limits.tables);
    self->tables = bt_pages_new(bytes);
    self->table_bytes = self->tables ? bytes : 0;
    return self->tables ? BT_OK : bt_fail_memory(error);
}

static bt_status open_tile(bt_colour_worker *self, bt_colour_tile part, bt_error *error)
{
    const bt_colour_plan *plan = self->plan;
    for (size_t i = 0; i < part.counts[BT_ODD]; i++)
        self->other_rows[i] = plan->rows[BT_ODD] ^ part.rows[BT_ODD][i];
    for (int colour = 0; colour < 2; colour++) {
        bt_table_request *request = &self->requests[colour];
        const bt_column_sets *columns = &self->even_columns[colour];
        *request =
            (bt_table_request){.parity = colour,
                               .lanes = self->group->lanes,
                               .even_columns = columns,
                               .family = colour == BT_WHITE ? part.rows[BT_EVEN] : self->other_rows,
                               .family_size = part.counts[!colour],
                               .tree = &self->trees[colour]};
        for (int lane = 0; lane < request->lanes; lane++)
            request->odd_columns[lane] =
                self->group->odd_columns[lane] ^ (colour == BT_BLACK ? plan->columns[BT_ODD] : 0);
        if (columns->queens >= 2)
            bt_row_tree_build(&self->trees[colour], request->family, request->family_size,
                              plan->squares.size - 1 - 2 * !colour, (uint32_t)columns->count);
    }
    return reserve_tables(self, bytes_of(self, part), error);
}

/* Builds the colour's tables for one set of the rows that go with its odd columns. */
static bt_status build(bt_colour_worker *self, bt_colour_tile part, int colour, size_t index)
{
    bt_table_request *request = &self->requests[colour];
    request->first_rows =
        part.rows[colour][index] ^ (colour == BT_BLACK ? self->plan->rows[BT_EVEN] : 0);
    bt_lane_counts *tables =
        colour == BT_BLACK ? black_tables(self, part, index) : white_tables(self, part);
    return bt_tables_build(self->builder, request, tables) ? BT_OK : BT_CANCELLED;
}

/* For white's tables as they have just been built. */
static bt_block_sum multiply_pair(const bt_colour_worker *self, bt_colour_tile part, size_t even,
                                  size_t odd)
{
    const bt_lane_counts *tables[] = {
        [BT_BLACK] = black_tables(self, part, even) + odd * self->even_columns[BT_BLACK].count,
        [BT_WHITE] = white_tables(self, part) + even * self->even_columns[BT_WHITE].count};
    return multiply(self, tables,
                    (bt_line_set[]){part.rows[BT_EVEN][even], part.rows[BT_ODD][odd]});
}

static bt_status sum_tile(bt_colour_worker *self, bt_colour_tile part, bt_block_sum *sum,
                          bt_error *error)
{
    while (bytes_of(self, part) > self->limits.tables)
        BT_TRY(sum_tile(self, bt_colour_tile_halve(&part), sum, error));
    BT_TRY(open_tile(self, part, error));
    for (size_t even = 0; even < part.counts[BT_EVEN]; even++)
        BT_TRY(build(self, part, BT_BLACK, even));
    for (size_t odd = 0; odd < part.counts[BT_ODD]; odd++) {
        BT_TRY(build(self, part, BT_WHITE, odd));
        for (size_t even = 0; even < part.counts[BT_EVEN]; even++)
            *sum += multiply_pair(self, part, even, odd);
    }
    return BT_OK;
}

static bt_colour_tile open_block(bt_colour_worker *self, const bt_colour_block *block)
{
    if (self->group != block->group) {
        self->group = block->group;
        list_terms(self);
    }
    return bt_colour_tile_of(block);
}

bt_status bt_colour_worker_sum(bt_colour_worker *worker, const bt_colour_block *block,
                               bt_block_sum *sum, bt_error *error)
{
    *sum = 0;
    return sum_tile(worker, open_block(worker, block), sum, error);
}

/* --- Timing --- */

/* Adds the seconds for all of a colour's tables, from a slice of one family's. */
static bt_status time_colour(bt_colour_worker *self, bt_colour_tile part, int colour, size_t index,
                             double *seconds)
{
    const bt_table_request *request = &self->requests[colour];
    bt_table_timing timing = {0};
    self->requests[colour].timing = &timing;
    /* A real count has had its pages from the system long before. */
    memset(colour == BT_BLACK ? black_tables(self, part, index) : white_tables(self, part), 0,
           request->family_size * request->even_columns->count * sizeof(bt_lane_counts));
    double started = bt_machine_seconds();
    bt_status status = build(self, part, colour, index);
    *seconds +=
        (double)part.counts[colour] * (bt_machine_seconds() - started + timing.skipped_seconds);
    self->requests[colour].timing = NULL;
    return status;
}

bt_status bt_colour_worker_time(bt_colour_worker *worker, const bt_colour_block *block,
                                uint64_t seed, double *seconds, bt_error *error)
{
    bt_random random = {seed};
    bt_table_builder_touch(worker->builder);
    double started = bt_machine_seconds();
    bt_colour_tile part = open_block(worker, block);
    while (bytes_of(worker, part) > worker->limits.tables) {
        bt_colour_tile second = bt_colour_tile_halve(&part);
        part = bt_random_below(&random, 2) ? second : part;
    }
    BT_TRY(open_tile(worker, part, error));
    *seconds = bt_machine_seconds() - started;
    size_t even = (size_t)bt_random_below(&random, (int)part.counts[BT_EVEN]);
    size_t odd = (size_t)bt_random_below(&random, (int)part.counts[BT_ODD]);
    BT_TRY(time_colour(worker, part, BT_BLACK, even, seconds));
    BT_TRY(time_colour(worker, part, BT_WHITE, odd, seconds));
    double pairs = (double)(part.counts[BT_EVEN] * part.counts[BT_ODD]);
    started = bt_machine_seconds();
    multiply_pair(worker, part, even, odd);
    *seconds += pairs * (bt_machine_seconds() - started);
    *seconds *= (double)(block->counts[BT_EVEN] * block->counts[BT_ODD]) / pairs;
    return BT_OK;
}
