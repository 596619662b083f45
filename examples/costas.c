/* Costas arrays (OEIS A008404): a dot in each row and column, and no two pairs of dots the same
 * distance apart in the same direction. A choice is the next row's column, from 0.
 *   backtrack count costas.c N */
#include <backtrack/rules.h>

typedef struct {
    int row, column[32];
    uint32_t open;            /* the columns without a dot */
    uint64_t differences[32]; /* by distance between rows: the distances between their columns */
} state;

static int size;

void start(state *s)
{
    size = bt_integer_argument(1, 12, 0, 31);
    s->open = (UINT32_C(1) << size) - 1;
}

void choices(const state *s, bt_choices *list)
{
    bt_offer_bits(list, s->open);
}

static void toggle(state *s, int row, int column)
{
    for (int gap = 1; gap <= row; gap++)
        s->differences[gap] ^= UINT64_C(1) << (column - s->column[row - gap] + size);
    s->open ^= UINT32_C(1) << column;
}

bool apply(state *s, int column)
{
    for (int gap = 1; gap <= s->row; gap++)
        if (s->differences[gap] >> (column - s->column[s->row - gap] + size) & 1)
            return false;
    s->column[s->row] = column;
    toggle(s, s->row++, column);
    return true;
}

void undo(state *s, int column)
{
    toggle(s, --s->row, column);
}

bool solved(const state *s)
{
    return s->row == size;
}
