/* Finds the roots, which are the placements of a colour's first class. They are a small part of the
 * search, so each group finds its own.
 *
 * A ticket is a number in mixed radix, which gives a column to each of the first few rows. An item
 * draws a ticket, and searches depth first below it. */

typedef struct root_search {
    global const bt_class_squares *squares;
    ulong rows;
    uint odd_columns, ticket_queens, end_ticket;

    ulong placed; /* the columns of the queens, as a list with the latest one first */
    uint depth, rising, falling, free, untried;
    bool ended; /* it has drawn a ticket past the last */
    uint steps; /* for a simulation */
} root_search;

INLINE uint listed(ulong list, uint place)
{
    return (uint)(list >> 4 * place) & 15;
}

/* In the row after those that have a queen, if there is one. */
INLINE uint open_columns(const root_search *self)
{
    if (self->depth == self->squares->queens)
        return 0;
    uint row = listed(self->rows, self->depth);
    uint attacked = self->rising >> (self->squares->rising + row) |
                    self->falling >> (self->squares->falling - row);
    return self->free & self->squares->open[row] & ~attacked;
}

INLINE void toggle_queen(root_search *self, uint queen)
{
    uint row = listed(self->rows, self->depth);
    self->rising ^= queen << (self->squares->rising + row);
    self->falling ^= queen << (self->squares->falling - row);
    self->free ^= queen;
}

INLINE void place_queen(root_search *self, uint queen)
{
    toggle_queen(self, queen);
    self->placed = self->placed << 4 | place_of(queen);
    self->depth++;
    self->untried = open_columns(self);
}

INLINE void take_back_queen(root_search *self)
{
    uint queen = 1U << listed(self->placed, 0);
    self->placed >>= 4;
    self->depth--;
    toggle_queen(self, queen);
    self->untried = open_columns(self) & (0 - 2 * queen);
}

/* Returns whether the ticket's queens leave each other alone. */
INLINE bool place_ticket(root_search *self, uint ticket)
{
    self->depth = self->rising = self->falling = 0;
    self->free = self->odd_columns;
    self->untried = open_columns(self);
    while (self->depth < self->ticket_queens) {
        uint choices = self->squares->queens - self->depth, rest = self->free;
#pragma unroll 1
        for (uint skip = ticket % choices; skip; skip--)
            rest &= rest - 1;
        ticket /= choices;
        self->steps++;
        if (!(self->untried & lowest_bit(rest))) {
            self->untried = 0;
            return false;
        }
        place_queen(self, lowest_bit(rest));
    }
    return true;
}

/* Returns whether it has found a root. It draws one ticket at most. */
INLINE bool find_root(root_search *self, volatile local uint *next_ticket)
{
    self->steps = 0;
    if (!self->untried && self->depth <= self->ticket_queens) {
        uint ticket = self->ended ? self->end_ticket : atomic_inc(next_ticket);
        self->ended = ticket >= self->end_ticket;
        if (self->ended || !place_ticket(self, ticket))
            return false;
        if (self->depth == self->squares->queens)
            return true;
    }
    while (self->untried || self->depth > self->ticket_queens) {
        self->steps++;
        if (self->untried)
            place_queen(self, lowest_bit(self->untried));
        else
            take_back_queen(self);
        if (self->depth == self->squares->queens)
            return true;
    }
    return false;
}
