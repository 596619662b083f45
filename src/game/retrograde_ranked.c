/* Retrograde analysis over arrays that are indexed by a position's rank. Every move raises the
 * rank. So one pass up the ranks marks all that can be reached, and one pass down finds each
 * position after all of its children. */
#include "game/retrograde_ranked.h"

#include "base/array.h"
#include "base/bits.h"
#include "run/solution_sink.h"

#include <stdlib.h>

/* A score is kept in 16 bits. */
enum { SMALL_WON = INT16_MAX, WORDS_PER_POLL = 1 << 10 };

typedef struct enumerator {
    const bt_game *game;
    bt_progress_tracker *progress;
    bt_position_visit *visit;
    void *context;
    uint64_t base, span; /* the arrays start at the root's rank */
    uint64_t *reached;
    int16_t *scores;
    bt_word *position;
    bt_children children;
} enumerator;

bool bt_ranked_fits(const bt_game *game, const bt_word *root, bool listing, size_t memory)
{
    const bt_game_hints *hints = &game->hints;
    if (!hints->ranks || game->score ||
        (listing && !(hints->horizon && hints->horizon(game->rules, root) < SMALL_WON)))
        return false;
    uint64_t span = hints->ranks - hints->rank(game->rules, root);
    return span / 8 + 1 < memory / (listing ? 17 : 1);
}

static void expand(enumerator *self, uint64_t place)
{
    self->game->hints.unrank(self->game->rules, self->base + place, self->position);
    bt_children_fill(&self->children, self->game, self->position);
}

static uint64_t child_place(const enumerator *self, size_t child)
{
    const bt_game *game = self->game;
    return game->hints.rank(game->rules, self->children.positions + child * game->words) -
           self->base;
}

static bt_status poll_progress(enumerator *self, uint64_t word, bool down, bt_error *error)
{
    if (word % WORDS_PER_POLL)
        return BT_OK;
    double share = 64.0 * (double)word / (double)self->span;
    self->progress->share = !self->visit ? share : down ? 1 - 0.7 * share : 0.3 * share;
    return bt_progress_poll(self->progress, error);
}

static bt_status mark_children(enumerator *self, uint64_t place, bt_error *error)
{
    expand(self, place);
    for (size_t i = 0; i < self->children.count; i++) {
        uint64_t child = child_place(self, i);
        if (child <= place || child >= self->span)
            return bt_fail(error, BT_BAD_INPUT, "a move did not lead to a higher rank");
        self->reached[child / 64] |= UINT64_C(1) << child % 64;
    }
    return BT_OK;
}

static bt_status mark(enumerator *self, uint64_t *count, bt_error *error)
{
    self->reached[0] = 1;
    for (uint64_t word = 0; word <= self->span / 64; word++) {
        BT_TRY(poll_progress(self, word, false, error));
        for (uint64_t done = 0, rest; (rest = self->reached[word] & ~done); done |= rest & -rest)
            BT_TRY(mark_children(self, 64 * word + (uint64_t)bt_bits_first(rest), error));
        *count += (uint64_t)bt_bits_count(self->reached[word]);
    }
    return BT_OK;
}

static bool score(enumerator *self, uint64_t place)
{
    expand(self, place);
    bt_score best = self->children.count ? BT_NO_SCORE : bt_score_of(self->children.result);
    for (size_t i = 0; i < self->children.count; i++) {
        bt_score child = bt_score_unpack(self->scores[child_place(self, i)], SMALL_WON);
        bt_score move = bt_score_back(child, self->children.again[i]);
        best = move > best ? move : best;
    }
    self->scores[place] = (int16_t)bt_score_pack(best, SMALL_WON);
    return self->visit(self->context, self->position, bt_score_outcome(best, false));
}

static bt_status score_all(enumerator *self, bt_error *error)
{
    for (uint64_t word = self->span / 64 + 1; word--;) {
        BT_TRY(poll_progress(self, word, true, error));
        for (uint64_t rest = self->reached[word], bit; rest; rest ^= UINT64_C(1) << bit) {
            bit = (uint64_t)bt_bits_last(rest);
            if (!score(self, 64 * word + bit))
                return bt_fail_stopped(error);
        }
    }
    return BT_OK;
}

static bt_status enumerate(enumerator *self, uint64_t *count, bt_error *error)
{
    self->reached = calloc(bt_min(self->span / 64 + 1, SIZE_MAX), sizeof *self->reached);
    self->scores = self->visit ? calloc(bt_min(self->span, SIZE_MAX), sizeof *self->scores) : NULL;
    self->position = calloc(self->game->words, sizeof *self->position);
    if (!self->reached || !self->position || (self->visit && !self->scores))
        return bt_fail_memory(error);
    BT_TRY(bt_children_new(self->game, &self->children, error));
    BT_TRY(mark(self, count, error));
    return self->visit ? score_all(self, error) : BT_OK;
}

bt_status bt_ranked_enumerate(const bt_game *game, const bt_word *root,
                              bt_progress_tracker *progress, bt_position_visit *visit,
                              void *context, uint64_t *count, bt_error *error)
{
    uint64_t base = game->hints.rank(game->rules, root);
    enumerator self = {.game = game,
                       .progress = progress,
                       .visit = visit,
                       .context = context,
                       .base = base,
                       .span = game->hints.ranks - base,
                       .reached = NULL};
    *count = 0;
    bt_status status = enumerate(&self, count, error);
    free(self.reached);
    free(self.scores);
    free(self.position);
    free(self.children.positions);
    return status;
}
