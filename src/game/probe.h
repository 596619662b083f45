/* One thread's search for the answer to one question: is the score at least this target? */
#ifndef BT_GAME_PROBE_H
#define BT_GAME_PROBE_H

#include "game/table.h"

/* The longest line that a search follows. */
enum { BT_PROBE_PLIES = BT_TABLE_PLIES / 2, BT_PROBE_CLAIMS = 1 << 12 };

typedef struct bt_finding {
    bt_score bound; /* a lower bound if it reaches the target, and otherwise an upper bound */
    bt_move move;   /* one that achieves a lower bound */
} bt_finding;

typedef struct bt_probe bt_probe;

/* For lines of up to `depth` plies. */
size_t bt_probe_bytes(const bt_game *game, size_t depth);
bt_probe *bt_probe_new(const bt_game *game, size_t depth);
void bt_probe_free(bt_probe *probe);

/* The position must have a move. `claims` is NULL on one thread, and otherwise BT_PROBE_CLAIMS
 * zeroed words that all the threads share. */
void bt_probe_start(bt_probe *probe, const bt_table *table, _Atomic uint32_t *claims,
                    const bt_word *position, bt_score target);

/* Searches up to `nodes` more positions, and leaves there how many it did. BT_END if the question
 * is still open. */
bt_status bt_probe_advance(bt_probe *probe, uint64_t *nodes, bt_finding *finding, bt_error *error);

#endif
