/* What counting and listing both need to know of a board. */
#ifndef BT_QUEENS_LIST_H
#define BT_QUEENS_LIST_H

#include "queens/symmetry.h"

typedef struct bt_queens_facts {
    bool doomed;
    bool masked;        /* it is not doomed, and fits the masks of the walk and the join */
    bt_group group;     /* the identity alone, unless one solution a class is wanted */
    bt_squares squares; /* only if `masked` */
} bt_queens_facts;

bt_status bt_queens_facts_find(bt_queens_facts *self, const bt_queens *board, bool unique,
                               bt_error *error);

/* The group, or NULL if every solution counts. */
static inline const bt_group *bt_queens_classes(const bt_queens_facts *facts)
{
    return facts->group.members == 1 ? NULL : &facts->group;
}

/* Roughly the nanoseconds that the complete search of a masked board would take. It depends on the
 * board alone. */
bt_status bt_queens_hunt_cost(const bt_queens *board, double *cost, bt_error *error);

#endif
