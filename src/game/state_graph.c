/* Builds a game's state graph by a parallel breadth-first search, in rounds. Room for all that a
 * round could find is made before it starts, so its threads need no lock: they claim a slot of the
 * hash table, and then fill it. */
#include "game/state_graph.h"

#include "base/array.h"
#include "base/pages.h"
#include "run/parallel_for.h"

#include <assert.h>
#include <stdlib.h>

enum { SLICE = 1024, FIRST_STRIDE = 32, MOVES_PER_ROUND = 1 << 19, MOST_POSITIONS = (1 << 30) - 1 };
#define CLAIMED UINT32_MAX

static bt_status charge(bt_state_graph *self, size_t old, size_t wanted, bt_error *error)
{
    assert(old <= self->bytes);
    if (wanted > old && self->bytes - old + wanted > self->progress->settings.memory)
        return bt_fail(error, BT_OUT_OF_MEMORY,
                       "the memory budget ran out after %u positions, which is not all; a later "
                       "position or a smaller board needs less",
                       (unsigned)self->count);
    self->bytes += wanted - old;
    return BT_OK;
}

bt_status bt_state_graph_resize(bt_state_graph *graph, void *address, size_t *bytes, size_t wanted,
                                bt_error *error)
{
    BT_TRY(charge(graph, *bytes, wanted, error));
    void *old, *resized = NULL;
    memcpy(&old, address, sizeof old);
    if (!wanted)
        free(old);
    else if (!(resized = realloc(old, wanted)))
        return bt_fail_memory(error);
    memcpy(address, &resized, sizeof resized);
    *bytes = wanted;
    return BT_OK;
}

static bt_status reserve(bt_state_graph *self, void *address, size_t *bytes, size_t wanted,
                         bt_error *error)
{
    return wanted <= *bytes
               ? BT_OK
               : bt_state_graph_resize(self, address, bytes, wanted + wanted / 8, error);
}

void bt_state_graph_close(bt_state_graph *graph)
{
    free(graph->positions);
    free(graph->degrees);
    free(graph->edges);
    bt_pages_free((void *)graph->slots, graph->slot_count * sizeof *graph->slots);
    *graph = (bt_state_graph){.game = graph->game, .with_edges = graph->with_edges};
}

static size_t first_slot(const bt_state_graph *self, const bt_word *position)
{
    return bt_hash_place(bt_words_hash(position, self->game->words), self->slot_count);
}

static size_t next_slot(const bt_state_graph *self, size_t slot)
{
    return slot + 1 < self->slot_count ? slot + 1 : 0;
}

bool bt_state_graph_find(const bt_state_graph *graph, const bt_word *position, uint32_t *number)
{
    if (!graph->slots)
        return false;
    for (size_t slot = first_slot(graph, position); graph->slots[slot];
         slot = next_slot(graph, slot)) {
        *number = graph->slots[slot] - 1;
        if (bt_words_equal(bt_state_graph_position(graph, *number), position, graph->game->words))
            return true;
    }
    return false;
}

static uint32_t find_or_add(bt_state_graph *self, const bt_word *position, size_t slot)
{
    size_t words = self->game->words;
    for (;;) {
        uint32_t held = atomic_load_explicit(&self->slots[slot], memory_order_acquire);
        if (!held && atomic_compare_exchange_strong(&self->slots[slot], &held, CLAIMED)) {
            uint32_t number = self->count++;
            assert((number + 1) * words * sizeof(bt_word) <= self->positions_bytes);
            assert(self->slots[slot] == CLAIMED);
            bt_words_copy(self->positions + (size_t)number * words, position, words);
            atomic_store_explicit(&self->slots[slot], number + 1, memory_order_release);
            return number;
        }
        if (held == CLAIMED)
            continue;
        if (bt_words_equal(bt_state_graph_position(self, held - 1), position, words))
            return held - 1;
        slot = next_slot(self, slot);
    }
}

/* The positions are the record, so the old table can go before the new one comes. */
static bt_status rebuild_slots(bt_state_graph *self, size_t slot_count, bt_error *error)
{
    assert(slot_count > self->count && "a probe must reach an empty slot");
    size_t old_bytes = self->slot_count * sizeof *self->slots;
    BT_TRY(charge(self, old_bytes, slot_count * sizeof *self->slots, error));
    bt_pages_free((void *)self->slots, old_bytes);
    self->slot_count = slot_count;
    self->slots = bt_pages_new(slot_count * sizeof *self->slots);
    if (!self->slots)
        return bt_fail_memory(error);
    for (uint32_t number = 0, count = self->count; number < count; number++) {
        size_t slot = first_slot(self, bt_state_graph_position(self, number));
        while (atomic_load_explicit(&self->slots[slot], memory_order_relaxed))
            slot = next_slot(self, slot);
        atomic_store_explicit(&self->slots[slot], number + 1, memory_order_relaxed);
        if (number % (64 * SLICE) == 0)
            BT_TRY(bt_progress_poll(self->progress, error));
    }
    return BT_OK;
}

/* Positions first..end-1. Each writes its edges to a stretch of its own, of `stride`. A game may
 * allow far more moves than it ever has, so the stride starts small. A round that meets a position
 * with more is done again, which does no harm. */
