/* The positions of Connect Four's hints, as a template. The including file supplies the type
 * `board` and its WORDS. */
#include "base/machine.h"
#include "game/rules/connect4/board.h"

typedef struct layout {
    board cells, bottom, answers;
} layout;

/* A threat is a cell that would complete a line, whether or not it is empty. */
typedef struct state {
    board mine, theirs, my_threats, their_threats;
} state;

BT_INLINE board load(const bt_word *words)
{
    board cells = 0;
    for (int i = 0; i < WORDS; i++)
        cells |= (board)words[i] << 64 * i;
    return cells;
}

BT_INLINE void store(board cells, bt_word *words)
{
    for (int i = 0; i < WORDS; i++)
        words[i] = (bt_word)(cells >> 64 * i);
}

BT_INLINE board playable(const layout *at, const state *now)
{
    return ((now->mine | now->theirs) + at->bottom) & at->cells;
}
