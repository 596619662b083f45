/* Alpha-beta with a null window, on an explicit stack, for a game that has the hints `foresee` and
 * `horizon`.
 *
 * Scores on the stack count their plies from the root, and scores in the table from their own
 * position. A target that asks for a quick win thus limits the depth by itself.
 *
 * A position looks up all its children before it searches any, so that the table's cache misses
 * overlap. Threads share the work as in Weill's ABDADA: each puts off a child that another has
 * claimed, unless it is the first. */
#include "game/alphabeta.h"

#include "base/array.h"
#include "base/machine.h"

#include <assert.h>
#include <stdlib.h>

/* A child that the bounds leave open. */
typedef struct candidate {
    bt_bucket *bucket;
    int32_t promise;
    uint16_t index; /* among the outlooks */
    bool deferred;
} candidate;

typedef struct frame {
    bt_score target;
    bt_score best; /* the highest upper bound of the children so far, or the lower bound found */
    int ply;
    size_t current, count;
    uint64_t nodes_before;
    bt_move move;
    bt_outlook *outlooks;
    candidate *candidates;
    bt_word *positions, *keys;
} frame;

struct bt_alphabeta {
    bt_game game;
    size_t key_words, frame_count;
    const bt_tt *table;
    _Atomic uint32_t *claims;
    const bt_word *root; /* until it is opened */
    uint64_t nodes;
    frame *top;
    char *arrays;
    frame frames[];
};

static size_t frame_bytes(const bt_game *game)
{
    size_t words = game->words + bt_game_key_words(game);
    size_t each = sizeof(candidate) + words * sizeof(bt_word) + sizeof(bt_outlook);
    return (game->most_moves * each + 7) / 8 * 8;
}

size_t bt_alphabeta_bytes(const bt_game *game, size_t depth)
{
    return sizeof(bt_alphabeta) + (depth + 1) * (sizeof(frame) + frame_bytes(game));
}

bt_alphabeta *bt_alphabeta_new(const bt_game *game, size_t depth)
{
    assert(depth <= BT_ALPHABETA_PLIES);
    size_t frames = depth + 1, most = game->most_moves;
    bt_alphabeta *self = calloc(1, sizeof *self + frames * sizeof(frame));
    char *arrays = calloc(frames, frame_bytes(game));
    if (!self || !arrays) {
        free(self);
        free(arrays);
        return NULL;
    }
    *self = (bt_alphabeta){.game = *game,
                           .key_words = bt_game_key_words(game),
                           .frame_count = frames,
                           .arrays = arrays};
    for (frame *at = self->frames; at < self->frames + frames; at++, arrays += frame_bytes(game)) {
        at->candidates = (candidate *)arrays;
        at->positions = (bt_word *)(at->candidates + most);
        at->keys = at->positions + most * game->words;
        at->outlooks = (bt_outlook *)(at->keys + most * self->key_words);
    }
    return self;
}

void bt_alphabeta_free(bt_alphabeta *alphabeta)
{
    if (alphabeta)
        free(alphabeta->arrays);
    free(alphabeta);
}

void bt_alphabeta_start(bt_alphabeta *alphabeta, const bt_tt *table, _Atomic uint32_t *claims,
                        const bt_word *position, bt_score target)
{
    assert(table->memory && table->key_words == alphabeta->key_words);
    alphabeta->table = table;
    alphabeta->claims = claims;
    alphabeta->root = position;
    alphabeta->top = alphabeta->frames;
    alphabeta->top->target = target;
    alphabeta->top->ply = 0;
}

/* Applies a child's own bounds to its parent. True if that leaves the child open. */
BT_INLINE bool apply_bounds(frame *at, const bt_outlook *child, bt_bounds bounds)
{
    int ply = at->ply + child->plies;
    bt_score low = bt_score_later(child->again ? bounds.low : -bounds.high, ply);
    bt_score high = bt_score_later(child->again ? bounds.high : -bounds.low, ply);
    bool reaches = low >= at->target, falls_short = high < at->target;
    bt_score known = reaches ? low : falls_short ? high : BT_NO_SCORE;
    at->move = known > at->best ? child->move : at->move;
    at->best = known > at->best ? known : at->best;
    return !reaches && !falls_short;
}

