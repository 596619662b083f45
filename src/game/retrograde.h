/*
 * Retrograde analysis: the rating of every reachable position, in any game,
 * cycles included.
 */
#ifndef BT_GAME_RETROGRADE_H
#define BT_GAME_RETROGRADE_H

#include "game/state_graph.h"

/* Zero but for graph.game at the start. */
typedef struct bt_retrograde {
    bt_state_graph graph;
    uint32_t scored;  /* the positions, from the first, whose ratings are known */
    bt_score *scores; /* by number */
    int32_t *sizes;   /* of their margins; only in a game with scores */
    size_t scores_bytes, sizes_bytes;
    size_t peak_bytes; /* of the last analysis */
} bt_retrograde;

/* Replaces whatever it held. */
bt_status bt_retrograde_analyse(bt_retrograde *retrograde, const bt_word *root,
                                bt_progress_tracker *progress, bt_error *error);
/* Adds the positions under another root to an analysis that is whole, in time that goes with their
 * number. It pauses with BT_END as bt_state_graph_extend does. After a failure it holds nothing. */
bt_status bt_retrograde_extend(bt_retrograde *retrograde, const bt_word *root, size_t most,
                               bt_progress_tracker *progress, bt_error *error);
void bt_retrograde_close(bt_retrograde *retrograde);

static inline bool bt_retrograde_is_paused(const bt_retrograde *retrograde)
{
    return retrograde->scored < retrograde->graph.count;
}

static inline bt_rating bt_retrograde_rating(const bt_retrograde *retrograde, uint32_t number)
{
    return bt_rating_from_score(retrograde->scores[number],
                                retrograde->sizes ? retrograde->sizes[number] : 1);
}

bool bt_retrograde_find(const bt_retrograde *retrograde, const bt_word *position,
                        bt_rating *rating);

#endif
