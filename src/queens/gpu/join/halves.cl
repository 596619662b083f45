/* Makes the join's halves on a device. A group takes one set of rows, finds the placements of
 * both quadrants in its local memory, and tries every pair. All of it is done twice: to count
 * each bucket, and to fill it. So there are no tables of quadrants and no unsorted lists, and no
 * length has to be guessed. */

enum { BUFFER_WORDS = 8 * MAKERS, ACROSS = MAKERS < 8 ? MAKERS : 8 };

/* Placements of one quadrant. A count above BUFFER_WORDS means that more are to come. */
typedef struct word_buffer {
    ulong word[BUFFER_WORDS];
    uint count;
} word_buffer;

typedef struct source {
    quadrant_search search;
    bool lesser_only, holding; /* a word that found no room */
    ulong word;
} source;

INLINE void source_start(source *self, global const bt_half_descriptor *descriptor, uint side,
                         uint row_set, uint piece, uint pieces)
{
    uint rows = 0;
    for (uint i = 0; i < descriptor->lines; i++)
        rows |= ((row_set >> i & 1) ^ side) << descriptor->line[i];
    quadrant_search_start(&self->search, descriptor, side, rows,
                          piece * MAKERS + (uint)get_local_id(0), pieces * MAKERS);
    self->lesser_only = side == 0 && (row_set & BT_JOIN_DESCRIPTOR_LESSER) != 0;
    self->holding = false;
}

INLINE bool source_next(source *self, global const bt_join_descriptor *descriptor, uint which)
{
    while (!self->holding && quadrant_search_advance(&self->search))
        if (!self->lesser_only || quadrant_search_is_lesser(&self->search, which)) {
            self->word = quadrant_search_word(&self->search, descriptor->bit);
            self->holding = true;
        }
    return self->holding;
}

/* For the whole group. Returns the buffer's count. */
INLINE uint refill(local word_buffer *into, source *from,
                   global const bt_join_descriptor *descriptor, uint which)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        into->count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    while (source_next(from, descriptor, which)) {
        uint place = atomic_inc(&into->count);
        if (place >= BUFFER_WORDS)
            break;
        into->word[place] = from->word;
        from->holding = false;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return into->count;
}

/* Where the halves of one list go. */
typedef struct sink {
    global bucket *buckets;
    global uint8 *cells; /* 0 while they are only counted */
    ulong uses;
    uint which, key_bits, rest_bits, low_bits, wide;
} sink;

/* A top half is a whole word. A bottom half is its rest: eight of them make a cell, or two. */
INLINE void put_half(const sink *to, ulong word)
{
    global uint *end = &to->buckets[bits_at(word, to->rest_bits, to->key_bits)].end;
    if (!to->cells) {
        atomic_inc(end);
        return;
    }
    uint place = atomic_inc(end);
    if (to->which == TOP) {
        ((global ulong *)to->cells)[place] = word;
        return;
    }
    global uint *low =
        (global uint *)(to->cells + (place / BT_CHUNK << to->wide)) + place % BT_CHUNK;
    low[0] = bits_at(word, 0, to->low_bits);
    if (to->wide)
        low[BT_CHUNK] = bits_at(word, to->low_bits, to->rest_bits - to->low_bits);
}

/* Returns how many halves this item made. */
INLINE uint unite(local const word_buffer *buffers, uint majors, uint minors, const sink *to)
{
    uint item = (uint)get_local_id(0), made = 0;
    for (uint i = item / ACROSS; i < majors; i += MAKERS / ACROSS) {
        ulong major = buffers[0].word[i];
        for (uint j = item % ACROSS; j < minors; j += ACROSS) {
            ulong minor = buffers[1].word[j];
            if (!(major & minor) && !(to->uses & ~(major | minor))) {
                put_half(to, major | minor);
                made++;
            }
        }
    }
    return made;
}

INLINE uint half_of(global const bt_join_descriptor *descriptor, uint group)
{
    return group < descriptor->halves[TOP].row_sets * descriptor->halves[TOP].pieces ? TOP : BOTTOM;
}

/* The quadrant with more columns is the major one, which the pieces share between them. */
INLINE ulong make_halves(global const bt_join_descriptor *descriptor, uint group,
                         global const uint *row_sets, global bucket *buckets, global uint8 *cells,
                         local word_buffer *buffers)
{
    uint which = half_of(descriptor, group);
    global const bt_half_descriptor *own = &descriptor->halves[which];
    group -= which * descriptor->halves[TOP].row_sets * descriptor->halves[TOP].pieces;
    uint row_set = row_sets[own->first_rows + group / own->pieces];
    uint major_side = own->size[1] > own->size[0], majors, minors;
    sink to = {buckets + own->first_bucket,
               cells ? cells + own->first_cell : cells,
               own->uses,
               which,
               descriptor->key_bits,
               descriptor->rest_bits,
               descriptor->low_bits,
               descriptor->wide};
    uint major_queens[BT_JOIN_DESCRIPTOR_LINES], minor_queens[BT_JOIN_DESCRIPTOR_LINES];
    source major, minor;
    major.search.queen = major_queens;
    minor.search.queen = minor_queens;
    ulong made = 0;
    source_start(&major, own, major_side, row_set, group % own->pieces, own->pieces);
    do {
        majors = refill(&buffers[0], &major, descriptor, which);
        source_start(&minor, own, 1 - major_side, row_set, 0, 1);
        do {
            minors = refill(&buffers[1], &minor, descriptor, which);
            made += unite(buffers, min(majors, (uint)BUFFER_WORDS), min(minors, (uint)BUFFER_WORDS),
                          &to);
        } while (minors > BUFFER_WORDS);
    } while (majors > BUFFER_WORDS);
    return made;
}

KERNEL(MAKERS) count_halves(PARAMETERS)
{
    local word_buffer buffers[2];
    local uint subtotal[2];
    assignment at = find_assignment(descriptors, joins, BT_STAGE_HALVES, first_group);
    ulong made = make_halves(&descriptors[at.join], at.group, row_sets, buckets, 0, buffers);
    add_for_group(reports[at.join].halves[half_of(&descriptors[at.join], at.group)], made,
                  subtotal);
    report_group_done(&reports[at.join].groups);
}

KERNEL(MAKERS) store_halves(PARAMETERS)
{
    local word_buffer buffers[2];
    assignment at = find_assignment(descriptors, joins, BT_STAGE_HALVES, first_group);
    make_halves(&descriptors[at.join], at.group, row_sets, buckets, cells, buffers);
    report_group_done(&reports[at.join].groups);
}
