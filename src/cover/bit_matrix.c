/* Builds the bit matrix of an exact cover subproblem, and narrower copies of it. All its arrays lie
 * in one block, which is reused for the next matrix. */
#include "cover/bit_matrix.h"

#include "base/array.h"
#include "base/bits.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* A node reads this many words at most. Beyond it, counts that are kept up to date cost less. */
enum { MOST_WORDS_A_NODE = 4096 };

static size_t words_for(size_t options)
{
    size_t words = 1;
    while (words < 8 && 64 * words < options)
        words *= 2;
    return 64 * words < options ? (options + 255) / 256 * 4 : words;
}

bool bt_matrix_suits(size_t options, size_t items)
{
    return options <= BT_MATRIX_OPTIONS && words_for(options) * items <= MOST_WORDS_A_NODE;
}

void bt_matrix_close(bt_matrix *matrix)
{
    free(matrix->block);
    free(matrix->line_of);
    free(matrix->place_of);
}

static uint32_t next_option(const bt_matrix *self, const bt_cover_state *state, size_t *place)
{
    if (!self->whole)
        return bt_cover_next_option(state, BT_NO_ITEM, place);
    return *place < state->index->options ? (uint32_t)(*place)++ : BT_NO_OPTION;
}

static void assign_line(bt_matrix *self, size_t place)
{
    if (self->line_of[place])
        return;
    self->place_of[self->lines++] = (uint32_t)place;
    self->line_of[place] = (uint32_t)self->lines;
}

/* Numbers the lines, and counts the options. Returns their uses, and how deep a search can go. */
static size_t measure(bt_matrix *self, const bt_cover_state *state, size_t *depth)
{
    const bt_cover *cover = state->index->cover;
    size_t items = state->index->items, uses = 0, rooms = 0, place = 0;
    while (self->lines)
        self->line_of[self->place_of[--self->lines]] = 0;
    for (uint32_t item = 0; item < items; item++) {
        const bt_item *own = &cover->items[item];
        if (!own->primary ||
            !(self->whole || bt_cover_need(state, item) || bt_cover_live_count(state, item)))
            continue;
        assign_line(self, item);
        rooms += bt_min(own->most - (self->whole ? 0 : state->used[item]), own->options);
    }
    self->primaries = self->lines;
    assign_line(self, items);
    self->options = 0;
    for (uint32_t option; (option = next_option(self, state, &place)) != BT_NO_OPTION;
         self->options++)
        for (size_t at = cover->starts[option]; at < cover->starts[option + 1]; at++, uses++) {
            assign_line(self, cover->uses[at].item);
            assign_line(self, items + cover->uses[at].item_colour);
        }
    *depth = bt_min(rooms, self->options);
    return uses;
}

/* With no block, it only adds up the sizes. */
typedef struct arena {
    char *block;
    size_t used;
} arena;

static void *take_from_arena(arena *self, size_t count, size_t size)
{
    size_t start = self->used;
    self->used += (count * size + 63) / 64 * 64;
    return self->block ? self->block + start : NULL;
}

static size_t lay_out(bt_matrix *self, char *block, size_t uses, size_t depth)
{
    arena room = {block, 0};
    size_t widest = words_for(self->options);
    self->item_words = (self->primaries + 63) / 64;
    self->item_sets = take_from_arena(&room, self->options * self->item_words, sizeof(uint64_t));
    self->ranged = take_from_arena(&room, self->item_words, sizeof(uint64_t));
    self->numbers = take_from_arena(&room, self->options, sizeof(uint32_t));
    self->starts = take_from_arena(&room, self->options + 1, sizeof(size_t));
    self->uses = take_from_arena(&room, uses, sizeof(bt_use_columns));
    self->needs = take_from_arena(&room, self->primaries, sizeof(int32_t));
    self->rooms = take_from_arena(&room, self->primaries, sizeof(int32_t));
    self->scratch =
        take_from_arena(&room, (depth + BT_COMPACT_MATRICES + 2) * (2 * widest + self->item_words),
                        sizeof(uint64_t));
    for (size_t i = 0; i < BT_COMPACT_MATRICES; i++) {
        size_t words = !i ? widest : (size_t)1 << i <= widest ? (size_t)1 << (i - 1) : 0;
        self->compacts[i].words = words;
        self->compacts[i].masks =
            take_from_arena(&room, (self->lines + 1) * words, sizeof(uint64_t));
        self->compacts[i].rows = take_from_arena(&room, 64 * words * words, sizeof(uint64_t));
        self->compacts[i].built = take_from_arena(&room, words, sizeof(uint64_t));
        self->compacts[i].origins = take_from_arena(&room, 64 * words, sizeof(uint16_t));
    }
    return room.used;
}

static void set_bit(uint64_t *set, size_t bit)
{
    set[bit / 64] |= UINT64_C(1) << bit % 64;
}

