/* What counting and listing both need to know of a board. */
#ifndef BT_QUEENS_ANALYSIS_H
#define BT_QUEENS_ANALYSIS_H

#include "queens/symmetry.h"

typedef struct bt_queens_analysis {
    bool infeasible;
    bool masked; /* it is not infeasible, and fits the masks of the bitmask search and the join */
    bt_group group;     /* the identity alone, unless one solution a class is wanted */
    bt_squares squares; /* only if `masked` */
} bt_queens_analysis;

bt_status bt_queens_analyse(bt_queens_analysis *self, const bt_queens *board, bool unique,
                            bt_error *error);

/* The group, or NULL if every solution counts. */
static inline const bt_group *bt_queens_classes(const bt_queens_analysis *analysis)
{
    return analysis->group.members == 1 ? NULL : &analysis->group;
}

#endif
