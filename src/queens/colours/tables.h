/*
 * Counts the placements of one colour, for many sets of lines at once.
 *
 * A colour has two classes of queens. The first stands on odd columns, and has
 * one set of rows and a set of columns for each lane. The second stands on
 * even columns, and has a family of row sets. A table is for one of those
 * sets, and has an entry for each set of even columns.
 */
#ifndef BT_QUEENS_COLOURS_TABLES_H
#define BT_QUEENS_COLOURS_TABLES_H

#include "base/stop.h"
#include "queens/colours/row_tree.h"

enum { BT_NO_ENTRY = UINT16_MAX };

/* The sets of even columns that the tables of a colour have entries for. A mirrored plan has one
 * even column more, just past the edge of the board. */
typedef struct bt_column_sets {
    int queens;
    bt_line_set all;
    size_t count;
    uint16_t *entries; /* by set: its place in a table, or BT_NO_ENTRY. Smaller sets have 0 if they
                          lie in one. */
    /* Those smaller sets, by size and then in ascending order. */
    bt_line_set *subsets;
    size_t first_subset[BT_COLOUR_LINES_MAX + 2];
} bt_column_sets;

/* Fills in the smaller sets, once those of full size have their entries and all others have none.
 */
void bt_column_sets_finish(bt_column_sets *sets);

/* Asks for only the first slice of the roots to be searched, which leaves the tables wrong. */
typedef struct bt_table_timing {
    double skipped_seconds; /* what the other slices would have taken, if they are like that one */
} bt_table_timing;

typedef struct bt_table_request {
    int parity; /* of the first class's rows: odd for white, and even for black */
    bt_line_set first_rows;
    int lanes;
    bt_line_set odd_columns[BT_LANES];
    const bt_column_sets *even_columns;
    const bt_line_set *family;
    size_t family_size;
    const bt_row_tree *tree; /* of the family, if its sets have two rows or more */
    bt_table_timing *timing; /* optional */
} bt_table_request;

typedef struct bt_table_builder bt_table_builder;

/* `room` is the bytes for the lists of the search, and at least BT_TABLE_ROOM_MIN. */
enum { BT_TABLE_ROOM_MIN = 64 << 10 };
size_t bt_table_builder_bytes(const bt_colour_plan *plan, size_t room);
/* NULL without memory. */
bt_table_builder *bt_table_builder_new(const bt_colour_plan *plan, const bt_colour_kernel *kernel,
                                       size_t room, bt_stop *stop);
void bt_table_builder_free(bt_table_builder *builder);

/* Has the system provide the pages that a long count will have had for most of its time. */
void bt_table_builder_touch(bt_table_builder *builder);

/* Writes the family's tables end to end. Returns false if it was stopped. */
bool bt_tables_build(bt_table_builder *builder, const bt_table_request *request,
                     bt_lane_counts *tables);

/* How many sets there can be of a plan's even columns. */
static inline size_t bt_column_set_limit(const bt_colour_plan *plan)
{
    return (size_t)2 << plan->squares.size / 2;
}

#endif
