/* The vector arithmetic of the sugar-packet game's retrograde analysis. A cell is 64 bytes of
 * scores, for all places of Vera's first lanes.
 *
 * With distances a score is a byte, and a cell spans two lanes of 8 places. The lower the byte, the
 * worse for the player to move: p is a loss in p plies and WON - p a win. Without distances a score
 * is a bit, set for a win, and a third lane runs along each byte. Either way, all ones is the score
 * that no player would move to. The loops are plain so that the compiler can vectorise them. */
#ifndef BT_GAME_RULES_SUGAR_CELLS_H
#define BT_GAME_RULES_SUGAR_CELLS_H

#include "base/machine.h"

#include <backtrack/game.h>

#include <stdint.h>

enum { CELL = 64, WON = 254, TOO_FAR = WON / 2 };

/* A position's byte, from the lowest byte of its children. A distance too long for a byte sticks at
 * TOO_FAR, and spoils no other. */
BT_INLINE uint8_t byte_back(uint8_t child)
{
    return (uint8_t)(WON - child + (child > TOO_FAR) - (child < TOO_FAR));
}

/* 0 for TOO_FAR. */
BT_INLINE bt_score byte_score(uint8_t byte)
{
    return byte < TOO_FAR ? byte - BT_WON : byte > TOO_FAR ? BT_WON - (WON - byte) : 0;
}

typedef struct cell {
    _Alignas(CELL) uint8_t byte[CELL];
} cell;

BT_INLINE int inner_lanes(bool bits)
{
    return bits ? 3 : 2;
}

BT_INLINE void cell_fill(cell *to, uint8_t value)
{
    for (int i = 0; i < CELL; i++)
        to->byte[i] = value;
}

BT_INLINE uint8_t lower(uint8_t a, uint8_t b, bool bits)
{
    return bits ? a & b : a < b ? a : b;
}

/* Lowers `best` to the scores of some children. */
BT_INLINE void cell_offer(cell *restrict best, const uint8_t *restrict scores, bool bits)
{
    for (int i = 0; i < CELL; i++)
        best->byte[i] = lower(best->byte[i], scores[i], bits);
}

/* The same, but not where `barred` is set. The scores are first shifted down by `shift` bits. */
BT_INLINE void cell_offer_unless(cell *restrict best, const uint8_t *restrict scores, int shift,
                                 const cell *restrict barred, bool bits)
{
    for (int i = 0; i < CELL; i++)
        best->byte[i] = lower(best->byte[i], (uint8_t)(scores[i] >> shift) | barred->byte[i], bits);
}

BT_INLINE void cell_or(cell *to, const cell *a, const cell *b)
{
    for (int i = 0; i < CELL; i++)
        to->byte[i] = a->byte[i] | b->byte[i];
}

BT_INLINE void cell_or_not(cell *to, const cell *a, const cell *b)
{
    for (int i = 0; i < CELL; i++)
        to->byte[i] = a->byte[i] | (uint8_t)~b->byte[i];
}

/* Turns the lowest score of the children into the parent's, or into `result` where `over` is set.
 */
BT_INLINE void cell_back(cell *restrict to, const cell *restrict best, const cell *restrict over,
                         uint8_t result, bool bits)
{
    for (int i = 0; i < CELL; i++) {
        uint8_t child = best->byte[i], done = over->byte[i];
        uint8_t score = bits ? (uint8_t)~child : byte_back(child);
        to->byte[i] = (score & (uint8_t)~done) | (result & done);
    }
}

#endif
