/* Counts the pairs that share no diagonal. A group takes one block of top halves, and turns it into
 * a bit vector for each diagonal: those halves that do not use it. A table for each byte of the
 * rest holds the ANDs of these vectors, so a bottom half meets the whole block in four look-ups,
 * or eight if the rest is wide. The key needs none, since it is the same all through a bucket.
 *
 * The eight tables lie side by side, each in its own banks of local memory. Any eight neighbouring
 * items take them in different orders, so their look-ups never collide, whatever the bytes are.
 * Where four tables are enough, the other four are copies. */

/* Some of the halves of a block, with a bit for each. */
#if BLOCK == 128
typedef uint4 subset;
INLINE uint subset_size(subset set)
{
    uint odd = set.x ^ set.y ^ set.z, carried = bitselect(set.x, set.z, set.x ^ set.y);
    return popcount(odd) + 2 * popcount(carried) + popcount(set.w);
}
#else
typedef uint2 subset;
INLINE uint subset_size(subset set)
{
    return popcount(set.x) + popcount(set.y);
}
#endif

enum { TABLES = 8, WORDS = BLOCK / 32, DIAGONALS = 64 };

/* Puts the planes that neighbouring items want for their tables into different banks. */
#define SKEW(diagonal) ((diagonal) + (diagonal) / 8)

typedef union plane {
    subset whole;
    uint word[WORDS];
} plane;

typedef struct block {
    subset table[256][TABLES];
    plane avoiding[DIAGONALS + DIAGONALS / 8], present; /* by SKEW of the diagonal */
    uint open_keys; /* the bits of the key that some half avoids */
} block;

/* The buckets that the block is meeting, in the order of their first chunks. */
typedef struct work_list {
    subset fitting[GROUP]; /* the halves that fit its key */
    uint first_chunk[GROUP], start[GROUP], end[GROUP];
    uint tickets; /* the chunks so far, above the buckets so far */
} work_list;

