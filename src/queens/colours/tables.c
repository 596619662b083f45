/*
 * Builds the tables of a colour by dynamic programming over sets of columns.
 *
 * The placements of the first class are the roots. The second class then grows
 * a row at a time, along the trie of its family. A level has a list of words
 * for each set of even columns and each lane. The list for a set comes from
 * the lists for that set less one column, by a filter. The last level is never
 * stored: the kernel counts the ways to add two more queens to each list as
 * soon as it is made.
 *
 * Every step is linear in its lists. So the roots, or any level that does not
 * fit in memory, can be taken a slice at a time.
 */
#include "queens/colours/tables.h"

#include "base/array.h"
#include "base/bits.h"
#include "base/machine.h"
#include "base/pages.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    HEADER_WORDS = sizeof(bt_lane_lists) / sizeof(uint64_t),
    COPY_WORDS = 32, /* lists are copied in pieces of this size, which may overshoot */
    LANE_WORDS =
        4104, /* the least room of a lane in `fresh`; it spreads them over the cache's sets */
    FIRST_SLICE = 64, /* the roots of a lane, before anything is known of their levels */
    SLICE_STEPS = 1 << 16,
};

/* A level of this size has lists that are long enough to fill the planes. */
enum { LEVEL_BYTES = 32 << 20 };

/* A depth-first search for the first class, which can be resumed. */
typedef struct root_search {
    int depth; /* below 0 once it has ended */
    struct root_level {
        uint64_t word;
        bt_line_set columns, untried;
    } levels[BT_COLOUR_LINES_MAX + 1];
    uint64_t *roots;
    size_t count;
} root_search;

struct bt_table_builder {
    const bt_colour_kernel *kernel;
    bt_stop *stop;
    bt_class_row rows[2][BT_MASK_SIZE]; /* by the parity of the columns */
    int size;
    size_t bytes, arena_words, most_roots;

    uint64_t *arena;             /* the levels, as a stack */
    const bt_lane_lists **lists; /* by set of even columns; NULL for one with no words */
    uint64_t *fresh;
    uint64_t *starts[BT_LANES]; /* of the lists for one set, in `fresh` */
    uint32_t lengths[BT_LANES];

    const bt_table_request *request;
    bt_lane_counts *tables;
    root_search searches[BT_LANES];
    size_t largest_level; /* in words, for this slice of the roots */
    double words_per_root[2][BT_COLOUR_LINES_MAX +
                             1]; /* in the largest level, lately, by colour and queens */
    bool touched, stopped;
};

/* --- Opening --- */

void bt_column_sets_finish(bt_column_sets *sets)
{
    size_t *first = sets->first_subset, next[BT_LENGTH(sets->first_subset)];
    memset(first, 0, sizeof next);
    for (bt_line_set set = sets->all; set; set = (set - 1) & sets->all) {
        if (sets->entries[set] == BT_NO_ENTRY)
            continue;
        assert(bt_bits_count(set) <= sets->queens);
        first[bt_bits_count(set) + 1]++;
        for (bt_line_set rest = set; rest; rest &= rest - 1)
            sets->entries[set ^ (rest & -rest)] = 0;
    }
    for (size_t size = 1; size < BT_LENGTH(next); size++)
        first[size] += first[size - 1];
    memcpy(next, first, sizeof next);
    for (bt_line_set set = 0; (set = (set - sets->all) & sets->all);)
        if (sets->entries[set] != BT_NO_ENTRY)
            sets->subsets[next[bt_bits_count(set)]++] = set;
}

static uint64_t queen_at(bt_class_row row, int column)
{
    assert(row.rising + column < 32 && row.falling + column < 64);
    return UINT64_C(1) << (row.rising + column) | UINT64_C(1) << (row.falling + column);
}

/* Half of the room is the arena, and no level takes more than half of that. The lists for a set are
 * no longer than the level that they come from, and the kernel reads as far again. */
static size_t fresh_words(size_t room)
{
    return room / 2 / sizeof(uint64_t) + BT_LANES * (LANE_WORDS + BT_LANE_SLACK + COPY_WORDS) +
           COPY_WORDS;
}

