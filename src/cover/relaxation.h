/*
 * A lower bound on the cost of completing a partial solution, from its linear
 * relaxation.
 *
 * Each live option may be taken by any share from 0 to 1, and each item's
 * shares must add up to within its bounds. Uses with a colour are left out.
 * Any prices on the items give a Lagrangian bound, so the bound is valid
 * however far the prices are from the best.
 */
#ifndef BT_COVER_RELAXATION_H
#define BT_COVER_RELAXATION_H

#include "cover/state.h"

typedef struct bt_relaxation {
    const bt_cover_state *state;
    double sign;    /* of the costs: -1 to bound them from above */
    double *prices; /* by item */
    double *shares; /* by option */
    double weight;  /* how far prices move, against shares */
    uint64_t work;  /* in about nanoseconds */

    /* The rest is about the last state that was loaded. */
    double bound, error; /* the best so far, and the allowance for rounding that it has */
    struct bt_relaxed_row *rows;
    struct bt_relaxed_column *columns;
    uint32_t *entries; /* the columns' rows, end to end */
    uint32_t *row_of;  /* by item: one more than its row, or 0 */
    size_t row_count, column_count, entry_count;
    size_t longest; /* of any column so far */
} bt_relaxation;

/* Close it even if it fails to open. */
bt_status bt_relaxation_open(bt_relaxation *self, const bt_cover_state *state, double sign,
                             bt_error *error);
void bt_relaxation_close(bt_relaxation *self);
size_t bt_relaxation_bytes(const bt_cover_index *index);

/* Takes up the state as it is now, with the prices and shares that it had before. */
void bt_relaxation_load(bt_relaxation *self);

/* Raises `bound` by that many iterations, or until it is over `enough`. With `tunes`, it also
 * adjusts the weight. Returns true if the shares and the prices have all but stopped moving. */
bool bt_relaxation_improve(bt_relaxation *self, unsigned iterations, double enough, bool tunes);

/* Reduced-cost fixing: hears of each option that must be taken, or excluded, for the cost to be at
 * most `most`. */
typedef bt_status bt_relaxation_fix(void *context, uint32_t option, bool taken, bt_error *error);
bt_status bt_relaxation_fix_options(bt_relaxation *self, double most, bt_relaxation_fix *fix,
                                    void *context, bt_error *error);

#endif
