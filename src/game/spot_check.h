/*
 * A spot check of a game's `score`, `key` and `horizon`, on a few random
 * games.
 */
#ifndef BT_GAME_SPOT_CHECK_H
#define BT_GAME_SPOT_CHECK_H

#include <backtrack/game.h>

/* Plays about this many plies, or fewer if the rules are slow. BT_BAD_INPUT if the score ends the
 * game at its start, or if a key or the horizon is proved wrong. */
bt_status bt_game_spot_check(const bt_game *game, size_t plies, bt_error *error);

#endif