static size_t most_roots(size_t room)
{
    return room / 8 / BT_LANES / sizeof(uint64_t);
}

size_t bt_table_builder_bytes(const bt_colour_plan *plan, size_t room)
{
    size_t words = room / 2 / sizeof(uint64_t) + 2 * COPY_WORDS + fresh_words(room) +
                   BT_LANES * most_roots(room);
    return sizeof(bt_table_builder) + words * sizeof(uint64_t) +
           bt_column_set_limit(plan) * sizeof(void *);
}

bt_table_builder *bt_table_builder_new(const bt_colour_plan *plan, const bt_colour_kernel *kernel,
                                       size_t room, bt_stop *stop)
{
    assert(room >= BT_TABLE_ROOM_MIN);
    bt_table_builder *self = malloc(sizeof *self);
    size_t bytes = bt_table_builder_bytes(plan, room) - sizeof *self;
    uint64_t *pages = self ? bt_pages_new(bytes) : NULL;
    if (!pages) {
        free(self);
        return NULL;
    }
    *self = (bt_table_builder){.kernel = kernel,
                               .stop = stop,
                               .size = plan->squares.size,
                               .bytes = bytes,
                               .arena_words = room / 2 / sizeof(uint64_t),
                               .most_roots = most_roots(room),
                               .arena = pages};
    self->fresh = pages + self->arena_words / BT_LANE_STEP * BT_LANE_STEP + 2 * COPY_WORDS;
    pages = self->fresh + fresh_words(room);
    for (size_t lane = 0; lane < BT_LANES; lane++, pages += self->most_roots)
        self->searches[lane].roots = pages;
    self->lists = (const bt_lane_lists **)pages;
    for (int row = 0; row < self->size; row++)
        for (int parity = 0; parity < 2; parity++)
            self->rows[parity][row] = bt_colour_row(plan, row, parity);
    return self;
}

void bt_table_builder_free(bt_table_builder *builder)
{
    if (builder)
        bt_pages_free(builder->arena, builder->bytes);
    free(builder);
}

void bt_table_builder_touch(bt_table_builder *builder)
{
    if (!builder->touched)
        memset(builder->arena, 0,
               bt_min(builder->arena_words * sizeof(uint64_t), 2 * (size_t)LEVEL_BYTES));
    builder->touched = true;
}

/* --- The second class --- */

static bt_class_row second_row(const bt_table_builder *self, int index)
{
    return self->rows[BT_EVEN][2 * index + !self->request->parity];
}

/* Gives each lane room in `fresh` for as many words as its length now says. */
static void place_lists(bt_table_builder *self, uint64_t *ends[BT_LANES])
{
    uint64_t *at = self->fresh;
    for (size_t lane = 0; lane < BT_LANES; lane++) {
        ends[lane] = self->starts[lane] = at;
        at += bt_max(self->lengths[lane] + BT_LANE_SLACK, LANE_WORDS);
    }
}

/* Makes the lists for a set of columns in `fresh`. Returns the words that they take once stored, or
 * 0 if they are empty. */
static size_t make_lists(bt_table_builder *self, bt_line_set set, bt_class_row row)
{
    bt_line_set sources = 0;
    memset(self->lengths, 0, sizeof self->lengths);
    for (bt_line_set rest = set & row.open; rest; rest &= rest - 1) {
        const bt_lane_lists *from = self->lists[set ^ (rest & -rest)];
        for (size_t lane = 0; from && lane < BT_LANES; lane++)
            self->lengths[lane] += from->lengths[lane];
        sources |= from ? rest & -rest : 0;
    }
    if (!sources)
        return 0;
    uint64_t *ends[BT_LANES];
    size_t words = 0;
    place_lists(self, ends);
    for (; sources; sources &= sources - 1)
        self->kernel->extend(self->lists[set ^ (sources & -sources)],
                             queen_at(row, bt_bits_first(sources)), ends);
    for (size_t lane = 0; lane < BT_LANES; lane++) {
        self->lengths[lane] = (uint32_t)(ends[lane] - self->starts[lane]);
        words += (self->lengths[lane] + BT_LANE_STEP - 1) & -(uint32_t)BT_LANE_STEP;
    }
    return words ? HEADER_WORDS + words : 0;
}

