/* Chooses, excludes and restores the options of a partial exact cover. The items' lists never
 * change: a removed option is only cleared in a bitset and put on the trail. Every usable option is
 * either live or on the trail. */
#include "cover/state.h"

#include "base/array.h"
#include "base/bits.h"
#include "base/machine.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK = 256, FEW_ITEMS = 4096, MOST_COPIED = 32 << 10, COVERED_BIAS = 1 << 30 };

static size_t block_count(const bt_cover_index *index)
{
    return index->items / BLOCK + 1;
}

size_t bt_cover_state_bytes(const bt_cover_index *index)
{
    return 8 * BLOCK * block_count(index) + 5 * index->options;
}

/* The part of a score that is not the live options. */
static int32_t bias(uint32_t need)
{
    return need ? 1 - (int32_t)need : COVERED_BIAS;
}

uint32_t bt_cover_need(const bt_cover_state *state, uint32_t item)
{
    uint32_t least = state->index->cover->items[item].least;
    return least > state->used[item] ? least - state->used[item] : 0;
}

uint32_t bt_cover_live_count(const bt_cover_state *state, uint32_t item)
{
    assert(state->index->cover->items[item].primary);
    return (uint32_t)(state->scores[item] - bias(bt_cover_need(state, item)));
}

/* With few items, all of them are looked at anyway. */
static bool tracks_blocks(const bt_cover_state *self)
{
    return self->index->items > FEW_ITEMS;
}

/* Changes the score of each primary item of an option, and gives a negative number if one of them
 * is left at 0 or less. */
BT_INLINE int32_t rescore(const bt_cover_index *index, uint32_t option, int32_t change,
                          int32_t *restrict scores, uint8_t *restrict stale)
{
    const uint32_t *item = index->primaries + index->primary_starts[option];
    const uint32_t *end = index->primaries + index->primary_starts[option + 1];
    int32_t signs = 0;
    do {
        signs |= (scores[*item] += change) - 1;
        if (stale)
            stale[*item / BLOCK] = true;
    } while (++item < end);
    return signs;
}

/* The options must lie just past the end of the trail. */
BT_INLINE bool strike_all(bt_cover_state *self, size_t count, bool thorough, uint8_t *stale)
{
    assert(self->trail_length + count <= self->usable);
    const bt_cover_index index = *self->index;
    const uint32_t *option = self->trail + self->trail_length, *end = option + count;
    uint64_t *live = self->live;
    int32_t *scores = self->scores, signs = 0, stops = thorough ? 0 : -1;
    for (; option < end && (signs & stops) >= 0; option++) {
        live[*option / 64] ^= UINT64_C(1) << *option % 64;
        signs |= rescore(&index, *option, -1, scores, stale);
    }
    self->trail_length = (size_t)(option - self->trail);
    return signs >= 0;
}

static bool strike(bt_cover_state *self, size_t count, bool thorough)
{
    return tracks_blocks(self) ? strike_all(self, count, thorough, self->stale)
                               : strike_all(self, count, thorough, NULL);
}

bool bt_cover_exclude(bt_cover_state *state, uint32_t option)
{
    assert(bt_cover_is_live(state, option));
    state->trail[state->trail_length] = option;
    return strike(state, 1, true);
}

void bt_cover_restore(bt_cover_state *state, size_t trail_length)
{
    assert(trail_length <= state->trail_length);
    const bt_cover_index index = *state->index;
    for (size_t at = state->trail_length; at-- > trail_length;) {
        uint32_t option = state->trail[at];
        assert(!bt_cover_is_live(state, option));
        state->live[option / 64] ^= UINT64_C(1) << option % 64;
        rescore(&index, option, 1, state->scores, state->stale);
    }
    state->trail_length = trail_length;
}

size_t bt_cover_copy_bytes(const bt_cover_state *state)
{
    size_t bytes = state->index->words * sizeof(uint64_t) + state->index->items * sizeof(int32_t);
    return tracks_blocks(state) || bytes > MOST_COPIED ? 0 : bytes;
}

