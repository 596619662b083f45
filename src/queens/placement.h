/* A partial placement, which is the state of the plain rules. Given queens hold their lines from
 * the start, so a row never takes a square that a later given queen attacks. */
#ifndef BT_QUEENS_PLACEMENT_H
#define BT_QUEENS_PLACEMENT_H

#include "queens/board.h"
#include "queens/lines.h"

typedef struct bt_placement {
    const bt_queens *board;
    bool infeasible;
    int filled;
    bt_lines lines;
    int owners[];
} bt_placement;

/* The row, from 1, of a queen that attacks a square below the filled rows, or 0. */
static inline int bt_placement_attacker(const bt_placement *self, int row, int column)
{
    if (self->board->given[row])
        return self->board->given[row] == column + 1 ? 0 : row + 1;
    return bt_lines_owner(&self->lines, row, column);
}

#endif