/* Moves the fresh lists into the arena, and returns the new top. */
static uint64_t *store_lists(bt_table_builder *self, bt_line_set set, uint64_t *top)
{
    bt_lane_lists *stored = (bt_lane_lists *)top;
    assert(!self->lists[set]);
    self->lists[set] = stored;
    top = stored->words;
    for (size_t lane = 0; lane < BT_LANES; top += stored->lengths[lane++]) {
        size_t length = self->lengths[lane], done = 0;
        do
            memcpy(top + done, self->starts[lane] + done, COPY_WORDS * sizeof *top);
        while ((done += COPY_WORDS) < length);
        memset(top + length, 0xff, BT_LANE_STEP * sizeof *top);
        stored->lengths[lane] = (self->lengths[lane] + BT_LANE_STEP - 1) & -(uint32_t)BT_LANE_STEP;
    }
    assert(top <= self->arena + self->arena_words);
    return top;
}

/* Counts the ways to finish the fresh lists, which are for this set of columns. */
static void count_tails(const bt_table_builder *self, bt_line_set set, const bt_row_prefix *prefix)
{
    const bt_column_sets *wanted = self->request->even_columns;
    bt_tail tail;
    uint8_t *columns = tail.columns;
    uint8_t count = 0;
    size_t pairs = 0;
    for (bt_line_set rest = wanted->all & ~set; rest; rest &= rest - 1) {
        if (wanted->entries[set | (rest & -rest)] != BT_NO_ENTRY)
            columns[count++] = (uint8_t)bt_bits_first(rest);
    }
    for (uint8_t first = 0; first < count; first++)
        for (uint8_t second = first + 1; second < count; second++) {
            uint16_t entry = wanted->entries[set | 1U << columns[first] | 1U << columns[second]];
            tail.column_pairs[pairs] =
                (bt_tail_pair){first, second, (uint8_t)(columns[second] - columns[first]), entry};
            pairs += entry != BT_NO_ENTRY;
        }
    for (size_t i = 0; i < prefix->tail_row_count; i++)
        tail.rows[i] = second_row(self, prefix->tail_rows[i]);
    tail.row_count = prefix->tail_row_count, tail.column_count = count;
    tail.row_pairs = prefix->pairs, tail.row_pair_count = prefix->pair_count;
    tail.column_pair_count = pairs;
    self->kernel->count_tails(self->starts, self->lengths, &tail, self->tables);
}

/* The most that the level of `depth` queens may take. It leaves each later level at least as much,
 * so the lists for one set always fit. */
static size_t room_for_level(const bt_table_builder *self, const uint64_t *top, int depth)
{
    size_t levels = bt_max((size_t)(self->request->even_columns->queens - 2 - depth), 1);
    return bt_min((self->arena_words - (size_t)(top - self->arena)) / levels,
                  self->arena_words / 2);
}

static void search_nodes(bt_table_builder *self, const bt_row_node *node, int depth, uint64_t *top);

/* Searches below the sets of a level that have been stored, and then drops them. */
static void search_slice(bt_table_builder *self, const bt_row_node *node, int depth,
                         const bt_line_set *first, const bt_line_set *end, uint64_t *top)
{
    search_nodes(self, node->child, depth + 1, top);
    for (; first < end; first++)
        self->lists[*first] = NULL;
}

/* Makes the node's level, of `depth` queens, from the stored one before it. */
static void search_node(bt_table_builder *self, const bt_row_node *node, int depth,
                        uint64_t *bottom)
{
    const bt_column_sets *wanted = self->request->even_columns;
    const bt_line_set *first = wanted->subsets + wanted->first_subset[depth], *set = first;
    const bt_line_set *end = wanted->subsets + wanted->first_subset[depth + 1];
    bt_class_row row = second_row(self, node->row);
    uint64_t *top = bottom, *limit = bottom + room_for_level(self, bottom, depth);
    size_t level = 0;
    while (set < end && !(self->stopped = bt_stop_requested(self->stop))) {
        size_t words = make_lists(self, *set, row);
        if (words && !node->child) {
            count_tails(self, *set, node->prefix);
        } else if (top + words > limit) { /* the search below spoils the fresh lists */
            assert(top > bottom);
            search_slice(self, node, depth, first, set, top);
            first = set, top = bottom;
            continue;
        } else if (words) {
            top = store_lists(self, *set, top);
            level += words;
        }
        set++;
    }
    self->largest_level = bt_max(self->largest_level, level);
    if (top > bottom)
        search_slice(self, node, depth, first, set, top);
}

