/* Builds Connect Four's hints for lines of four, on boards of two words. */
#include "game/rules/connect4/hints128.h"

#include "base/bits.h"
#include "game/rules/connect4/board.h"

typedef bt_wide_board board;
enum { WORDS = 2 };

static inline int count_cells(board cells)
{
    return bt_wide_board_count(cells);
}

static inline int first_cell(board cells)
{
    return bt_wide_board_first(cells);
}

static inline board reverse_bytes(board cells)
{
    return (board)__builtin_bswap64((uint64_t)cells) << 64 |
           __builtin_bswap64((uint64_t)(cells >> 64));
}

#include "game/rules/connect4/position.h"

#include "game/rules/connect4/fours.h"

#include "game/rules/connect4/foresee.h"

void bt_connect4_hints128(bt_game_hints *hints)
{
    set_hints(hints);
}