typedef struct bfs_round {
    bt_state_graph *graph;
    size_t first, end, stride;
    _Atomic size_t needed; /* a stride that would have been enough, if this one is not */
} bfs_round;

static bt_status make_room(const bfs_round *next, bt_error *error)
{
    assert(next->first <= next->end && next->end <= next->graph->count);
    bt_state_graph *self = next->graph;
    size_t moves = (next->end - next->first) * next->stride, most = self->count + moves + 1;
    if (most > MOST_POSITIONS)
        return bt_fail(
            error, BT_OUT_OF_MEMORY,
            "over a billion positions can be reached, which is too many to hold; a later "
            "position or a smaller board has fewer");
    BT_TRY(reserve(self, &self->positions, &self->positions_bytes,
                   most * self->game->words * sizeof(bt_word), error));
    if (self->with_edges) {
        BT_TRY(reserve(self, &self->degrees, &self->degrees_bytes, most * sizeof(uint16_t), error));
        BT_TRY(reserve(self, &self->edges, &self->edges_bytes,
                       (self->edge_count + moves + 1) * sizeof(bt_edge), error));
    }
    return 3 * most > 2 * self->slot_count ? rebuild_slots(self, 3 * most, error) : BT_OK;
}

static void expand(bfs_round *now, size_t number, bt_children *children)
{
    bt_state_graph *self = now->graph;
    const bt_game *game = self->game;
    bt_children_fill(children, game, bt_state_graph_position(self, (uint32_t)number));
    if (children->count > now->stride) {
        now->needed = children->count;
        return;
    }
    for (size_t i = 0; i < children->count; i++)
        __builtin_prefetch(&self->slots[first_slot(self, children->positions + i * game->words)]);
    size_t edge = self->edge_count + (number - now->first) * now->stride;
    for (size_t i = 0; i < children->count; i++) {
        const bt_word *child = children->positions + i * game->words;
        uint32_t found = find_or_add(self, child, first_slot(self, child));
        if (self->with_edges)
            self->edges[edge + i] = 2 * found + children->again[i];
    }
    if (self->with_edges)
        self->degrees[number] = (uint16_t)children->count;
}

static bt_status expand_slice(void *context, uint64_t slice, const bt_worker *worker,
                              bt_error *error)
{
    (void)worker;
    bfs_round *now = context;
    bt_children children;
    BT_TRY(bt_children_new(now->graph->game, &children, error));
    size_t first = now->first + (size_t)slice * SLICE;
    for (size_t number = first; number < bt_min(first + SLICE, now->end) && !now->needed; number++)
        expand(now, number, &children);
    free(children.positions);
    return BT_OK;
}

static void pack_edges(const bfs_round *done)
{
    assert(!done->needed && "the round was finished");
    bt_state_graph *self = done->graph;
    const bt_edge *from = self->edges + self->edge_count;
    for (size_t number = done->first; number < done->end; number++, from += done->stride)
        for (size_t i = 0; i < self->degrees[number]; i++)
            self->edges[self->edge_count++] = from[i];
}

static bt_status do_round(bfs_round *now, bt_error *error)
{
    bt_state_graph *self = now->graph;
    size_t slices = (now->end - now->first + SLICE - 1) / SLICE;
    BT_TRY(make_room(now, error));
    BT_TRY(slices > 1 ? bt_parallel_for(self->progress, slices, expand_slice, now, error)
                      : expand_slice(now, 0, NULL, error));
    if (now->needed)
        return BT_OK;
    if (self->with_edges)
        pack_edges(now);
    self->progress->done += now->end - now->first;
    return bt_progress_poll(self->progress, error);
}

bt_status bt_state_graph_build(bt_state_graph *graph, const bt_word *root,
                               bt_progress_tracker *progress, bt_error *error)
{
    assert(graph->count == 0);
    return bt_state_graph_extend(graph, root, SIZE_MAX, progress, error);
}

bt_status bt_state_graph_extend(bt_state_graph *graph, const bt_word *root, size_t most,
                                bt_progress_tracker *progress, bt_error *error)
{
    const bt_game *game = graph->game;
    graph->progress = progress;
    size_t affordable = progress->settings.memory / 16 / (game->words * sizeof(bt_word) + 16);
    if (root) {
        assert(graph->expanded == graph->count);
        graph->stride = bt_min(game->most_moves, FIRST_STRIDE);
        graph->edge_count = 0;
        BT_TRY(make_room(&(bfs_round){.graph = graph}, error));
        find_or_add(graph, root, first_slot(graph, root));
    }
    while (graph->expanded < graph->count) {
        if (graph->expanded >= most)
            return BT_END;
        size_t round_size = bt_min(MOVES_PER_ROUND, affordable) / graph->stride + 1;
        bfs_round now = {.graph = graph,
                         .first = graph->expanded,
                         .end = bt_min(bt_min(graph->expanded + round_size, graph->count), most),
                         .stride = graph->stride};
        BT_TRY(do_round(&now, error));
        if (now.needed)
            graph->stride = bt_min(game->most_moves, 2 * now.needed);
        else
            graph->expanded = now.end;
    }
    return BT_OK;
}
