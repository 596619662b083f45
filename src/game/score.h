/*
 * The arithmetic of scores. A win in p plies scores BT_WON - p, a loss in p
 * plies the opposite, and a draw 0. So a higher score is always better for the
 * player to move, and no solver needs to know more than that.
 */
#ifndef BT_GAME_SCORE_H
#define BT_GAME_SCORE_H

#include <backtrack/solver.h>

#include <assert.h>
#include <stdlib.h>

/* Below every score. */
enum { BT_NO_SCORE = -BT_WON - 1 };

static inline bt_score bt_score_of(bt_value value)
{
    return value == BT_WIN ? BT_WON : value == BT_LOSS ? -BT_WON : 0;
}

/* The same end, `plies` further off. */
static inline bt_score bt_score_later(bt_score score, int plies)
{
    return score - ((score > 0) - (score < 0)) * plies;
}

/* The score of a move, from that of the position which it makes. */
static inline bt_score bt_score_back(bt_score score, bool again)
{
    return bt_score_later(again ? score : -score, 1);
}

static inline bt_outcome bt_score_outcome(bt_score score, bool value_only)
{
    bt_value value = score > 0 ? BT_WIN : score < 0 ? BT_LOSS : BT_DRAW;
    return (bt_outcome){value, score && !value_only ? BT_WON - abs(score) : -1};
}

/* A win in this many plies. Its opposite is the loss. */
static inline bt_score bt_score_win_in(int plies)
{
    return BT_WON - plies;
}

/* --- Packing. A packed score is from -most to most, and keeps its order. --- */

/* The end must be fewer than `most` plies off. */
static inline int bt_score_pack(bt_score score, int most)
{
    assert(score == 0 || abs(score) > bt_score_win_in(most));
    return bt_score_later(score, BT_WON - most);
}

static inline bt_score bt_score_unpack(int packed, int most)
{
    return bt_score_later(packed, most - BT_WON);
}

/* --- Bounds --- */

typedef struct bt_bounds {
    bt_score low, high;
} bt_bounds;

/* Moves each bound that is more than `plies` from the end outwards, so that it can be packed. */
static inline bt_bounds bt_bounds_loosen(bt_bounds bounds, int plies)
{
    bt_score last = bt_score_win_in(plies);
    if (bounds.low > -last && bounds.low < last)
        bounds.low = bounds.low < 0 ? -last : 0;
    if (bounds.high > -last && bounds.high < last)
        bounds.high = bounds.high > 0 ? last : 0;
    return bounds;
}

/* Moves such bounds inwards, for a position from which no game lasts more than `plies`. */
static inline bt_bounds bt_bounds_clip(bt_bounds bounds, int plies)
{
    bt_score last = bt_score_win_in(plies);
    if (abs(bounds.low) < last)
        bounds.low = bounds.low > 0 ? last : 0;
    if (abs(bounds.high) < last)
        bounds.high = bounds.high < 0 ? -last : 0;
    return bounds;
}

#endif