void bt_cover_copy(const bt_cover_state *state, char *copy)
{
    size_t bytes = state->index->words * sizeof(uint64_t);
    memcpy(copy, state->live, bytes);
    memcpy(copy + bytes, state->scores, state->index->items * sizeof(int32_t));
}

void bt_cover_restore_from(bt_cover_state *state, size_t trail_length, const char *copy)
{
    assert(trail_length <= state->trail_length && bt_cover_copy_bytes(state));
    size_t bytes = state->index->words * sizeof(uint64_t);
    memcpy(state->live, copy, bytes);
    memcpy(state->scores, copy + bytes, state->index->items * sizeof(int32_t));
    state->trail_length = trail_length;
}

/* Strikes out the item's options, but for those of one item colour. The live ones are first
 * gathered where they will lie on the trail, which takes no branch. */
BT_INLINE bool clear_item(bt_cover_state *self, bt_use use, bool thorough)
{
    const bt_cover_index *index = self->index;
    const uint32_t *list = index->lists, *item_colours = index->list_item_colours;
    const uint64_t *live = self->live;
    uint32_t *removed = self->trail + self->trail_length;
    size_t count = 0, at = index->list_starts[use.item], end = index->list_starts[use.item + 1];
    if (index->cover->items[use.item].primary && !bt_cover_live_count(self, use.item))
        return true;
    if (use.item_colour)
        for (; at < end; at++) {
            uint32_t option = removed[count] = list[at];
            count += live[option / 64] >> option % 64 & (item_colours[at] != use.item_colour);
        }
    else
        for (; at < end; at++) {
            uint32_t option = removed[count] = list[at];
            count += live[option / 64] >> option % 64 & 1;
        }
    return strike(self, count, thorough);
}

static void count_uses(bt_cover_state *self, uint32_t option, int change)
{
    const bt_cover *cover = self->index->cover;
    for (size_t at = cover->starts[option]; at < cover->starts[option + 1]; at++) {
        uint32_t item = cover->uses[at].item, before = bt_cover_need(self, item);
        assert(change > 0 || self->used[item] > 0);
        self->used[item] += (uint32_t)change;
        uint32_t after = bt_cover_need(self, item);
        self->scores[item] += bias(after) - bias(before);
        self->stale[item / BLOCK] = true;
        self->needs = self->needs + after - before;
        self->uncovered = self->uncovered + (after > 0) - (before > 0);
    }
}

/* A secondary item is full at its first use. A later one has the same item colour, and changes
 * nothing.
 */
BT_INLINE bool choose(bt_cover_state *state, uint32_t option, bool thorough)
{
    const bt_cover *cover = state->index->cover;
    count_uses(state, option, 1);
    bool alive = !bt_cover_is_live(state, option) || bt_cover_exclude(state, option);
    for (size_t at = cover->starts[option]; at < cover->starts[option + 1] && (alive || thorough);
         at++)
        if (state->used[cover->uses[at].item] == cover->items[cover->uses[at].item].most)
            alive &= clear_item(state, cover->uses[at], thorough);
    return alive;
}

BT_FOR_AVX2 static bool choose_avx2(bt_cover_state *state, uint32_t option, bool thorough)
{
    return choose(state, option, thorough);
}

bool bt_cover_choose(bt_cover_state *state, uint32_t option, bool thorough)
{
    return state->avx2 ? choose_avx2(state, option, thorough) : choose(state, option, thorough);
}

void bt_cover_cover(bt_cover_state *state, uint32_t item)
{
    clear_item(state, (bt_use){item, 0}, true);
}

void bt_cover_unchoose(bt_cover_state *state, uint32_t option)
{
    count_uses(state, option, -1);
}

BT_INLINE int32_t least_of(const int32_t *values, size_t count)
{
    int32_t least = INT32_MAX;
    for (size_t i = 0; i < count; i++)
        least = values[i] < least ? values[i] : least;
    return least;
}

static size_t place_of(const int32_t *values, int32_t value)
{
    size_t place = 0;
    while (values[place] != value)
        place++;
    return place;
}