BT_INLINE bool apply_bounds_stored(frame *at, const candidate *child, size_t key_words)
{
    bt_bounds bounds;
    return !bt_bucket_get(child->bucket, at->keys + child->index * key_words, key_words, &bounds) ||
           apply_bounds(at, &at->outlooks[child->index], bounds);
}

BT_INLINE void find_buckets(const bt_alphabeta *self, frame *at, size_t key_words)
{
    const bt_game *game = &self->game;
    for (candidate *child = at->candidates; child < at->candidates + at->count; child++) {
        const bt_word *position = at->positions + child->index * game->words;
        bt_word *key = at->keys + child->index * key_words;
        if (game->hints.key)
            game->hints.key(game->rules, position, key);
        else
            bt_words_copy(key, position, key_words);
        child->bucket = bt_tt_bucket(self->table, key, key_words);
        __builtin_prefetch(child->bucket);
    }
}

/* Finds the children, and keeps those that neither the game nor the table can settle. */
BT_INLINE void open_frame(bt_alphabeta *self, frame *at, const bt_word *position, size_t key_words)
{
    const bt_game *game = &self->game;
    size_t count = game->hints.foresee(game->rules, position, at->positions, at->outlooks);
    at->nodes_before = self->nodes++;
    at->best = count ? BT_NO_SCORE : at->ply - BT_WON;
    at->current = at->count = 0;
    for (size_t i = 0; i < count; i++) {
        const bt_outlook *child = &at->outlooks[i];
        at->candidates[at->count] = (candidate){NULL, child->promise, (uint16_t)i, false};
        at->count += apply_bounds(at, child, (bt_bounds){child->low, child->high});
    }
    if (at->best >= at->target)
        return;
    find_buckets(self, at, key_words);
    count = at->count;
    at->count = 0;
    for (size_t i = 0; i < count; i++) {
        at->candidates[at->count] = at->candidates[i];
        at->count += apply_bounds_stored(at, &at->candidates[i], key_words);
    }
}

/* Most positions need only their first child, so the rest stay unsorted. */
BT_INLINE candidate *most_promising(frame *at)
{
    assert(at->current < at->count);
    candidate *first = &at->candidates[at->current], *best = first;
    for (candidate *other = first + 1; other < at->candidates + at->count; other++)
        best = other->promise > best->promise ? other : best;
    candidate chosen = *best;
    *best = *first;
    *first = chosen;
    return first;
}

/* Only positions in the upper half of the stack are worth telling other threads of. */
BT_INLINE _Atomic uint32_t *claim_of(const bt_alphabeta *self, const frame *at,
                                     const candidate *child)
{
    if (!self->claims || 2 * (size_t)at->ply > self->frame_count)
        return NULL;
    return &self->claims[(uintptr_t)child->bucket / 64 % BT_ALPHABETA_CLAIMS];
}

BT_INLINE uint32_t tag_of(const candidate *child)
{
    return (uint32_t)((uintptr_t)child->bucket / 8) | 1;
}

/* The next child to search, or NULL once the frame is settled. */
BT_INLINE candidate *next_child(const bt_alphabeta *self, frame *at, size_t key_words)
{
    while (at->best < at->target && at->current < at->count) {
        candidate *child = most_promising(at);
        _Atomic uint32_t *claim = claim_of(self, at, child);
        if (at->current && !apply_bounds_stored(at, child, key_words)) {
            at->current++;
        } else if (claim && at->current && !child->deferred && BT_RELAXED(claim) == tag_of(child)) {
            child->deferred = true;
            child->promise = INT32_MIN;
        } else {
            if (claim)
                atomic_store_explicit(claim, tag_of(child), memory_order_relaxed);
            return child;
        }
    }
    return NULL;
}