static void search_nodes(bt_table_builder *self, const bt_row_node *node, int depth, uint64_t *top)
{
    for (; node && !self->stopped; node = node->sibling)
        search_node(self, node, depth, top);
}

/* For a second class of one queen or none. */
static void count_short_tails(const bt_table_builder *self, size_t lane, uint64_t root)
{
    const bt_table_request *request = self->request;
    const bt_column_sets *wanted = request->even_columns;
    for (size_t i = 0; i < request->family_size; i++) {
        bt_class_row row = wanted->queens ? second_row(self, bt_bits_first(request->family[i]))
                                          : (bt_class_row){.open = 1};
        for (bt_line_set rest = wanted->queens ? row.open & wanted->all : 1; rest;
             rest &= rest - 1) {
            uint16_t entry = wanted->entries[wanted->queens ? rest & -rest : 0];
            if (entry == BT_NO_ENTRY ||
                (wanted->queens && root & queen_at(row, bt_bits_first(rest))))
                continue;
            uint16_t *count = &self->tables[i * wanted->count + entry].lanes[lane];
            *count = (uint16_t)(*count + (*count < UINT16_MAX));
        }
    }
}

/* Searches below the roots that are in `fresh`. */
static void search_roots(bt_table_builder *self)
{
    const bt_table_request *request = self->request;
    if (request->even_columns->queens < 2) {
        for (size_t lane = 0; lane < BT_LANES; lane++)
            for (size_t i = 0; i < self->lengths[lane]; i++)
                count_short_tails(self, lane, self->starts[lane][i]);
    } else if (!request->tree->root) {
        count_tails(self, 0, request->tree->prefixes);
    } else {
        search_nodes(self, request->tree->root, 1, store_lists(self, 0, self->arena));
        self->lists[0] = NULL;
    }
}

/* --- The first class --- */

/* Its rows, from the centre outwards, and then one that ends the search. */
static int list_first_rows(const bt_table_builder *self, bt_class_row rows[BT_COLOUR_LINES_MAX + 1])
{
    int count = 0;
    for (int step = 0; step < self->size; step++) {
        int row = (self->size - 1) / 2 + (step % 2 ? step / 2 + 1 : -step / 2);
        if (row % 2 == self->request->parity && self->request->first_rows >> row / 2 & 1)
            rows[count++] = self->rows[BT_ODD][row];
    }
    assert(count == bt_bits_count(self->request->first_rows));
    rows[count] = (bt_class_row){0};
    return count;
}

/* Replaces the lane's roots by the next ones, as many as it has room for. */
static void find_roots(bt_table_builder *self, root_search *search, const bt_class_row *rows,
                       int queens)
{
    size_t count = 0, steps = 0;
    int depth = search->depth;
    while (depth >= 0 && count < self->most_roots) {
        struct root_level *at = &search->levels[depth];
        if (depth == queens)
            search->roots[count++] = at->word;
        if (!at->untried) {
            depth--;
            continue;
        }
        int column = bt_bits_first(at->untried);
        uint64_t word = at->word | queen_at(rows[depth], column);
        bt_line_set columns = at->columns ^ 1U << column;
        const bt_class_row *next = &rows[++depth];
        at->untried &= at->untried - 1;
        at[1] = (struct root_level){
            word, columns,
            columns & next->open & ~(bt_line_set)(word >> next->rising | word >> next->falling)};
        if (++steps % SLICE_STEPS == 0 && (self->stopped = bt_stop_requested(self->stop)))
            break;
    }
    search->depth = depth;
    search->count = count;
}

