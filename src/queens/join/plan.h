/* The sets of columns of a join, and what each is worth. A plan depends on the board alone.
 *
 * A set is the columns whose queens lie in the top half. Its pairs are the top and
 * bottom halves that share no diagonal. docs/method.md derives the weights. */
#ifndef BT_QUEENS_JOIN_PLAN_H
#define BT_QUEENS_JOIN_PLAN_H

#include "queens/join/subsets.h"

typedef enum bt_folding {
    BT_UNFOLDED,   /* every choice of columns is a set */
    BT_MIRRORED,   /* one set for each class under the two mirrors */
    BT_TRANSPOSED, /* the same, and only the halves whose rows rank no higher than its columns */
} bt_folding;

/* The sets of one layout that have the same number of queens in the top left quadrant. */
typedef struct bt_family {
    const bt_quadrant_layout *layout;
    bt_folding folding;
    unsigned weight;  /* if unfolded */
    uint32_t top[2];  /* by side: the columns that must be in the top half */
    uint32_t free[2]; /* and those that may be in either */
    int chosen[2];    /* how many of the free ones are in the top half */
    uint64_t first, sets;
    double work_before, work; /* estimates, on any scale */
} bt_family;

enum { BT_LAYOUTS_MAX = BT_SIDE_MAX, BT_FAMILIES_MAX = BT_LAYOUTS_MAX * (BT_SIDE_MAX + 1) };

/* It points into itself, so it must stay where it was filled in. */
typedef struct bt_plan {
    uint64_t sets;
    bool uses_symmetry; /* its sets stand for their images too */
    int layout_count, family_count;
    bt_quadrant_layout layouts[BT_LAYOUTS_MAX];
    bt_family families[BT_FAMILIES_MAX];
    bt_subsets subsets;
} bt_plan;

void bt_plan_init(bt_plan *plan, const bt_squares *squares);

/* Leaves transposition unused. The sets stay the same, but then no half ties. */
void bt_plan_fold_mirrors_only(bt_plan *plan);

/* An estimate of the share of the work that lies in the first `done` sets. */
double bt_plan_share(const bt_plan *plan, uint64_t done);

/* Which halves a join takes, by the rows of their left quadrant. Those rows tie with a set if
 * they are the columns of its top left quadrant or their complement, read outwards. */
typedef enum bt_ties {
    BT_TIES_ANY,    /* ranks play no part */
    BT_TIES_ALL,    /* every half that ties */
    BT_TIES_BROKEN, /* one of each two that a symmetry swaps */
} bt_ties;

/* A set is worth weight * (its pairs) - discount * (its pairs in which both halves tie). */
typedef struct bt_set {
    const bt_family *family;
    uint32_t columns[2][2]; /* by half and side */
    uint32_t rank;
    bt_ties ties;
    unsigned weight, discount;
} bt_set;

bt_set bt_plan_set(const bt_plan *plan, uint64_t number);

/* For a worth that 64 bits cannot hold. */
bt_status bt_plan_fail_overflow(bt_error *error);

/* In a folded family: the set of a rank that has as many lines as the top left quadrant has queens.
 * If its complement has too, the two share the rank. */
uint32_t bt_plan_ranked(const bt_plan *plan, const bt_family *family, uint32_t rank);

#endif
