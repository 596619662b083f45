/* What the host tells the colour split's kernels, and what they answer. This file is both C and
 * OpenCL C. Its terms are those of queens/colours/tables.h.
 *
 * A tile is a part of a block whose tables are all in global memory at once: for each lane and each
 * pair of row sets, one of each colour. A work-group tallies the placements for a few of those
 * tables in local memory, and adds its counters to them. A second kernel multiplies the tables. */
#ifndef BT_QUEENS_GPU_COLOURS_LAYOUT_H
#define BT_QUEENS_GPU_COLOURS_LAYOUT_H

#ifndef BT_QUEENS_GPU_WORDS_H
#include "queens/gpu/words.h"
#endif

enum {
    BT_GPU_LINES = 16, /* of one parity */
    BT_GPU_LANES = 16,
    BT_GPU_FAMILY = 252,
    BT_SIBLINGS_MAX = 4,
    BT_ENTRY_BITS = 23, /* with these, the weighted products of two tables add up in 64 bits */
    BT_ROW_KINDS = 5,   /* as bt_colour_row_kind gives them */
};

/* Sets of rows that differ only in the row that is searched last. They share a search, and each has
 * one byte of every counter. A list of rows has four bits for each, and the first in the lowest. */
typedef struct bt_siblings {
    bt_u64 prefix;
    bt_u32 count;
    bt_u8 last_rows[BT_SIBLINGS_MAX];
    bt_u32 sets[BT_SIBLINGS_MAX]; /* their places in the family; those past `count` repeat one */
} bt_siblings;

/* The squares of a class. Column c of row r is on the diagonals `rising + r + c` and
 * `falling - r + c`. */
typedef struct bt_class_squares {
    bt_u32 queens, rising, falling;
    bt_u32 open[BT_GPU_LINES]; /* by row */
} bt_class_squares;

/* One colour of a tile. It has a search for each lane, set of first rows and siblings, and a group
 * for each slice of each. */
typedef struct bt_colour_descriptor {
    bt_u64 first_rows[BT_GPU_FAMILY]; /* as lists */
    bt_siblings siblings[BT_GPU_FAMILY];
    bt_class_squares first, second;
    bt_u32 odd_columns[BT_GPU_LANES];
    bt_u32 siblings_count, searches;
    bt_u32 tickets, ticket_queens; /* a ticket fixes so many queens of the first class */
    bt_u32 slices;
    bt_u32 stride; /* from one search to the next, so that each launch is a fair sample of them */
    bt_u32 start, entries; /* the place of its first table, and the length of each */
} bt_colour_descriptor;

typedef struct bt_tile_descriptor {
    bt_colour_descriptor colours[2]; /* by the parity of the first class's rows */
    bt_u32 counts[2];                /* of the row sets, by parity */
    bt_u32 terms;
    bt_u32 bias; /* what every counter starts at */
    bt_u32 lane_ranks[BT_GPU_LANES];
    bt_u8 kinds[BT_GPU_LANES][2][BT_GPU_FAMILY];
    /* By lane, the kinds of the even and the odd rows, mirror, and whether the even columns tie. */
    bt_u8 weights[BT_GPU_LANES][BT_ROW_KINDS][BT_ROW_KINDS][2][2];
} bt_tile_descriptor;

/* A perfect hash of a set of columns: the sum of a number for each of its two bytes. */
typedef struct bt_set_index {
    bt_u16 low[256], high[256];
} bt_set_index;

/* As many entries of a table as fit in local memory, and the sets of even columns that they are
 * for. Its columns are counted from column `shift`. */
typedef struct bt_table_part {
    bt_u32 colour, shift;
    bt_u32 columns, required; /* those that a set may have, and must have */
    bt_u32 edges;             /* two columns that no set has both of, or none */
    bt_u32 first_entry, entries;
    bt_set_index index; /* of the columns that a set leaves free */
} bt_table_part;

typedef struct bt_term {
    bt_u16 entries[2]; /* by colour */
    bt_u16 rank, mirror;
} bt_term;

/* A partial placement. Its diagonals are rotated, so that bit c is the one through column c of the
 * next row. The upper half of `columns` has the free ones, and the lower those that are open in
 * that row and have not been tried. */
typedef struct bt_search_node {
    bt_u32 rising, falling, columns;
} bt_search_node;

/* A group's local memory begins with this. The counters and the stacks of nodes follow. */
typedef struct bt_group_memory {
    bt_u32 next_ticket, votes[2], subtotal[2];
    bt_u32 rows[BT_GPU_LINES]; /* by level: the next row's open squares, above the rotation to it */
    bt_u32 tables[BT_SIBLINGS_MAX]; /* the places of the part in global memory */
    bt_set_index index;
} bt_group_memory;

/* A simulation counts the steps of each phase: those of whole teams, and those of the items that
 * had something to do in them. */
enum { BT_ROOT_PHASE, BT_SEARCH_PHASE, BT_TALLY_PHASE, BT_PHASES };

typedef struct bt_tile_report {
    bt_u32 sum[2][2];     /* of the low and of the high halves of the groups' sums */
    bt_u32 placements[2]; /* that were tallied */
    bt_u32 entries[2];    /* the sum of all the tables, which must be the same */
    bt_u32 overflowed;
    bt_u32 groups; /* that came to their end, in either kernel */
    bt_u32 team_steps[BT_PHASES][2], item_steps[BT_PHASES][2];
} bt_tile_report;

#endif