/* Leaves the current child of the top frame. */
BT_INLINE void release_child(const bt_alphabeta *self, frame *at)
{
    assert(at->current < at->count);
    _Atomic uint32_t *claim = claim_of(self, at, &at->candidates[at->current++]);
    if (claim)
        atomic_store_explicit(claim, 0, memory_order_relaxed);
}

/* Stores the settled top frame, and passes its bound to the one below. */
BT_INLINE void pop_frame(bt_alphabeta *self, size_t key_words)
{
    assert(self->top > self->frames);
    const frame *done = self->top;
    frame *at = --self->top;
    const candidate *child = &at->candidates[at->current];
    bt_score score = bt_score_later(done->best, -done->ply);
    bt_bounds bounds =
        done->best >= done->target ? (bt_bounds){score, BT_WON} : (bt_bounds){-BT_WON, score};
    uint32_t work = (uint32_t)(64 - __builtin_clzll(self->nodes - done->nodes_before)) / 2;
    bt_bucket_put(child->bucket, at->keys + child->index * key_words, key_words,
                  bt_bounds_loosen(bounds, BT_TT_PLIES), self->table->age, work < 15 ? work : 15);
    apply_bounds(at, &at->outlooks[child->index], bounds);
    release_child(self, at);
}

BT_INLINE void push_frame(bt_alphabeta *self, const candidate *child, size_t key_words)
{
    assert(self->top->best < self->top->target && "a settled frame has no more children");
    const frame *from = self->top++;
    const bt_outlook *outlook = &from->outlooks[child->index];
    self->top->target = outlook->again ? from->target : 1 - from->target;
    self->top->ply = from->ply + outlook->plies;
    open_frame(self, self->top, from->positions + child->index * self->game.words, key_words);
}

/* Gives up the lowest line on the stack that another thread has settled meanwhile. */
static void drop_settled(bt_alphabeta *self)
{
    frame *at = self->frames;
    while (at < self->top && apply_bounds_stored(at, &at->candidates[at->current], self->key_words))
        at++;
    while (self->top > at)
        release_child(self, --self->top);
}

BT_INLINE bt_status advance(bt_alphabeta *self, uint64_t until, size_t key_words)
{
    if (self->root)
        open_frame(self, self->top, self->root, key_words);
    self->root = NULL;
    for (;;) {
        const candidate *child = next_child(self, self->top, key_words);
        if (!child && self->top == self->frames)
            return BT_OK;
        if (!child) {
            pop_frame(self, key_words);
            continue;
        }
        if (self->top + 1 == self->frames + self->frame_count)
            return BT_BAD_INPUT;
        push_frame(self, child, key_words);
        if (self->nodes >= until)
            return BT_END;
    }
}

bt_status bt_alphabeta_advance(bt_alphabeta *alphabeta, uint64_t *nodes, bt_bound_and_move *found,
                               bt_error *error)
{
    uint64_t before = alphabeta->nodes, until = before + *nodes;
    if (alphabeta->claims)
        drop_settled(alphabeta);
    /* A constant key length unrolls every loop over a bucket. */
    bt_status status = alphabeta->key_words == 1 ? advance(alphabeta, until, 1)
                       : alphabeta->key_words == 2
                           ? advance(alphabeta, until, 2)
                           : advance(alphabeta, until, alphabeta->key_words);
    *nodes = alphabeta->nodes - before;
    const frame *root = alphabeta->frames;
    *found = (bt_bound_and_move){
        .bound = root->best,
        .move = alphabeta->top > root ? root->outlooks[root->candidates[root->current].index].move
                                      : root->move};
    if (status == BT_BAD_INPUT)
        return bt_fail(error, status, "a line of play outlasted the game's horizon");
    return status;
}
