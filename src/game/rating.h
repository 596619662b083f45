/*
 * The arithmetic of ratings, which are scores for games with margins. A margin
 * of m that is p plies off rates m * 2^32 - p, and its opposite the opposite.
 * Without scores, a win has the margin 1. So a higher rating is always better
 * for the player to move, and among equal margins the winner hurries.
 */
#ifndef BT_GAME_RATING_H
#define BT_GAME_RATING_H

#include "game/score.h"

typedef int64_t bt_rating;

#define BT_RATING_UNIT (INT64_C(1) << 32)

typedef struct bt_rating_range {
    bt_rating low, high;
} bt_rating_range;

/* Of a game that is over. */
static inline bt_rating bt_rating_of(int32_t margin)
{
    return margin * BT_RATING_UNIT;
}

/* All that is known of a position at first. */
static inline bt_rating_range bt_rating_range_of(const bt_game *game)
{
    bt_rating most = bt_rating_of(game->score ? BT_MARGIN_MAX : 1);
    return (bt_rating_range){.low = -most, .high = most};
}

static inline int bt_rating_sign(bt_rating rating)
{
    return (rating > 0) - (rating < 0);
}

static inline int32_t bt_rating_margin(bt_rating rating)
{
    return bt_rating_sign(rating) *
           (int32_t)((llabs(rating) + BT_RATING_UNIT - 1) / BT_RATING_UNIT);
}

static inline int32_t bt_rating_plies(bt_rating rating)
{
    return (int32_t)llabs(bt_rating_of(bt_rating_margin(rating)) - rating);
}

/* The rating of a move, from that of the position which it makes. */
static inline bt_rating bt_rating_back(bt_rating rating, bool again)
{
    rating = again ? rating : -rating;
    return rating - bt_rating_sign(rating);
}

/* The least rating that this margin can have. */
static inline bt_rating bt_rating_floor(int32_t margin)
{
    return margin > 0 ? bt_rating_of(margin - 1) + 1 : bt_rating_of(margin);
}

/* Puts together a margin's size, and the score that has its sign and its distance. */
static inline bt_rating bt_rating_from_score(bt_score score, int32_t size)
{
    return bt_rating_sign(score) * (bt_rating_of(size) - (BT_WON - abs(score)));
}

static inline bt_score bt_rating_to_score(bt_rating rating)
{
    return bt_rating_sign(rating) * bt_score_win_in(bt_rating_plies(rating));
}

static inline bt_outcome bt_rating_outcome(const bt_game *game, bt_rating rating, bool value_only)
{
    return bt_score_outcome(bt_rating_to_score(rating), value_only || game->score);
}

/* What has been proved of one position. */
typedef struct bt_proof {
    bt_rating_range range;
    bt_move move; /* achieves `range.low` if `moved`, and is otherwise a guess */
    bool moved;
} bt_proof;

#endif
