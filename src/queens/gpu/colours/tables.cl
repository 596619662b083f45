/* The two kernels of the colour split: one makes a tile's tables, and the other multiplies them. */

/* `first_group` is the number of a launch's first group. */
#define PARAMETERS                                                                                 \
    global const bt_tile_descriptor *tile, global const bt_table_part *parts,                      \
        global const bt_term *terms, global uint *tables, global bt_tile_report *report,           \
        uint part_number, uint first_group

/* `sets` has the place of a set of rows in each family. */
INLINE uint table_of(global const bt_tile_descriptor *tile, uint colour, uint lane,
                     const uint sets[2])
{
    uint number = (lane * tile->counts[0] + sets[0]) * tile->counts[1] + sets[1];
    return tile->colours[colour].start + number * tile->colours[colour].entries;
}

/* Removes the last digit of a number in mixed radix, and returns it. */
INLINE uint take_digit(uint *number, uint radix)
{
    uint digit = *number % radix;
    *number /= radix;
    return digit;
}

/* --- Tallying --- */

/* What one group is to do. */
typedef struct task {
    global const bt_table_part *part;
    global const bt_colour_descriptor *colour;
    global const bt_siblings *siblings;
    uint lane, first, slice;
    uint levels; /* the rows of the prefix */
} task;

INLINE task find_task(global const bt_tile_descriptor *tile, global const bt_table_part *part,
                      uint group)
{
    task made;
    made.part = part;
    made.colour = &tile->colours[part->colour];
    made.slice = take_digit(&group, made.colour->slices);
    group = (uint)((ulong)group * made.colour->stride % made.colour->searches);
    made.siblings = &made.colour->siblings[take_digit(&group, made.colour->siblings_count)];
    made.first = take_digit(&group, tile->counts[part->colour]);
    made.lane = group;
    made.levels = max(made.colour->second.queens, 1U) - 1;
    return made;
}

/* The slices of a task whose tables all have the weight 0 are empty. */
INLINE uint first_ticket(global const bt_tile_descriptor *tile, const task *own, uint slice)
{
    uint parity = own->part->colour, kinds = 0;
    for (uint i = 0; i < BT_SIBLINGS_MAX; i++)
        kinds |= tile->kinds[own->lane][parity ^ 1][own->siblings->sets[i]];
    if (!kinds || !tile->kinds[own->lane][parity][own->first])
        return 0;
    return (uint)((ulong)own->colour->tickets * slice / own->colour->slices);
}

/* For a node whose latest queen is that of this level. A root is turned to row 0. */
INLINE uint describe_row(const task *own, uint level, uint row)
{
    uint from = level ? listed(own->siblings->prefix, level - 1) : 0;
    return own->colour->second.open[row] >> own->part->shift << 16 | ((row - from) & 31);
}

INLINE void prepare_memory(global const bt_tile_descriptor *tile, const task *own,
                           local bt_group_memory *memory, local uint *counters)
{
    uint item = (uint)get_local_id(0), items = (uint)get_local_size(0), parity = own->part->colour;
    for (uint i = item; i < own->part->entries; i += items)
        counters[i] = tile->bias * EACH_BYTE;
    for (uint i = item; i < 256; i += items) {
        memory->index.low[i] = own->part->index.low[i];
        memory->index.high[i] = own->part->index.high[i];
    }
    for (uint i = item; i < BT_GPU_LINES; i += items)
        memory->rows[i] =
            i < own->levels ? describe_row(own, i, listed(own->siblings->prefix, i)) : 0;
    for (uint i = item; i < BT_SIBLINGS_MAX; i += items) {
        uint second = own->siblings->sets[i];
        uint sets[2] = {parity ? second : own->first, parity ? own->first : second};
        memory->tables[i] = table_of(tile, parity, own->lane, sets) + own->part->first_entry;
    }
    if (item == 0) {
        memory->next_ticket = first_ticket(tile, own, own->slice);
        memory->votes[0] = memory->votes[1] = 0;
    }
}

