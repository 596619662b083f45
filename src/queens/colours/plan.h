/*
 * The plan of a colour split: its terms, their weights, and their division
 * into blocks.
 *
 * Queens on white and on black squares never share a diagonal. So a count is
 * the sum, over sets of rows and columns, of the white placements on exactly
 * those lines times the black placements on the others. Each such product is a
 * term. White has the squares whose row and column have the same parity.
 *
 * FROZEN: the blocks and their order are the units of the scheme "colours 1".
 */
#ifndef BT_QUEENS_COLOURS_PLAN_H
#define BT_QUEENS_COLOURS_PLAN_H

#include "queens/board.h"
#include "queens/kernels/colour_kernel.h"

enum { BT_EVEN, BT_ODD };
/* A colour is named by the parity of the rows that go with its odd columns. */
enum { BT_BLACK = BT_EVEN, BT_WHITE = BT_ODD };

/* Lines of one parity. Bit i stands for line 2i + parity. */
typedef uint32_t bt_line_set;

enum {
    BT_COLOUR_LINES_MAX = BT_MASK_SIZE / 2,
    BT_OUTER_ROWS_MAX = 10, /* in which the sets of a family differ */
    BT_FAMILY_MAX = 252,    /* the sets in a family, which then have half of those */
};

/* The terms in which white has a given number of queens on the lines of each parity. */
typedef struct bt_colour_class {
    int queens[2];
    struct bt_row_sets {
        bt_line_set *sets;     /* by rank */
        bt_line_set inner;     /* the sets of a family agree on these rows */
        bt_line_set *families; /* each as its inner rows, by the rank of its first set */
    } rows[2];
    bt_line_set *odd_columns; /* by rank, and only one of each rank on an empty board */
} bt_colour_class;

/* Up to BT_LANES sets of odd columns, with all the sets of rows that do not rank above them. */
typedef struct bt_column_group {
    const bt_colour_class *of;
    const bt_line_set *odd_columns;
    int lanes;
    uint32_t sets[2], families[2]; /* how many of the class's it has, by the parity of the rows */
    uint64_t first_block, first_pair;
} bt_column_group;

typedef struct bt_colour_plan {
    bt_squares squares;
    bt_line_set rows[2], columns[2]; /* those that have no given queen */
    bool symmetric;                  /* the board is empty, so terms have ranks and weights */
    /* On a symmetric board of even size, a lane also stands for its mirror image: see
     * bt_colour_weight. */
    bool mirrored;
    uint16_t *ranks; /* by set, if it is symmetric */
    size_t class_count, group_count;
    bt_colour_class classes[BT_COLOUR_LINES_MAX + 1];
    bt_column_group *groups;
    uint64_t blocks;
    uint64_t pairs; /* of a set of even and a set of odd rows, over all the groups */
} bt_colour_plan;

/* The terms of a group of odd columns, a family of even rows, a family of odd rows, and any even
 * columns. All sets are white's. */
typedef struct bt_colour_block {
    const bt_column_group *group;
    size_t counts[2];
    bt_line_set rows[2][BT_FAMILY_MAX];
} bt_colour_block;

/* The board must not be infeasible. The plan may not move. Close it even if it fails to open. */
bt_status bt_colour_plan_open(bt_colour_plan *plan, const bt_queens *board, bt_error *error);
bt_status bt_colour_plan_open_empty(bt_colour_plan *plan, int size, bt_error *error);
void bt_colour_plan_close(bt_colour_plan *plan);

void bt_colour_plan_block(const bt_colour_plan *plan, uint64_t number, bt_colour_block *block);
/* The block that holds a pair. A random pair picks a block in proportion to its size. */
void bt_colour_plan_block_of_pair(const bt_colour_plan *plan, uint64_t pair,
                                  bt_colour_block *block);

/* Sets that a symmetry can turn into each other have the same rank. Even sets of an odd board have
 * none, and nor has any set of a board that is not empty; those give 0. */
static inline unsigned bt_colour_rank(const bt_colour_plan *plan, int parity, bt_line_set set)
{
    return plan->mirrored || (plan->symmetric && parity == BT_ODD) ? plan->ranks[set] : 0;
}

/* Some lines, from the centre of the board outwards. */
typedef struct bt_line_order {
    int count, index[BT_COLOUR_LINES_MAX];
} bt_line_order;

bt_line_order bt_line_order_of(bt_line_set lines, int parity, int size);

/* A row of the board, as the columns of one parity see it. */
bt_class_row bt_colour_row(const bt_colour_plan *plan, int row, int parity);

/* The mirror image of a set, among the first `lines` lines of its parity. */
bt_line_set bt_line_set_reversed(bt_line_set set, int lines);

/* How many times the count takes a term, which may be 0. With `mirror`, the term's odd columns are
 * the reverse of the given ones. */
unsigned bt_colour_weight(const bt_colour_plan *plan, const bt_line_set rows[2],
                          unsigned even_columns_rank, bt_line_set odd_columns, bool mirror);

/* Beside these odd columns, a weight depends on a set of rows only through its kind. That is below
 * BT_COLOUR_ROW_KINDS, and is 0 for a set whose terms all have the weight 0. */
enum { BT_COLOUR_ROW_KINDS = 5 };
unsigned bt_colour_row_kind(const bt_colour_plan *plan, int parity, bt_line_set rows,
                            bt_line_set odd_columns);

#endif
