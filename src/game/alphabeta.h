/* One thread's null-window alpha-beta search. It answers one question, whether a position's score
 * is at least a target, and can be paused between nodes. */
#ifndef BT_GAME_ALPHABETA_H
#define BT_GAME_ALPHABETA_H

#include "game/transposition.h"

/* The longest line that a search follows. */
enum { BT_ALPHABETA_PLIES = BT_TT_PLIES / 2, BT_ALPHABETA_CLAIMS = 1 << 12 };

typedef struct bt_bound_and_move {
    bt_score bound; /* a lower bound if it reaches the target, and otherwise an upper bound */
    bt_move move;   /* one that achieves a lower bound */
} bt_bound_and_move;

typedef struct bt_alphabeta bt_alphabeta;

/* For lines of up to `depth` plies. */
size_t bt_alphabeta_bytes(const bt_game *game, size_t depth);
bt_alphabeta *bt_alphabeta_new(const bt_game *game, size_t depth);
void bt_alphabeta_free(bt_alphabeta *alphabeta);

/* The position must have a move. `claims` is NULL on one thread, and otherwise BT_ALPHABETA_CLAIMS
 * zeroed words that all the threads share. */
void bt_alphabeta_start(bt_alphabeta *alphabeta, const bt_tt *table, _Atomic uint32_t *claims,
                        const bt_word *position, bt_score target);

/* Searches up to `nodes` more positions, and leaves there how many it did. BT_END if the question
 * is still open, and the move is then the one being searched. */
bt_status bt_alphabeta_advance(bt_alphabeta *alphabeta, uint64_t *nodes, bt_bound_and_move *found,
                               bt_error *error);

#endif