/* For the whole group. `halves` has room for a block. */
INLINE void take_block(local block *self, global const bt_join_descriptor *descriptor,
                       global const ulong *tops, uint length, local ulong *halves)
{
    uint item = (uint)get_local_id(0), live = descriptor->rest_bits + descriptor->key_bits;
    for (uint i = item; i < BLOCK; i += GROUP)
        halves[i] = i < length ? ~tops[i] : 0;
    for (uint i = item; i < WORDS; i += GROUP)
        self->present.word[i] = bits_at(~(ulong)0, 0, min(sub_sat(length, 32 * i), 32U));
    if (item == 0)
        self->open_keys = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint task = item; task < live * WORDS; task += GROUP) {
        uint diagonal = task % live, part = task / live, avoiding = 0;
        for (uint i = 0; i < 32; i++)
            avoiding |= ((uint)(halves[32 * part + i] >> diagonal) & 1) << i;
        self->avoiding[SKEW(diagonal)].word[part] = avoiding;
        if (avoiding && diagonal >= descriptor->rest_bits)
            atomic_or(&self->open_keys, 1U << (diagonal - descriptor->rest_bits));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* The halves that avoid the diagonals `first + i`, for each bit i of `bits`. */
INLINE subset avoiding_all(local const block *self, uint first, uint bits)
{
    subset found = self->present.whole;
    for (; bits; bits &= bits - 1)
        found &= self->avoiding[SKEW(first + place_of(lowest_bit(bits)))].whole;
    return found;
}

/* A task makes eight entries. No half asks for one that has bits beyond its rest. */
INLINE void tabulate(local block *self, global const bt_join_descriptor *descriptor)
{
    for (uint task = (uint)get_local_id(0); task < TABLES * 32; task += GROUP) {
        uint table = task % TABLES, entry = task / TABLES * 8, first = table % 4 * 8;
        uint width = descriptor->low_bits;
        if (descriptor->wide && table >= 4)
            width = descriptor->rest_bits - descriptor->low_bits;
        uint used = bits_at(bits_at(~(ulong)0, 0, width), first, 8);
        first += descriptor->wide && table >= 4 ? descriptor->low_bits : 0;
        subset base = avoiding_all(self, first, entry & used);
        subset one = avoiding_all(self, first, 1 & used), two = avoiding_all(self, first, 2 & used);
        subset four = avoiding_all(self, first, 4 & used);
        for (uint i = 0; i < 8; i += 4, base &= four) {
            self->table[entry + i][table] = base;
            self->table[entry + i + 1][table] = base & one;
            self->table[entry + i + 2][table] = base & two;
            self->table[entry + i + 3][table] = base & one & two;
        }
    }
}

/* Moves bit i of `number` to the place of the ith bit of `places`. */
INLINE uint spread(uint number, uint places)
{
    uint found = 0;
    for (; number; number >>= 1, places &= places - 1)
        found |= number & 1 ? lowest_bit(places) : 0;
    return found;
}

/* One atomic addition gives a bucket both its place and its first chunk, so the two rise together.
 */
INLINE void schedule(local work_list *work, local const block *tops,
                     global const bt_join_descriptor *descriptor, bucket bottoms, uint key)
{
    if (bottoms.start == bottoms.end)
        return;
    subset fitting = avoiding_all(tops, descriptor->rest_bits, key);
    if (!subset_size(fitting))
        return;
    uint chunks = (bottoms.end - bottoms.start + BT_CHUNK - 1) / BT_CHUNK;
    uint ticket = atomic_add(&work->tickets, chunks << BT_TICKET_BITS | 1);
    uint place = bits_at(ticket, 0, BT_TICKET_BITS);
    work->fitting[place] = fitting;
    work->first_chunk[place] = ticket >> BT_TICKET_BITS;
    work->start[place] = bottoms.start;
    work->end[place] = bottoms.end;
}

/* Looks up four bytes in the tables 0 to 3, or 4 to 7, beginning with the table `turn`. */
INLINE subset look_up(local const block *tops, uint word, uint turn)
{
    uint four = turn & 4;
    word = rotate(word, 32 - turn % 4 * 8);
    return tops->table[word & 255][turn] & tops->table[word >> 8 & 255][four | (turn + 1) % 4] &
           tops->table[word >> 16 & 255][four | (turn + 2) % 4] &
           tops->table[word >> 24][four | (turn + 3) % 4];
}

/* The places of a chunk from `length` on are padding. */
#define EACH_OF_CHUNK(MEET)                                                                        \
    (MEET(0) + MEET(1) + MEET(2) + MEET(3) + MEET(4) + MEET(5) + MEET(6) + MEET(7))

INLINE uint meet_narrow(local const block *tops, subset fitting, global const uint8 *cell,
                        uint length)
{
    uint turn = (uint)get_local_id(0) % TABLES;
    uint8 words = *cell;
#define NARROW(i) (((i) < length) * subset_size(fitting & look_up(tops, words.s##i, turn)))
    return EACH_OF_CHUNK(NARROW);
}

INLINE uint meet_wide(local const block *tops, subset fitting, global const uint8 *cells,
                      uint length)
{
    uint turn = (uint)get_local_id(0) % TABLES;
    uint8 first = cells[turn / 4], second = cells[1 - turn / 4];
#define WIDE(i)                                                                                    \
    (((i) < length) * subset_size(fitting & look_up(tops, first.s##i, turn) &                      \
                                  look_up(tops, second.s##i, turn ^ 4)))
    return EACH_OF_CHUNK(WIDE);
}

/* The items take the work list's chunks in turn, so that buckets of any size keep all of them busy.
 */
INLINE ulong meet(local const block *tops, local const work_list *work, global const uint8 *cells,
                  uint wide)
{
    uint count = bits_at(work->tickets, 0, BT_TICKET_BITS),
         chunks = work->tickets >> BT_TICKET_BITS;
    ulong pairs = 0;
    for (uint chunk = (uint)get_local_id(0); chunk < chunks; chunk += GROUP) {
        uint place = 0;
        for (uint step = GROUP / 2; step; step /= 2)
            place += place + step < count && work->first_chunk[place + step] <= chunk ? step : 0;
        uint start = work->start[place] + (chunk - work->first_chunk[place]) * BT_CHUNK;
        uint cell = start / BT_CHUNK, length = work->end[place] - start;
        pairs += wide ? meet_wide(tops, work->fitting[place], cells + 2 * cell, length)
                      : meet_narrow(tops, work->fitting[place], cells + cell, length);
    }
    return pairs;
}

/* The keys that can fit a block are the subsets of its open ones. Its parts take turns at them. */
KERNEL(GROUP) match_blocks(PARAMETERS)
{
    local block tops;
    local work_list work;
    local ulong halves[BLOCK];
    local uint subtotal[2];
    assignment at = find_assignment(descriptors, joins, BT_STAGE_BLOCKS, first_group);
    global const bt_join_descriptor *descriptor = &descriptors[at.join];
    global const bt_half_descriptor *top = &descriptor->halves[TOP],
                                    *bottom = &descriptor->halves[BOTTOM];
    uint item = (uint)get_local_id(0), parts = descriptor->parts, first = at.group / parts * BLOCK;
    take_block(&tops, descriptor, (global const ulong *)(cells + top->first_cell) + first,
               top->length - first, halves);
    tabulate(&tops, descriptor);
    uint open_keys = tops.open_keys, keys = 1U << popcount(open_keys);
    ulong pairs = 0;
    for (uint taken = 0; taken < keys; taken += GROUP * parts) {
        if (item == 0)
            work.tickets = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        uint number = taken + item * parts + at.group % parts;
        if (number < keys) {
            uint key = spread(number, open_keys);
            schedule(&work, &tops, descriptor, buckets[bottom->first_bucket + key], key);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        pairs += meet(&tops, &work, cells + bottom->first_cell, descriptor->wide);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    add_for_group(reports[at.join].pairs, pairs, subtotal);
    report_group_done(&reports[at.join].groups);
}
