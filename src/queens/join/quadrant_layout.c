/* Cuts a board into quadrants, and gives a bit to each diagonal that crosses a cut. The cuts
 * halve the open rows and columns, unless more than 64 diagonals would then cross them. In that
 * case they go through the centre, where at most 62 do. */
#include "queens/join/quadrant_layout.h"

#include "base/bits.h"

#include <assert.h>
#include <string.h>

typedef struct diagonal {
    int quadrants;  /* a set */
    int squares[2]; /* in each half */
    uint64_t bit;
} diagonal;

static int rising(int row, int column)
{
    return row + column;
}

static int falling(int row, int column)
{
    return BT_FALLING + row - column;
}

/* The first line past the first half of `lines`. */
static int middle_of(uint32_t lines)
{
    for (int skip = bt_bits_count(lines) / 2; skip; skip--)
        lines &= lines - 1;
    return lines ? bt_bits_first(lines) : 0;
}

static void cut_lines(bt_side *sides, uint32_t lines, int cut)
{
    assert(bt_bits_count(lines & bt_bits_below(cut)) <= BT_SIDE_MAX);
    assert(bt_bits_count(lines & ~bt_bits_below(cut)) <= BT_SIDE_MAX);
    sides[0].count = sides[1].count = 0;
    for (int line = cut - 1; line >= 0; line--)
        if (lines >> line & 1)
            sides[0].line[sides[0].count++] = line;
    for (int line = cut; line < BT_MASK_SIZE; line++)
        if (lines >> line & 1)
            sides[1].line[sides[1].count++] = line;
}

static void count_squares(const bt_quadrant_layout *layout, int cut_row, int cut_column,
                          diagonal *diagonals)
{
    memset(diagonals, 0, BT_DIAGONALS * sizeof *diagonals);
    for (int column = 0; column < BT_MASK_SIZE; column++)
        for (uint32_t rest = layout->open[column]; rest; rest &= rest - 1) {
            int row = bt_bits_first(rest), half = row >= cut_row;
            diagonal *both[] = {&diagonals[rising(row, column)], &diagonals[falling(row, column)]};
            for (int i = 0; i < 2; i++) {
                both[i]->quadrants |= 1 << (2 * half + (column >= cut_column));
                both[i]->squares[half]++;
            }
        }
}

static diagonal *busiest_without_bit(diagonal *diagonals)
{
    diagonal *best = NULL;
    for (diagonal *at = diagonals; at < diagonals + BT_DIAGONALS; at++)
        if (!at->bit && bt_bits_count((uint64_t)at->quadrants) > 1 &&
            (!best || at->squares[0] * at->squares[1] > best->squares[0] * best->squares[1]))
            best = at;
    return best;
}

/* The busiest diagonals go to the top of the four low bytes in turn: the sieve splits on them
 * first, which shrinks the kernels' four tables evenly. */
uint64_t bt_quadrant_layout_busiest(int place)
{
    assert(place >= 0 && place < 64);
    return UINT64_C(1) << (place < 32 ? place % 4 * 8 + 7 - place / 4 : place);
}

/* False if 64 bits are too few. */
static bool assign_bits(diagonal *diagonals)
{
    diagonal *next;
    for (int given = 0; (next = busiest_without_bit(diagonals)); given++) {
        if (given == 64)
            return false;
        next->bit = bt_quadrant_layout_busiest(given);
    }
    return true;
}

static bool try_cuts(bt_quadrant_layout *layout, uint32_t rows, uint32_t columns, int cut_row,
                     int cut_column)
{
    diagonal diagonals[BT_DIAGONALS];
    count_squares(layout, cut_row, cut_column, diagonals);
    if (!assign_bits(diagonals))
        return false;
    cut_lines(layout->rows, rows, cut_row);
    cut_lines(layout->columns, columns, cut_column);
    for (int i = 0; i < BT_DIAGONALS; i++)
        layout->bit[i] = diagonals[i].bit;
    for (int column = 0; column < BT_MASK_SIZE; column++)
        for (int row = 0; row < BT_MASK_SIZE; row++)
            layout->diagonals[column][row] =
                diagonals[rising(row, column)].bit | diagonals[falling(row, column)].bit;
    return true;
}

void bt_quadrant_layout_init(bt_quadrant_layout *layout, const bt_squares *squares,
                             uint32_t settled)
{
    uint32_t rows = bt_bits_below(squares->size) & ~settled, columns = bt_bits_below(squares->size);
    memset(layout, 0, sizeof *layout);
    layout->size = squares->size;
    for (int row = 0; row < squares->size; row++) {
        if (settled >> row & 1) {
            columns &= ~squares->open[row];
            layout->settled[row] = (uint8_t)(bt_bits_first(squares->open[row]) + 1);
        } else {
            for (uint32_t rest = squares->open[row]; rest; rest &= rest - 1)
                layout->open[bt_bits_first(rest)] |= UINT32_C(1) << row;
        }
    }
    assert(bt_bits_count(rows) == bt_bits_count(columns));
    bool fits = try_cuts(layout, rows, columns, middle_of(rows), middle_of(columns)) ||
                try_cuts(layout, rows, columns, squares->size / 2, squares->size / 2);
    assert(fits);
    (void)fits;
}

uint32_t bt_quadrant_layout_reach(const bt_quadrant_layout *layout, int half, int side)
{
    uint32_t reach = 0;
    for (int i = 0; i < layout->columns[side].count; i++)
        for (int j = 0; j < layout->rows[half].count; j++)
            reach |= (layout->open[layout->columns[side].line[i]] >> layout->rows[half].line[j] & 1)
                     << i;
    return reach;
}
