/* Writes what a tile's groups need: its sets of lines, the slices of its searches, and the weights
 * of its terms. It lists no placement, so its work does not grow with theirs. */
#include "queens/gpu/colours/descriptor.h"

#include "base/array.h"
#include "base/bits.h"
#include "base/stride.h"
#include "queens/colours/cost.h"
#include "queens/gpu/colours/siblings.h"

#include <assert.h>
#include <string.h>

enum { PROBES = 64, TICKET_QUEENS_MAX = 7 };

_Static_assert((int)BT_GPU_LINES == BT_COLOUR_LINES_MAX && (int)BT_GPU_LANES == BT_LANES &&
                   (int)BT_GPU_FAMILY == BT_FAMILY_MAX && (int)BT_ROW_KINDS == BT_COLOUR_ROW_KINDS,
               "the kernels have room for any block");

/* A tile holds white's lines, and black has the others. */
static bt_line_set own_lines(int colour, bt_line_set all, bt_line_set white)
{
    return colour == BT_WHITE ? white : all ^ white;
}

static bt_class_squares squares_of(const bt_colour_plan *plan, int row_parity, int column_parity,
                                   bt_line_set rows)
{
    bt_class_squares made = {.queens = (uint32_t)bt_bits_count(rows), .open = {1}};
    for (int row = row_parity; rows && row < plan->squares.size; row += 2) {
        bt_class_row found = bt_colour_row(plan, row, column_parity);
        made.rising = (uint32_t)(found.rising - row / 2);
        made.falling = (uint32_t)(found.falling - 32 + row / 2);
        made.open[row / 2] = found.open;
    }
    return made;
}

/* Returns the nodes of a whole search. */
static double describe_colour(bt_colour_descriptor *made, const bt_colour_plan *plan, int colour,
                              bt_gpu_tile tile, uint32_t siblings)
{
    bt_line_set rows[2][BT_FAMILY_MAX] = {{0}};
    bt_line_order outwards[2];
    const size_t *counts = tile.rows.counts;
    for (int parity = 0; parity < 2; parity++) {
        outwards[parity] = bt_line_order_of(plan->rows[parity], parity, plan->squares.size);
        for (size_t i = 0; i < counts[parity]; i++)
            rows[parity][i] = own_lines(colour, plan->rows[parity], tile.rows.rows[parity][i]);
    }
    for (size_t lane = 0; lane < tile.lanes; lane++)
        made->odd_columns[lane] = own_lines(colour, plan->columns[BT_ODD], tile.odd_columns[lane]);
    for (size_t i = 0; i < counts[colour]; i++)
        made->first_rows[i] = bt_rows_listed(&outwards[colour], rows[colour][i]);
    made->first = squares_of(plan, colour, BT_ODD, rows[colour][0]);
    made->second = squares_of(plan, !colour, BT_EVEN, rows[!colour][0]);
    made->siblings_count = bt_siblings_find(&outwards[!colour], rows[!colour], counts[!colour],
                                            siblings, made->siblings);
    made->searches = (uint32_t)(tile.lanes * counts[colour]) * made->siblings_count;
    made->stride = (uint32_t)bt_golden_stride(made->searches);

    bt_random random = {0};
    double nodes = 0;
    for (size_t i = 0; i < PROBES; i++) {
        bt_line_set some[] = {rows[BT_EVEN][bt_random_below(&random, (int)counts[BT_EVEN])],
                              rows[BT_ODD][bt_random_below(&random, (int)counts[BT_ODD])]};
        nodes += bt_colour_probe_nodes(plan, colour, some,
                                       made->odd_columns[i * tile.lanes / PROBES], &random);
    }
    return nodes / PROBES;
}

/* Few tickets of many queens are free of attacks, so they have no more queens than they need. The
 * groups of a colour must have numbers of 32 bits. */
