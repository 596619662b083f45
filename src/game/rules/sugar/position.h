/* A position of the sugar-packet game, and the move of one token, which its rules and its sweep
 * share.
 *
 * Word 0 of a position has Horace's places and word 1 Vera's, four bits a lane. The top bit of word
 * 0 is set when Vera is to move. Lanes count from 0 here, so lane i is crossed at place i + 1. */
#ifndef BT_GAME_RULES_SUGAR_POSITION_H
#define BT_GAME_RULES_SUGAR_POSITION_H

#include "game/game.h"

enum { BT_HORACE, BT_VERA };
enum { BT_SUGAR_MAX = 14, BT_SUGAR_SWEEP_MIN = 3, BT_SUGAR_SWEEP_MAX = 6 };

typedef struct bt_sugar {
    bt_game game;
    int size;
    bt_word home; /* every token at size + 1 */
} bt_sugar;

static inline int bt_sugar_place(bt_word tokens, int lane)
{
    return (int)(tokens >> 4 * (lane & 15) & 15);
}

static inline int bt_sugar_mover(const bt_word *position)
{
    return (int)(position[0] >> 63);
}

/* How far a token at `place` moves, given the opponent's tokens: 0, 1 or 2. It has no branches,
 * which would be mispredicted; the lanes past the last read as empty. */
static inline int bt_sugar_stride(int size, bt_word others, int lane, int place)
{
    int ahead = (int)(others << 4 >> 4 >> 4 * place & 0xff) ^ 0x11 * (lane + 1);
    int blocked = !(ahead & 15);
    return (place <= size) * (1 + blocked) * (ahead != 0);
}

#endif
