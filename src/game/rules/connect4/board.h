/* The bitboards of Connect Four, which its rules and its hints share.
 *
 * Bit 8c + r of a board is column c, row r from the bottom. At most 7 rows are used, so lines never
 * wrap from one column to the next. A position is the stones of the player to move and then those
 * of the other, in one word each, or two for a board of 9 columns. */
#ifndef BT_GAME_RULES_CONNECT4_BOARD_H
#define BT_GAME_RULES_CONNECT4_BOARD_H

#include "base/bits.h"
#include "game/game.h"

__extension__ typedef unsigned __int128 bt_wide_board;

static inline int bt_wide_board_count(bt_wide_board cells)
{
    return bt_bits_count((uint64_t)cells) + bt_bits_count((uint64_t)(cells >> 64));
}

enum { BT_CONNECT4_WIDTH_MAX = 9, BT_CONNECT4_HEIGHT_MAX = 7 };

typedef struct bt_connect4 {
    bt_game game;
    int width, height;
    int base; /* the number of the first column, in all text: 1, unless it is set to 0 */
    bt_wide_board cells, bottom;
    bt_wide_board answers;                       /* the top row, and every second row below it */
    uint8_t priority[8 * BT_CONNECT4_WIDTH_MAX]; /* of each cell as a move, all else being equal */
} bt_connect4;

#endif
