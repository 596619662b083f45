/* Finds the placements of one quadrant by backtracking, a column at a time, as in
 * join/quadrant.c. The items of a group share the search by the rows of its first columns: each
 * takes every so many of these prefixes. */

typedef struct quadrant_search {
    global const uint *column, *open;
    uint size, free_rows;
    uint fixed; /* the columns of a prefix */
    uint prefixes, next_prefix, step, digits;
    uint depth;
    ulong rising, falling;
    /* By column: its row, as a bit. An array in here would keep all the rest out of registers. */
    uint *queen;
} quadrant_search;

/* Needs `queen` set. This item is number `taker` of `takers`. */
INLINE void quadrant_search_start(quadrant_search *self,
                                  global const bt_half_descriptor *descriptor, uint side, uint rows,
                                  uint taker, uint takers)
{
    uint skipped = side ? descriptor->size[0] : 0;
    self->column = descriptor->column + skipped;
    self->open = descriptor->open + skipped;
    self->size = descriptor->size[side];
    self->free_rows = rows;
    self->prefixes = 1;
    for (self->fixed = 0; self->fixed < self->size && self->prefixes < takers; self->fixed++)
        self->prefixes *= self->size - self->fixed;
    self->next_prefix = taker;
    self->step = takers;
    self->depth = 0;
    self->rising = self->falling = 0;
}

/* Puts a queen in the column at the present depth, or takes it away. */
INLINE void quadrant_search_toggle(quadrant_search *self, uint queen)
{
    uint column = self->column[self->depth];
    self->free_rows ^= queen;
    self->rising ^= (ulong)queen << column;
    self->falling ^= (ulong)queen << (31 - column);
}

INLINE uint quadrant_search_safe_rows(const quadrant_search *self)
{
    uint column = self->column[self->depth];
    uint attacked = (uint)(self->rising >> column | self->falling >> (31 - column));
    return self->open[self->depth] & self->free_rows & ~attacked;
}

/* The row that the prefix has for the next column. */
INLINE uint quadrant_search_prefix_row(quadrant_search *self)
{
    uint rows = self->free_rows, choices = self->size - self->depth;
    for (uint skip = self->digits % choices; skip; skip--)
        rows &= rows - 1;
    self->digits /= choices;
    return lowest_bit(rows);
}

/* Moves on to the next placement. False if there is none. */
INLINE bool quadrant_search_advance(quadrant_search *self)
{
    for (bool descending = false;;) {
        uint rows;
        if (descending && self->depth == self->size)
            return true;
        if (descending) {
            rows = quadrant_search_safe_rows(self);
            if (self->depth < self->fixed)
                rows &= quadrant_search_prefix_row(self);
        } else if (self->depth) {
            uint last = self->queen[--self->depth];
            quadrant_search_toggle(self, last);
            rows =
                self->depth < self->fixed ? 0 : quadrant_search_safe_rows(self) & (0 - (last << 1));
        } else if (self->next_prefix < self->prefixes) {
            self->digits = self->next_prefix;
            self->next_prefix += self->step;
            descending = true;
            continue;
        } else {
            return false;
        }
        descending = rows != 0;
        if (descending) {
            quadrant_search_toggle(self, lowest_bit(rows));
            self->queen[self->depth++] = lowest_bit(rows);
        }
    }
}

INLINE ulong quadrant_search_word(const quadrant_search *self, global const ulong *bit)
{
    ulong word = 0;
    for (uint i = 0; i < self->size; i++) {
        uint row = place_of(self->queen[i]), column = self->column[i];
        word |= bit[row + column] | bit[BT_JOIN_DESCRIPTOR_FALLING + row - column];
    }
    return word;
}

/* Whether the placement, as a permutation read outwards, comes before its inverse. */
INLINE bool quadrant_search_is_lesser(const quadrant_search *self, uint which)
{
    uint rows = 0;
    ulong forward = 0, backward = 0; /* four bits a column, the first at the top */
    for (uint i = 0; i < self->size; i++)
        rows |= self->queen[i];
    for (uint i = 0; i < self->size; i++) {
        uint above = popcount(rows & (self->queen[i] - 1));
        uint rank = which == TOP ? self->size - 1 - above : above;
        forward |= (ulong)rank << (60 - 4 * i);
        backward |= (ulong)i << (60 - 4 * rank);
    }
    return forward < backward;
}
