/* A built-in game's own way to score a position and its children, by visiting all that lie ahead.
 */
#ifndef BT_GAME_SWEEP_H
#define BT_GAME_SWEEP_H

#include "game/game.h"
#include "run/pulse.h"

typedef struct bt_sweep_cost {
    size_t bytes;
    uint64_t effort; /* the positions that a search would visit in the same time */
} bt_sweep_cost;

struct bt_game_sweep {
    bt_sweep_cost (*cost)(const void *rules, const bt_word *root, bool value_only);
    /* Scores the children of `root`. With `value_only`, just their signs are exact. */
    bt_status (*score)(const void *rules, const bt_word *root, const bt_children *children,
                       bool value_only, bt_pulse *pulse, bt_score *scores, bt_error *error);
};

#endif