static void fill(bt_matrix *self, const bt_cover_state *state)
{
    const bt_cover *cover = state->index->cover;
    size_t place = 0, uses = 0;
    memset(self->item_sets, 0, self->options * self->item_words * sizeof(uint64_t));
    memset(self->ranged, 0, self->item_words * sizeof(uint64_t));
    self->items = self->place_of;
    for (size_t item = 0; item < self->primaries; item++)
        if (bt_item_is_ranged(&cover->items[self->items[item]]))
            set_bit(self->ranged, item);
    self->starts[0] = 0;
    for (size_t i = 0; i < self->options; self->starts[++i] = uses) {
        uint32_t option = self->numbers[i] = next_option(self, state, &place);
        assert(option != BT_NO_OPTION);
        self->compacts[0].origins[i] = (uint16_t)i;
        for (size_t at = cover->starts[option]; at < cover->starts[option + 1]; at++) {
            bt_use_columns use = {self->line_of[cover->uses[at].item] - 1,
                                  self->line_of[state->index->items + cover->uses[at].item_colour] -
                                      1};
            self->uses[uses++] = use;
            if (use.item < self->primaries)
                set_bit(self->item_sets + i * self->item_words, use.item);
        }
    }
}

/* For a compact matrix whose first `options` origins are set. */
static void fill_masks(const bt_matrix *self, bt_compact_matrix *compact, size_t options)
{
    assert(options <= 64 * compact->words);
    size_t words = compact->words, plain = self->primaries;
    memset(compact->masks, 0, self->lines * words * sizeof(uint64_t));
    memset(compact->masks + self->lines * words, 0xff, words * sizeof(uint64_t));
    memset(compact->built, 0, words * sizeof(uint64_t));
    for (size_t option = 0; option < options; option++) {
        uint64_t *column = compact->masks + option / 64, bit = UINT64_C(1) << option % 64;
        const bt_use_columns *end = self->uses + self->starts[compact->origins[option] + 1];
        for (const bt_use_columns *use = self->uses + self->starts[compact->origins[option]];
             use < end; use++) {
            column[use->item * words] |= bit;
            if (use->item_colour != plain)
                column[use->item_colour * words] |= bit;
        }
    }
}

bt_status bt_matrix_build(bt_matrix *matrix, const bt_cover_state *state, bool whole, size_t memory,
                          bool *fits, bt_error *error)
{
    size_t places = state->index->items + state->index->cover->item_colour_count + 1, depth;
    if (!matrix->line_of && (!(matrix->line_of = calloc(places, sizeof(uint32_t))) ||
                             !(matrix->place_of = calloc(places, sizeof(uint32_t)))))
        return bt_fail_memory(error);
    matrix->whole = whole;
    size_t uses = measure(matrix, state, &depth), bytes = lay_out(matrix, NULL, uses, depth);
    assert(matrix->options <= BT_MATRIX_OPTIONS);
    *fits = depth <= BT_MATRIX_DEPTH && bytes <= memory;
    matrix->whole &= *fits;
    if (!*fits)
        return BT_OK;
    if (bytes > matrix->block_bytes) {
        free(matrix->block);
        matrix->block = aligned_alloc(64, bytes);
        matrix->block_bytes = matrix->block ? bytes : 0;
    }
    if (!matrix->block)
        return bt_fail_memory(error);
    lay_out(matrix, matrix->block, uses, depth);
    fill(matrix, state);
    fill_masks(matrix, matrix->compacts, matrix->options);
    return BT_OK;
}

void bt_matrix_load(bt_matrix *matrix, const bt_cover_state *state, uint64_t *live,
                    uint64_t *uncovered)
{
    memset(live, 0, matrix->compacts->words * sizeof *live);
    memset(uncovered, 0, matrix->item_words * sizeof *uncovered);
    for (size_t option = 0; option < matrix->options; option++)
        if (bt_cover_is_live(state, matrix->numbers[option]))
            set_bit(live, option);
    for (size_t line = 0; line < matrix->primaries; line++) {
        uint32_t item = matrix->items[line];
        matrix->needs[line] = (int32_t)bt_cover_need(state, item);
        matrix->rooms[line] = (int32_t)(state->index->cover->items[item].most - state->used[item]);
        if (matrix->needs[line])
            set_bit(uncovered, line);
    }
}

bt_compact_matrix *bt_matrix_narrower(bt_matrix *matrix, size_t words, size_t options)
{
    for (size_t i = 1; i < BT_COMPACT_MATRICES && (size_t)1 << i <= words; i++)
        if (64 * matrix->compacts[i].words >= options)
            return &matrix->compacts[i];
    return NULL;
}

void bt_matrix_compact(const bt_matrix *matrix, const bt_compact_matrix *from, const uint64_t *live,
                       bt_compact_matrix *into, uint64_t *all)
{
    assert(2 * into->words <= from->words);
    size_t options = 0;
    for (size_t word = 0; word < from->words; word++)
        for (uint64_t rest = live[word]; rest; rest &= rest - 1)
            into->origins[options++] = from->origins[64 * word + (size_t)bt_bits_first(rest)];
    fill_masks(matrix, into, options);
    for (size_t word = 0; word < into->words; word++, options -= bt_min(options, 64))
        all[word] = options >= 64 ? UINT64_MAX : (UINT64_C(1) << options) - 1;
}