BT_INLINE uint32_t pick(bt_cover_state *state, int32_t *score)
{
    size_t blocks = block_count(state->index), items = state->index->items;
    *score = COVERED_BIAS;
    if (!state->uncovered)
        return BT_NO_ITEM;
    if (!tracks_blocks(state))
        memset(state->stale, true, blocks);
    for (uint8_t *at = state->stale;
         (at = memchr(at, true, blocks - (size_t)(at - state->stale)));) {
        size_t first = (size_t)(at - state->stale) * BLOCK;
        state->lowest[first / BLOCK] =
            least_of(state->scores + first, bt_min(BLOCK, items - first));
        *at++ = false;
    }
    /* Nothing beats a forced step, so a long chain of them need not look far. */
    size_t best = 0;
    for (size_t first = 0; *score > 1 && first < blocks; first += 64) {
        int32_t least = least_of(state->lowest + first, bt_min(64, blocks - first));
        best = least < *score ? first : best;
        *score = least < *score ? least : *score;
    }
    size_t first = (best + place_of(state->lowest + best, *score)) * BLOCK;
    return (uint32_t)(first + place_of(state->scores + first, *score));
}

BT_FOR_AVX2 static uint32_t pick_avx2(bt_cover_state *state, int32_t *score)
{
    return pick(state, score);
}

uint32_t bt_cover_pick(bt_cover_state *state, int32_t *score)
{
    return state->avx2 ? pick_avx2(state, score) : pick(state, score);
}

uint32_t bt_cover_next_option(const bt_cover_state *state, uint32_t item, size_t *place)
{
    const bt_cover_index *index = state->index;
    if (item != BT_NO_ITEM) {
        const uint32_t *list = index->lists + index->list_starts[item];
        while (*place < index->cover->items[item].options)
            if (bt_cover_is_live(state, list[(*place)++]))
                return list[*place - 1];
        return BT_NO_OPTION;
    }
    if (state->trail_length == state->usable)
        return BT_NO_OPTION;
    for (; *place < index->options; *place = (*place | 63) + 1) {
        uint64_t rest = state->live[*place / 64] >> *place % 64;
        if (rest)
            return (uint32_t)(*place += (size_t)bt_bits_first(rest) + 1) - 1;
    }
    return BT_NO_OPTION;
}

static void start(bt_cover_state *self)
{
    const bt_cover_index *index = self->index;
    const bt_item *items = index->cover->items;
    for (size_t option = 0; option < index->options; option++) {
        uint64_t usable = index->primary_starts[option + 1] > index->primary_starts[option];
        self->live[option / 64] |= usable << option % 64;
        self->usable += usable;
    }
    for (uint32_t item = 0; item < index->items; item++) {
        self->scores[item] = (int32_t)items[item].options + bias(items[item].least);
        self->uncovered += items[item].least > 0;
        self->needs += items[item].least;
    }
    memset(self->stale, true, block_count(index));
    for (uint32_t item = 0; item < index->items; item++)
        if (!items[item].most)
            bt_cover_cover(self, item);
}

bt_status bt_cover_state_open(bt_cover_state *state, const bt_cover_index *index, bt_error *error)
{
    size_t blocks = block_count(index);
    *state = (bt_cover_state){.index = index,
                              .live = calloc(index->words, sizeof(uint64_t)),
                              .used = calloc(index->items + 1, sizeof(uint32_t)),
                              .scores = calloc(index->items + 1, sizeof(int32_t)),
                              .lowest = calloc(blocks, sizeof(int32_t)),
                              .stale = calloc(blocks, 1),
                              .trail = calloc(index->options + 1, sizeof(uint32_t))};
    if (!state->live || !state->used || !state->scores || !state->lowest || !state->stale ||
        !state->trail)
        return bt_fail_memory(error);
    state->avx2 = bt_machine_has_avx2();
    start(state);
    return BT_OK;
}

void bt_cover_state_close(bt_cover_state *state)
{
    free(state->live);
    free(state->used);
    free(state->scores);
    free(state->lowest);
    free(state->stale);
    free(state->trail);
}
