/* The state graph of a game: every position that can be reached from a root, numbered in the order
 * found, with the moves between them if they are wanted. */
#ifndef BT_GAME_STATE_GRAPH_H
#define BT_GAME_STATE_GRAPH_H

#include "game/game.h"
#include "run/progress.h"

/* An edge is a position's number, doubled, plus one if the same player moves again. */
typedef uint32_t bt_edge;

/* Zero but for the first two fields at the start. */
typedef struct bt_state_graph {
    const bt_game *game;
    bool with_edges;

    bt_progress_tracker *progress;
    size_t bytes; /* in use, against the progress tracker's memory */
    _Atomic uint32_t count;
    size_t expanded,
        stride; /* the positions whose moves are known; room for each one's in a round */
    bt_word *positions;
    _Atomic uint32_t *slots; /* a hash table of numbers, each plus one */
    uint16_t *degrees;
    bt_edge *edges; /* those of position 0, then of position 1, ... */
    size_t edge_count;
    size_t positions_bytes, slot_count, degrees_bytes, edges_bytes;
} bt_state_graph;

/* The root is position 0. The caller closes the state graph, even on failure. */
bt_status bt_state_graph_build(bt_state_graph *graph, const bt_word *root,
                               bt_progress_tracker *progress, bt_error *error);
/* Adds what can be reached from another root. The edges are then those of the new positions alone.
 * BT_END once `most` positions in all have been expanded. A call with NULL for the root goes on. */
bt_status bt_state_graph_extend(bt_state_graph *graph, const bt_word *root, size_t most,
                                bt_progress_tracker *progress, bt_error *error);
void bt_state_graph_close(bt_state_graph *graph);

bool bt_state_graph_find(const bt_state_graph *graph, const bt_word *position, uint32_t *number);

static inline const bt_word *bt_state_graph_position(const bt_state_graph *graph, uint32_t number)
{
    return graph->positions + (size_t)number * graph->game->words;
}

/* Resizes an array within the memory budget. `address` is that of its pointer. 0 bytes frees it. */
bt_status bt_state_graph_resize(bt_state_graph *graph, void *address, size_t *bytes, size_t wanted,
                                bt_error *error);

#endif
