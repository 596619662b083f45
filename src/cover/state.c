/* The lists never change: a dead option is passed over by its bit. */
#include "cover/state.h"

#include "base/array.h"
#include "base/bits.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK = 256, SATED = 1 << 30 };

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
    return need ? 1 - (int32_t)need : SATED;
}

uint32_t bt_cover_need(const bt_cover_state *state, uint32_t item)
{
    uint32_t least = state->index->cover->items[item].least;
    return least > state->used[item] ? least - state->used[item] : 0;
}

uint32_t bt_cover_live_count(const bt_cover_state *state, uint32_t item)
{
    return (uint32_t)(state->scores[item] - bias(bt_cover_need(state, item)));
}

static inline bool strike(bt_cover_state *self, uint32_t option)
{
    const uint32_t *item = self->index->primaries + self->index->primary_starts[option];
    const uint32_t *end = self->index->primaries + self->index->primary_starts[option + 1];
    int32_t *scores = self->scores, signs = 0;
    uint8_t *stale = self->stale;
    self->live[option / 64] &= ~(UINT64_C(1) << option % 64);
    self->trail[self->trail_length++] = option;
    for (; item < end; item++) {
        uint32_t at = *item;
        signs |= --scores[at] - 1;
        stale[at / BLOCK] = true;
    }
    return signs >= 0;
}

bool bt_cover_exclude(bt_cover_state *state, uint32_t option)
{
    return strike(state, option);
}

void bt_cover_revive(bt_cover_state *state, size_t trail_length)
{
    const uint32_t *primaries = state->index->primaries, *trail = state->trail;
    const size_t *starts = state->index->primary_starts;
    int32_t *scores = state->scores;
    uint8_t *stale = state->stale;
    for (size_t at = state->trail_length; at-- > trail_length;) {
        uint32_t option = trail[at];
        state->live[option / 64] |= UINT64_C(1) << option % 64;
        for (size_t use = starts[option], end = starts[option + 1]; use < end; use++) {
            uint32_t item = primaries[use];
            scores[item]++;
            stale[item / BLOCK] = true;
        }
    }
    state->trail_length = trail_length;
}

/* Kills the item's options, but for those of one shade. The live ones are first gathered where they
 * will lie on the trail, which takes no branch. */
static bool clear_item(bt_cover_state *self, bt_use use, bool thorough)
{
    const bt_cover_index *index = self->index;
    uint32_t *doomed = self->trail + self->trail_length, spared = use.shade ? use.shade : UINT32_MAX;
    size_t count = 0, end = index->list_starts[use.item + 1];
    for (size_t at = index->list_starts[use.item]; at < end; at++) {
        uint32_t option = doomed[count] = index->lists[at];
        count += bt_cover_is_live(self, option) & (index->list_shades[at] != spared);
    }
    bool alive = true;
    for (size_t i = 0; i < count && (alive || thorough); i++)
        alive &= strike(self, doomed[i]);
    return alive;
}

static void count_uses(bt_cover_state *self, uint32_t option, int change)
{
    const bt_cover *cover = self->index->cover;
    for (size_t at = cover->starts[option]; at < cover->starts[option + 1]; at++) {
        uint32_t item = cover->uses[at].item, before = bt_cover_need(self, item);
        self->used[item] += (uint32_t)change;
        uint32_t after = bt_cover_need(self, item);
        self->scores[item] += bias(after) - bias(before);
        self->stale[item / BLOCK] = true;
        self->needs = self->needs + after - before;
        self->needy = self->needy + (after > 0) - (before > 0);
    }
}

/* A secondary item is full at its first use. A later one has the same shade, and changes nothing. */
bool bt_cover_choose(bt_cover_state *state, uint32_t option, bool thorough)
{
    const bt_cover *cover = state->index->cover;
    count_uses(state, option, 1);
    bool alive = strike(state, option);
    for (size_t at = cover->starts[option]; at < cover->starts[option + 1] && (alive || thorough); at++)
        if (state->used[cover->uses[at].item] == cover->items[cover->uses[at].item].most)
            alive &= clear_item(state, cover->uses[at], thorough);
    return alive;
}

void bt_cover_unchoose(bt_cover_state *state, uint32_t option)
{
    count_uses(state, option, -1);
}

static int32_t least_of(const int32_t *values, size_t count)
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

uint32_t bt_cover_pick(bt_cover_state *state, int32_t *score)
{
    size_t blocks = block_count(state->index), items = state->index->items;
    *score = SATED;
    if (!state->needy)
        return BT_NO_ITEM;
    for (uint8_t *at = state->stale; (at = memchr(at, true, blocks - (size_t)(at - state->stale)));) {
        size_t first = (size_t)(at - state->stale) * BLOCK;
        state->lowest[first / BLOCK] = least_of(state->scores + first, bt_min(BLOCK, items - first));
        *at++ = false;
    }
    /* Nothing beats a forced step, so a long chain of them need not look far. */
    size_t best = 0;
    for (size_t first = 0; first < blocks && *score > 1; first += 64) {
        int32_t least = least_of(state->lowest + first, bt_min(64, blocks - first));
        best = least < *score ? first : best;
        *score = least < *score ? least : *score;
    }
    size_t first = (best + place_of(state->lowest + best, *score)) * BLOCK;
    return (uint32_t)(first + place_of(state->scores + first, *score));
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
        self->needy += items[item].least > 0;
        self->needs += items[item].least;
    }
    memset(self->stale, true, block_count(index));
    for (uint32_t item = 0; item < index->items; item++)
        if (!items[item].most)
            clear_item(self, (bt_use){item, 0}, true);
}

bt_status bt_cover_state_open(bt_cover_state *state, const bt_cover_index *index, bt_error *error)
{
    size_t blocks = block_count(index);
    *state = (bt_cover_state){index, calloc(index->words, sizeof(uint64_t)),
                              calloc(index->items + 1, sizeof(uint32_t)),
                              calloc(index->items + 1, sizeof(int32_t)), calloc(blocks, sizeof(int32_t)),
                              calloc(blocks, 1), .trail = calloc(index->options + 1, sizeof(uint32_t))};
    if (!state->live || !state->used || !state->scores || !state->lowest || !state->stale || !state->trail)
        return bt_fail_memory(error);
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
