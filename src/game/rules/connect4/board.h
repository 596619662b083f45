/*
 * The bitboards of Connect Four, which its rules and its hints share.
 *
 * Bit stride * c + r of a board is column c, row r from the bottom. The stride
 * is more than the height, so lines never wrap from one column to the next. It
 * is 8 where that fits. A position is the stones of the player to move and
 * then those of the other, in one word each, or two for a large board.
 */
#ifndef BT_GAME_RULES_CONNECT4_BOARD_H
#define BT_GAME_RULES_CONNECT4_BOARD_H

#include "base/bits.h"
#include "game/game.h"

__extension__ typedef unsigned __int128 bt_wide_board;

static inline int bt_wide_board_count(bt_wide_board cells)
{
    return bt_bits_count((uint64_t)cells) + bt_bits_count((uint64_t)(cells >> 64));
}

static inline int bt_wide_board_first(bt_wide_board cells)
{
    return (uint64_t)cells ? bt_bits_first((uint64_t)cells)
                           : 64 + bt_bits_first((uint64_t)(cells >> 64));
}

enum { BT_CONNECT4_BITS = 128, BT_CONNECT4_DIRECTIONS = 4 };

/* On a wider board, a position's moves are joined by -. */
enum { BT_CONNECT4_DIGIT_COLUMNS = 9 };

typedef struct bt_connect4 {
    bt_game game;
    int width, height, line, stride;
    int base; /* the number of the first column, in all text: 1, unless it is set to 0 */
    bt_wide_board cells, bottom;
    bt_wide_board answers;              /* the top row, and every second row below it */
    uint8_t priority[BT_CONNECT4_BITS]; /* of each cell as a move, all else being equal */
    /* The directions in which a line fits the board, as steps from bit to bit. */
    int steps[BT_CONNECT4_DIRECTIONS], step_count;
} bt_connect4;

/* The first cell of each line of these stones in one of those directions. */
static inline bt_wide_board bt_connect4_lines(const bt_connect4 *rules, bt_wide_board own, int step)
{
    bt_wide_board firsts = own;
    for (int i = 1; i < rules->line && firsts; i++)
        firsts &= own >> i * step;
    return firsts;
}

#endif
