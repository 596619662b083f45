/* The part of the sugar-packet game's bt_game_sweep that scores positions. It is for sizes from
 * BT_SUGAR_SWEEP_MIN to BT_SUGAR_SWEEP_MAX. */
#ifndef BT_GAME_RULES_SUGAR_RETROGRADE_SIMD_H
#define BT_GAME_RULES_SUGAR_RETROGRADE_SIMD_H

#include "game/sweep.h"

bt_sweep_cost bt_sugar_sweep_cost(const void *rules, const bt_word *root, bool value_only);
bt_status bt_sugar_sweep_score(const void *rules, const bt_word *root, const bt_children *children,
                               bool value_only, bt_progress_tracker *progress, bt_score *scores,
                               bt_error *error);

#endif
