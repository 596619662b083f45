/* Counts a game's lines and positions for each depth, breadth first. A layer has each of its
 * positions once, with the number of lines that reach it. All of a layer's counts have as many
 * limbs as their sum needs, so none can overflow. */
#include "base/array.h"
#include "base/count.h"
#include "base/intern.h"
#include "game/game.h"
#include "run/solution_sink.h"

#include <assert.h>
#include <gmp.h>
#include <stdlib.h>

enum { POSITIONS_PER_POLL = 256 };

typedef struct layer {
    bt_intern_table positions;
    mp_limb_t *lines;
    size_t width, capacity;
    uint64_t signature; /* the same for any order of the positions */
} layer;

typedef struct counter {
    const bt_game *game;
    bt_progress_tracker progress;
    layer now, next;
    bt_count *total;
    bt_word *position;
    bt_children children;
} counter;

static void close_layer(layer *self)
{
    bt_intern_table_close(&self->positions);
    free(self->lines);
    *self = (layer){0};
}

static size_t layer_bytes(const layer *self)
{
    return bt_intern_table_bytes(&self->positions) +
           self->positions.count * self->width * sizeof(mp_limb_t);
}

static bt_status add_lines(counter *self, const bt_word *position, bt_count lines, bt_error *error)
{
    layer *next = &self->next;
    size_t known = next->positions.count;
    uint32_t number;
    BT_TRY(BT_RESERVE(next->lines, next->capacity, (known + 1) * next->width, error));
    BT_TRY(bt_intern_table_add_bytes(&next->positions, 0, position,
                                     self->game->words * sizeof *position, &number, error));
    mp_limb_t *own = next->lines + number * next->width;
    if (number == known) {
        memset(own, 0, next->width * sizeof *own);
        next->signature += bt_words_hash(position, self->game->words) + 1;
    }
    assert(lines.length <= next->width);
    mpn_add(own, own, (mp_size_t)next->width, lines.limbs, (mp_size_t)lines.length);
    return bt_count_add(self->total, &lines, error);
}

static bt_status expand(counter *self, size_t number, size_t depth, bt_error *error)
{
    const bt_game *game = self->game;
    bt_count lines = bt_count_of_row(self->now.lines + number * self->now.width, self->now.width);
    memcpy(self->position, bt_intern_table_text(&self->now.positions, number),
           game->words * sizeof(bt_word));
    bt_children_fill(&self->children, game, self->position);
    for (size_t i = 0; i < self->children.count; i++)
        BT_TRY(add_lines(self, self->children.positions + i * game->words, lines, error));
    if (layer_bytes(&self->now) + layer_bytes(&self->next) > self->progress.settings.memory / 3 * 2)
        return bt_fail_depth(error, depth + 1);
    return ++self->progress.done % POSITIONS_PER_POLL ? BT_OK
                                                      : bt_progress_poll(&self->progress, error);
}

/* No position has 2^16 moves. */
static bt_status descend(counter *self, size_t depth, bt_error *error)
{
    const bt_count *total = self->total;
    close_layer(&self->now);
    self->now = self->next;
    self->next = (layer){.width = total->length + (total->limbs[total->length - 1] >> 48 > 0)};
    bt_count_set(self->total, 0);
    for (size_t number = 0; number < self->now.positions.count; number++)
        BT_TRY(expand(self, number, depth, error));
    return bt_game_fault(self->game, error);
}

/* Endless play shows when a layer comes again, which is found as in Brent's algorithm. */
static bt_status count_layers(counter *self, size_t most, bt_depth_visit *visit, void *context,
                              bt_error *error)
{
    uint64_t earlier = 0;
    BT_TRY(
        add_lines(self, self->position, (bt_count){.limbs = (mp_limb_t[]){1}, .length = 1}, error));
    for (size_t depth = 0; self->next.positions.count; depth++) {
        if (depth && most == SIZE_MAX && self->next.signature == earlier)
            return bt_fail(error, BT_BAD_INPUT,
                           "play can go on for ever, so give a depth to stop at");
        earlier = depth & (depth - 1) ? earlier : self->next.signature;
        if (!visit(context, depth, self->total, self->next.positions.count))
            return bt_fail_stopped(error);
        if (depth == most)
            return BT_OK;
        BT_TRY(descend(self, depth, error));
    }
    return BT_OK;
}

bt_status bt_game_count_by_depth(const bt_game *game, const bt_word *position, size_t depth,
                                 bt_run *run, bt_depth_visit *visit, void *context, bt_error *error)
{
    counter self = {.game = game, .next.width = 1, .total = bt_count_new()};
    bt_game_progress_start(game, &self.progress, run);
    bt_status status =
        self.total ? bt_game_root(game, position, &self.position, error) : bt_fail_memory(error);
    if (status == BT_OK)
        status = bt_children_new(game, &self.children, error);
    if (status == BT_OK)
        status = count_layers(&self, depth, visit, context, error);
    close_layer(&self.now);
    close_layer(&self.next);
    bt_count_free(self.total);
    free(self.position);
    free(self.children.positions);
    return status;
}