INLINE void prepare_search(global const bt_tile_descriptor *tile, const task *own, search *self)
{
    self->columns = own->part->columns;
    self->rising = own->colour->second.rising + own->part->shift;
    self->falling = own->colour->second.falling + own->part->shift;
    self->has_prefix = own->levels ? ~0U : 0;
    self->has_queens = own->colour->second.queens ? ~0U : 0;
    self->roots.squares = &own->colour->first;
    self->roots.rows = own->colour->first_rows[own->first];
    self->roots.odd_columns = own->colour->odd_columns[own->lane];
    self->roots.ticket_queens = own->colour->ticket_queens;
    self->roots.end_ticket = first_ticket(tile, own, own->slice + 1);
    self->tally.required = own->part->required;
    self->tally.edges = own->part->edges;
#pragma unroll
    for (uint i = 0; i < BT_SIBLINGS_MAX; i++)
        self->tally.last_rows[i] = i < own->siblings->count
                                       ? describe_row(own, own->levels, own->siblings->last_rows[i])
                                       : 0;
}

kernel void tally_placements(PARAMETERS, local bt_group_memory *memory)
{
    task own = find_task(tile, &parts[part_number], first_group + (uint)get_group_id(0));
    local uint *counters = (local uint *)(memory + 1);
    search self = {.memory = memory,
                   .nodes = (local bt_search_node *)(counters + own.part->entries),
                   .tally = {.memory = memory, .counters = counters, .tables = tables}};
    prepare_search(tile, &own, &self);
    prepare_memory(tile, &own, memory, counters);
    barrier(CLK_LOCAL_MEM_FENCE);
    search_all(&self, max(own.levels, 1U));
    barrier(CLK_LOCAL_MEM_FENCE);
    add_counters_to_tables(&self.tally, own.part->entries, tile->bias);
    ulong placements = sum_of_group(self.tally.placements, memory->subtotal);
    ADD_WIDE(report->placements, placements);
    report_steps(&self, report);
    report_group_done(&report->groups);
}

/* --- Multiplying --- */

/* An item's share of the sum of a table. */
INLINE ulong add_entries(global const uint *table, uint entries, global bt_tile_report *report)
{
    ulong sum = 0;
    uint bits = 0;
    for (uint i = (uint)get_local_id(0); i < entries; i += (uint)get_local_size(0)) {
        sum += table[i];
        bits |= table[i];
    }
    if (bits >> BT_ENTRY_BITS)
        atomic_or(&report->overflowed, 1U);
    return sum;
}

/* A group takes one lane and one pair of row sets. */
kernel void multiply_tables(PARAMETERS)
{
    local uint subtotals[2][2];
    uint lane = first_group + (uint)get_group_id(0), sets[2];
    sets[1] = take_digit(&lane, tile->counts[1]);
    sets[0] = take_digit(&lane, tile->counts[0]);
    global const uint *black = tables + table_of(tile, 0, lane, sets),
                      *white = tables + table_of(tile, 1, lane, sets);
    uint even = tile->kinds[lane][0][sets[0]], odd = tile->kinds[lane][1][sets[1]],
         top = tile->lane_ranks[lane];
    ulong sum = 0;
    for (uint i = (uint)get_local_id(0); i < tile->terms; i += (uint)get_local_size(0)) {
        bt_term term = terms[i];
        if (term.rank <= top)
            sum += (ulong)black[term.entries[0]] *
                   (white[term.entries[1]] *
                    tile->weights[lane][even][odd][term.mirror][term.rank == top]);
    }
    ulong entries = add_entries(black, tile->colours[0].entries, report) +
                    add_entries(white, tile->colours[1].entries, report);
    sum = sum_of_group(sum, subtotals[0]);
    entries = sum_of_group(entries, subtotals[1]);
    ADD_WIDE(report->sum[0], sum & 0xffffffff);
    ADD_WIDE(report->sum[1], sum >> 32);
    ADD_WIDE(report->entries, entries);
    report_group_done(&report->groups);
}
