/* A subproblem that is small enough for bitsets.
 *
 * A matrix numbers its options and lines afresh. A line is an item or an item colour, and the
 * primary items come first, in their own order. A compact matrix is some of a matrix's options,
 * numbered once more so that a set of them takes fewer words. The widest compact matrix has them
 * all. */
#ifndef BT_COVER_BIT_MATRIX_H
#define BT_COVER_BIT_MATRIX_H

#include "cover/state.h"

enum {
    BT_MATRIX_OPTIONS = 8192,
    BT_MATRIX_DEPTH = 600, /* the search of a matrix recurses */
    BT_COMPACT_MATRICES = 8,
};

/* The two lines of one use. A use without a colour gets the line after the primary items, which is
 * empty. */
typedef struct bt_use_columns {
    uint32_t item, item_colour;
} bt_use_columns;

typedef struct bt_compact_matrix {
    size_t words;
    uint64_t *masks; /* by line: the options that have it; and a last line of all */
    uint64_t *rows;  /* by option, once it is built: the options that can go with it */
    uint64_t *built;
    uint16_t *origins; /* by option: its number in the matrix */
} bt_compact_matrix;

typedef struct bt_matrix {
    bool whole; /* it has every option of the instance, under its own number */
    size_t options, primaries, lines, item_words;
    uint32_t *numbers; /* by option: its number in the instance */
    uint32_t *items;   /* by line: likewise */
    size_t *starts;    /* by option, and one more */
    bt_use_columns *uses;
    uint64_t *item_sets; /* by option: its primary items */
    /* By primary item: the uses that it needs, which may fall below 0, and those that it has room
     * for. */
    int32_t *needs, *rooms;
    uint64_t *ranged;

    /* The first is the widest. The others have 1, 2, 4 and so on words, in that order. */
    bt_compact_matrix compacts[BT_COMPACT_MATRICES];
    uint64_t *scratch; /* for the search: enough sets for any depth */

    void *block;
    size_t block_bytes;
    /* By item and then item colour of the instance: one more than its line, or 0. */
    uint32_t *line_of;
    uint32_t *place_of; /* by line: its place in `line_of` */
} bt_matrix;

/* Whether bitsets would beat lists, going by sizes alone. */
bool bt_matrix_suits(size_t options, size_t items);

/* Makes the matrix of a state's live options, or with `whole` of all of them. It is not made, and
 * `fits` is false, if it would be too deep or need more than `memory`. All zeros is a matrix with
 * nothing in it. */
bt_status bt_matrix_build(bt_matrix *matrix, const bt_cover_state *state, bool whole, size_t memory,
                          bool *fits, bt_error *error);
void bt_matrix_close(bt_matrix *matrix);

/* Takes over the needs and rooms of a state, and writes its live options and uncovered items. */
void bt_matrix_load(bt_matrix *matrix, const bt_cover_state *state, uint64_t *live,
                    uint64_t *uncovered);

/* The narrowest compact matrix that holds this many options; NULL unless it is at most half as
 * wide. */
bt_compact_matrix *bt_matrix_narrower(bt_matrix *matrix, size_t words, size_t options);
/* Fills `into` with the live options of `from`, and writes the set of them all. */
void bt_matrix_compact(const bt_matrix *matrix, const bt_compact_matrix *from, const uint64_t *live,
                       bt_compact_matrix *into, uint64_t *all);

#endif
