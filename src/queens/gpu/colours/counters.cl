/* Tallies the last queen of a placement. A counter is a word of local memory for one set of even
 * columns, with a byte for each sibling. So one atomic addition counts a column in all of their
 * last rows.
 *
 * The invariant is that a byte plus its entry in global memory is the true count plus the bias. The
 * host defines TALLY_LOOP or TALLY_UNROLLED. */

#define EACH_BYTE 0x01010101U

typedef struct tally {
    local const bt_group_memory *memory;
    volatile local uint *counters;
    volatile global uint *tables;
    uint required, edges;
    uint last_rows[BT_SIBLINGS_MAX]; /* as in bt_group_memory's rows */
    uint placements;
} tally;

/* Of the free columns, those that a queen may take. */
INLINE uint usable_columns(const tally *self, uint free)
{
    return self->edges & ~free ? free & ~self->edges : free;
}

/* Turns a node's diagonals to another row, and returns the columns that are open there. */
INLINE uint turn_to_row(bt_search_node *node, uint row)
{
    node->rising = rotate(node->rising, 0 - row);
    node->falling = rotate(node->falling, row);
    return row >> 16 & ~(node->rising | node->falling);
}

INLINE uint byte_of(uint word, uint place)
{
    return word >> 8 * place & 255;
}

/* A byte that wraps loses 256, and its neighbour gains 1. Global memory makes up for both. */
INLINE void add_to_counter(const tally *self, uint entry, uint ones)
{
    uint before = atomic_add(&self->counters[entry], ones), after = before + ones;
    if (!(before & ~after & EACH_BYTE << 7))
        return;
#pragma unroll 1
    for (uint i = 0; i < BT_SIBLINGS_MAX; i++) {
        uint lost = byte_of(before, i) + byte_of(ones, i) - byte_of(after, i);
        if (lost)
            atomic_add(&self->tables[self->memory->tables[i] + entry], lost);
    }
}

/* The columns in which the last queen can stand. */
typedef struct last_squares {
    uint low, high; /* columns 0 to 7 and 8 to 15, with a byte for each sibling */
    uint any;
} last_squares;

/* For a node whose `columns` are just its free ones. */
INLINE last_squares find_last_squares(const tally *self, bt_search_node node)
{
    uint free = node.columns;
    uint usable = usable_columns(self, free), missing = free & self->required,
         open[BT_SIBLINGS_MAX];
    if (missing)
        usable = popcount(missing) == 1 ? missing : 0;
#pragma unroll
    for (uint i = 0; i < BT_SIBLINGS_MAX; i++) {
        bt_search_node turned = node;
        open[i] = turn_to_row(&turned, self->last_rows[i]) & usable;
    }
    uint even = open[0] | open[2] << 16, odd = open[1] | open[3] << 16;
    last_squares made = {bitselect(odd << 8, even, 0x00ff00ffU),
                         bitselect(odd, even >> 8, 0x00ff00ffU),
                         open[0] | open[1] | open[2] | open[3]};
    return made;
}

#if defined(TALLY_LOOP)

/* An item takes only its own columns, and so waits for the one that has the most. */
INLINE void tally_squares(const tally *self, last_squares squares, uint free)
{
    local const bt_set_index *index = &self->memory->index;
    for (uint high = rotate(squares.high, 8U); squares.any;) {
        uint column = place_of(squares.any), rest = free ^ 1U << column;
        squares.any ^= 1U << column;
        add_to_counter(self, index->low[rest & 255] + index->high[rest >> 8],
                       rotate(column < 8 ? squares.low : high, 0 - column) & EACH_BYTE);
    }
}

#else

/* All items take every column, which costs far fewer instructions for each. */
INLINE void tally_squares(const tally *self, last_squares squares, uint free)
{
    local const ushort *low = self->memory->index.low + (free & 255),
                       *high = self->memory->index.high + (free >> 8);
    uint low_entry = *low, high_entry = *high;
#pragma unroll
    for (int column = 0; column < 8; column++) {
        if (squares.low >> column & EACH_BYTE)
            add_to_counter(self, low[-(1 << column)] + high_entry,
                           squares.low >> column & EACH_BYTE);
        if (squares.high >> column & EACH_BYTE)
            add_to_counter(self, low_entry + high[-(1 << column)],
                           squares.high >> column & EACH_BYTE);
    }
}

#endif

/* For the whole group, after the search. */
INLINE void add_counters_to_tables(const tally *self, uint entries, uint bias)
{
    for (uint entry = (uint)get_local_id(0); entry < entries; entry += (uint)get_local_size(0)) {
        uint counter = self->counters[entry];
        for (uint i = 0; i < BT_SIBLINGS_MAX; i++)
            if (byte_of(counter, i) != bias)
                atomic_add(&self->tables[self->memory->tables[i] + entry],
                           byte_of(counter, i) - bias);
    }
}
