/* Backward analysis: the score of every reachable position, in any game, cycles included. */
#ifndef BT_GAME_BACKWARD_H
#define BT_GAME_BACKWARD_H

#include "game/census.h"

/* Zero but for census.game at the start. */
typedef struct bt_backward {
    bt_census census;
    bt_score *scores; /* by number; NULL unless the analysis is whole */
    size_t scores_bytes;
    size_t peak_bytes; /* of the last analysis */
} bt_backward;

/* Replaces whatever it held. */
bt_status bt_backward_analyse(bt_backward *backward, const bt_word *root,
                              bt_progress_tracker *progress, bt_error *error);
/* Adds the positions under another root to an analysis that is whole, in time that goes with their
 * number. BT_END if that makes over `most`. After any failure it holds nothing. */
bt_status bt_backward_extend(bt_backward *backward, const bt_word *root, size_t most,
                             bt_progress_tracker *progress, bt_error *error);
void bt_backward_close(bt_backward *backward);

bool bt_backward_find(const bt_backward *backward, const bt_word *position, bt_score *score);

#endif