/* Takes the same stretch of each lane's roots, in a scrambled order: neighbours in a depth-first
 * search are alike, and would fill the lists unevenly. The stretch is in SLICE_STEPS. */
static void take_roots(bt_table_builder *self, size_t from, size_t to)
{
    enum { PRIME = 1000003 };
    uint64_t *ends[BT_LANES];
    for (size_t lane = 0; lane < BT_LANES; lane++) {
        uint64_t count = self->searches[lane].count;
        self->lengths[lane] = (uint32_t)(count * to / SLICE_STEPS - count * from / SLICE_STEPS);
    }
    place_lists(self, ends);
    for (size_t lane = 0; lane < BT_LANES; lane++) {
        const root_search *search = &self->searches[lane];
        assert(search->count < PRIME);
        uint64_t first = (uint64_t)search->count * from / SLICE_STEPS;
        for (uint64_t i = 0; i < self->lengths[lane]; i++)
            ends[lane][i] = search->roots[(first + i) * PRIME % search->count];
    }
}

/* The slices are equal, and as large as the last one's levels allow. */
static size_t next_slice(const bt_table_builder *self, size_t roots, size_t longest, size_t left)
{
    double each = self->words_per_root[self->request->parity][self->request->even_columns->queens];
    double level = (double)bt_min(LEVEL_BYTES / sizeof(uint64_t), self->arena_words / 3);
    double wanted = each > 0 ? level / each / (double)roots : FIRST_SLICE / (double)longest;
    size_t most =
        (room_for_level(self, self->arena, 0) - HEADER_WORDS) / BT_LANES - BT_LANE_STEP - 1;
    size_t steps = (size_t)(SLICE_STEPS * (wanted < 1 ? wanted : 1));
    steps =
        bt_max(bt_min(steps, (size_t)((uint64_t)SLICE_STEPS * bt_min(most, longest) / longest)), 1);
    size_t slices = (left + steps - 1) / steps;
    return (left + slices - 1) / slices;
}

static void search_in_slices(bt_table_builder *self, size_t roots, size_t longest)
{
    for (size_t from = 0, steps; from < SLICE_STEPS && !self->stopped; from += steps) {
        steps = next_slice(self, roots, longest, SLICE_STEPS - from);
        bool is_pilot =
            self->words_per_root[self->request->parity][self->request->even_columns->queens] == 0;
        double started = self->request->timing ? bt_machine_seconds() : 0;
        take_roots(self, from, from + steps);
        self->largest_level = 1;
        search_roots(self);
        double share = (double)steps / SLICE_STEPS;
        self->words_per_root[self->request->parity][self->request->even_columns->queens] =
            (double)self->largest_level / (share * (double)roots);
        if (self->request->timing && !is_pilot) {
            self->request->timing->skipped_seconds += (bt_machine_seconds() - started) *
                                                      (double)(SLICE_STEPS - from - steps) /
                                                      (double)steps;
            return;
        }
    }
}

bool bt_tables_build(bt_table_builder *builder, const bt_table_request *request,
                     bt_lane_counts *tables)
{
    bt_class_row rows[BT_COLOUR_LINES_MAX + 1];
    builder->request = request;
    builder->tables = tables;
    int queens = list_first_rows(builder, rows);
    memset(tables, 0, request->family_size * request->even_columns->count * sizeof *tables);
    for (int lane = 0; lane < BT_LANES; lane++) {
        bt_line_set columns = request->odd_columns[lane];
        assert(lane >= request->lanes || bt_bits_count(columns) == queens);
        builder->searches[lane].depth = lane < request->lanes ? 0 : -1;
        builder->searches[lane].levels[0] =
            (struct root_level){.columns = columns, .untried = columns & rows->open};
    }
    while (!builder->stopped) {
        size_t roots = 0, longest = 0;
        for (root_search *search = builder->searches; search < builder->searches + BT_LANES;
             search++) {
            find_roots(builder, search, rows, queens);
            roots += search->count;
            longest = bt_max(longest, search->count);
        }
        if (!roots)
            break;
        search_in_slices(builder, roots, longest);
    }
    return !builder->stopped;
}
