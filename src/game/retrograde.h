/* Retrograde analysis: the score of every reachable position, in any game, cycles included. */
#ifndef BT_GAME_RETROGRADE_H
#define BT_GAME_RETROGRADE_H

#include "game/state_graph.h"

/* Zero but for graph.game at the start. */
typedef struct bt_retrograde {
    bt_state_graph graph;
    bt_score *scores; /* by number; NULL unless the analysis is whole */
    size_t scores_bytes;
    size_t peak_bytes; /* of the last analysis */
} bt_retrograde;

/* Replaces whatever it held. */
bt_status bt_retrograde_analyse(bt_retrograde *retrograde, const bt_word *root,
                                bt_progress_tracker *progress, bt_error *error);
/* Adds the positions under another root to an analysis that is whole, in time that goes with their
 * number. BT_END if that makes over `most`. After any failure it holds nothing. */
bt_status bt_retrograde_extend(bt_retrograde *retrograde, const bt_word *root, size_t most,
                               bt_progress_tracker *progress, bt_error *error);
void bt_retrograde_close(bt_retrograde *retrograde);

bool bt_retrograde_find(const bt_retrograde *retrograde, const bt_word *position, bt_score *score);

#endif