static void cut_into_slices(bt_colour_descriptor *colour, double wanted, uint32_t tickets)
{
    size_t most = UINT32_MAX / colour->searches;
    size_t slices = wanted < (double)most ? (size_t)wanted + 1 : most;
    colour->tickets = 1, colour->ticket_queens = 0;
    while (colour->tickets / tickets < slices &&
           colour->ticket_queens < bt_min(colour->first.queens, TICKET_QUEENS_MAX))
        colour->tickets *= colour->first.queens - colour->ticket_queens++;
    colour->slices = (uint32_t)bt_min(slices, colour->tickets);
}

/* One set of each kind stands for all of them. */
static void describe_weights(bt_tile_descriptor *made, const bt_colour_plan *plan, bt_gpu_tile tile,
                             size_t lane)
{
    const bt_line_set *examples[2][BT_ROW_KINDS] = {{0}};
    bt_line_set columns = tile.odd_columns[lane];
    made->lane_ranks[lane] = bt_colour_rank(plan, BT_ODD, columns);
    for (int parity = 0; parity < 2; parity++)
        for (size_t i = 0; i < tile.rows.counts[parity]; i++) {
            unsigned kind = bt_colour_row_kind(plan, parity, tile.rows.rows[parity][i], columns);
            made->kinds[lane][parity][i] = (uint8_t)kind;
            examples[parity][kind] = &tile.rows.rows[parity][i];
        }
    memset(made->weights[lane], 0, sizeof made->weights[lane]);
    for (size_t kinds = 0; kinds < BT_ROW_KINDS * BT_ROW_KINDS; kinds++) {
        size_t even = kinds / BT_ROW_KINDS, odd = kinds % BT_ROW_KINDS;
        if (!examples[BT_EVEN][even] || !examples[BT_ODD][odd])
            continue;
        bt_line_set rows[] = {*examples[BT_EVEN][even], *examples[BT_ODD][odd]};
        for (int mirror = 0; mirror <= plan->mirrored; mirror++)
            for (int tie = 0; tie < 2; tie++)
                made->weights[lane][even][odd][mirror][tie] = (uint8_t)bt_colour_weight(
                    plan, rows, tie ? made->lane_ranks[lane] : 0, columns, mirror);
    }
}

/* The kernel leaves out the others. */
static double share_with_weight(const bt_tile_descriptor *tile, int colour, size_t lanes)
{
    const bt_colour_descriptor *own = &tile->colours[colour];
    size_t searches = 0;
    for (size_t lane = 0; lane < lanes; lane++) {
        const uint8_t *first = tile->kinds[lane][colour], *second = tile->kinds[lane][!colour];
        size_t firsts = 0, seconds = 0;
        for (size_t i = 0; i < tile->counts[colour]; i++)
            firsts += first[i] != 0;
        for (const bt_siblings *at = own->siblings; at < own->siblings + own->siblings_count; at++)
            seconds += second[at->sets[0]] || second[at->sets[1]] || second[at->sets[2]] ||
                       second[at->sets[3]];
        searches += firsts * seconds;
    }
    return (double)searches / own->searches;
}

void bt_tile_descriptor_write(bt_tile_descriptor *descriptor, const bt_colour_plan *plan,
                              const bt_entry_order *order, bt_gpu_tile tile, bt_task_sizes sizes,
                              double nodes[2])
{
    assert(tile.lanes > 0 && tile.lanes <= BT_LANES && sizes.tickets > 0);
    for (size_t lane = 0; lane < tile.lanes; lane++)
        describe_weights(descriptor, plan, tile, lane);
    size_t start = 0;
    for (int colour = 0; colour < 2; colour++) {
        bt_colour_descriptor *made = &descriptor->colours[colour];
        descriptor->counts[colour] = (uint32_t)tile.rows.counts[colour];
        nodes[colour] = describe_colour(made, plan, colour, tile, sizes.siblings);
        cut_into_slices(made, nodes[colour] / sizes.nodes, sizes.tickets);
        nodes[colour] *= share_with_weight(descriptor, colour, tile.lanes) / made->slices;
        made->start = (uint32_t)start;
        made->entries = order->entries[colour];
        start += bt_gpu_tile_tables(tile) * made->entries;
    }
    assert(start <= UINT32_MAX);
    descriptor->terms = (uint32_t)order->term_count;
    descriptor->bias = sizes.bias;
}
