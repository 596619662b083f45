/* Builds Connect Four's hints for lines of four, on boards of one word. */
#include "game/rules/connect4/hints64.h"

#include "base/bits.h"
#include "game/rules/connect4/board.h"

typedef uint64_t board;
enum { WORDS = 1 };

static inline int count_cells(board cells)
{
    return bt_bits_count(cells);
}

static inline int first_cell(board cells)
{
    return bt_bits_first(cells);
}

static inline board reverse_bytes(board cells)
{
    return __builtin_bswap64(cells);
}

#include "game/rules/connect4/position.h"

#include "game/rules/connect4/fours.h"

#include "game/rules/connect4/foresee.h"

void bt_connect4_hints64(bt_game_hints *hints)
{
    set_hints(hints);
}
