/* Builds Connect Four's hints for any stride and any length of line. They have no follow-up bound.
 */
#include "game/rules/connect4/hints_any.h"

#include "game/rules/connect4/board.h"

typedef bt_wide_board board;
enum { WORDS = 2 };

#include "game/rules/connect4/position.h"

static inline int count_cells(board cells)
{
    return bt_wide_board_count(cells);
}

static inline int first_cell(board cells)
{
    return bt_wide_board_first(cells);
}

static inline int column_of(const bt_connect4 *rules, board cells)
{
    return first_cell(cells) / rules->stride;
}

/* It follows the lines a cell at a time, with those that have no gap so far and those that have at
 * most one. A threat is then the gap of one of the latter. */
static inline board threats(const bt_connect4 *rules, board own)
{
    board found = 0;
    for (const int *step = rules->steps; step < rules->steps + rules->step_count; step++) {
        board whole = rules->cells, nearly = rules->cells;
        for (int i = 0; i < rules->line; i++) {
            nearly = (nearly & own >> i * *step) | (whole & rules->cells >> i * *step);
            whole &= own >> i * *step;
        }
        for (int i = 0; nearly && i < rules->line; i++)
            found |= nearly << i * *step;
    }
    return found & ~own;
}

static inline bt_score follow_up_bound(const layout *at, const state *now, int height, int left)
{
    (void)at, (void)now, (void)height, (void)left;
    return BT_WON;
}

static board mirror(const bt_connect4 *rules, board cells)
{
    board column = ~(board)0 >> (BT_CONNECT4_BITS - rules->height), mirrored = cells & column;
    for (int i = 1; i < rules->width; i++)
        mirrored = mirrored << rules->stride | (cells >> i * rules->stride & column);
    return mirrored;
}

/* The position or its mirror image. */
static void find_key(const void *rules, const bt_word *position, bt_word *key)
{
    board mine = load(position), theirs = load(position + WORDS);
    board my_image = mirror(rules, mine), their_image = mirror(rules, theirs);
    bool mirrored = my_image < mine || (my_image == mine && their_image < theirs);
    store(mirrored ? my_image : mine, key);
    store(mirrored ? their_image : theirs, key + WORDS);
}

#include "game/rules/connect4/foresee.h"

void bt_connect4_hints_any(bt_game_hints *hints)
{
    set_hints(hints);
}
