/* Retrograde analysis for a game with ranks, which needs neither a hash table nor edges. */
#ifndef BT_GAME_RETROGRADE_RANKED_H
#define BT_GAME_RETROGRADE_RANKED_H

#include "game/game.h"
#include "run/progress.h"

/* Whether the game has ranks, and those from the root's on fit the memory. Listing also needs a
 * horizon. */
bool bt_ranked_fits(const bt_game *game, const bt_word *root, bool listing, size_t memory);

/* Counts the reachable positions, and also visits each if `visit` is not NULL. */
bt_status bt_ranked_enumerate(const bt_game *game, const bt_word *root,
                              bt_progress_tracker *progress, bt_position_visit *visit,
                              void *context, uint64_t *count, bt_error *error);

#endif
