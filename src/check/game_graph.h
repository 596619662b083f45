/* The positions of a game that a check has explored, with the moves between them. Each is numbered
 * in the order met, and knows the way by which it was. */
#ifndef BT_CHECK_GAME_GRAPH_H
#define BT_CHECK_GAME_GRAPH_H

#include "base/intern.h"
#include "check/inquiry.h"
#include "game/game.h"

typedef struct bt_check_position {
    uint32_t parent, depth, first_arc, arcs;
    bt_move move; /* from its parent */
    bool expanded;
    uint64_t answers; /* as from bt_game_graph_ask */
} bt_check_position;

typedef struct bt_check_arc {
    bt_move move;
    uint32_t target;
} bt_check_arc;

typedef struct bt_game_graph {
    bt_inquiry *inquiry;
    const bt_game *game;
    bt_intern_table words;
    bt_check_position *positions;
    bt_check_arc *arcs;
    size_t position_capacity, arc_count, arc_capacity;

    bt_word *now, *next; /* room for a position each */
    bt_move *moves;
} bt_game_graph;

/* The start is position 0. Close it even if it fails to open. */
bt_status bt_game_graph_open(bt_game_graph *self, bt_inquiry *inquiry, const bt_game *game,
                             bt_error *error);
void bt_game_graph_close(bt_game_graph *self);

/* Copies the position into `now`, and makes the inquiry's path the way to it. */
bt_status bt_game_graph_load(bt_game_graph *self, uint32_t number, bt_error *error);
bt_status bt_game_graph_add_example(bt_game_graph *self, const char *role, uint32_t number,
                                    bt_error *error);

/* Makes all the position's moves. If that has been done before, they must do the same again. BT_END
 * if the graph is full, or the time is up. */
bt_status bt_game_graph_expand(bt_game_graph *self, uint32_t number, bt_error *error);
bool bt_game_graph_is_full(const bt_game_graph *self);

/* Writes the position's moves in ascending order, and a hash of them, of its result and of its
 * turn.
 */
bt_status bt_game_graph_ask(const bt_game_graph *self, const bt_word *position, bt_move *moves,
                            size_t *count, uint64_t *answers, bt_error *error);

#endif
