/* A sweep is a built-in game's own retrograde analysis of all the positions that lie ahead of one.
 * It gives the same answers as the general methods, which it replaces where it costs less. */
#ifndef BT_GAME_SWEEP_H
#define BT_GAME_SWEEP_H

#include "game/game.h"
#include "run/progress.h"

typedef struct bt_sweep_cost {
    size_t bytes;
    uint64_t effort; /* the positions that a search would visit in the same time */
} bt_sweep_cost;

/* As bt_ranked_enumerate. */
typedef bt_status bt_sweep_enumerate(const void *rules, const bt_word *root,
                                     bt_progress_tracker *progress, bt_position_visit *visit,
                                     void *context, uint64_t *count, bt_error *error);

struct bt_game_sweep {
    bt_sweep_cost (*cost)(const void *rules, const bt_word *root, bool value_only);
    /* Scores the children of `root`. With `value_only`, just their signs are exact. */
    bt_status (*score)(const void *rules, const bt_word *root, const bt_children *children,
                       bool value_only, bt_progress_tracker *progress, bt_score *scores,
                       bt_error *error);
    size_t (*enumeration_bytes)(const void *rules, bool listing);
    bt_sweep_enumerate *enumerate;
};

#endif
