/* Which halves a join takes: the sets of rows that their left quadrants may have. */
#ifndef BT_QUEENS_JOIN_ROWS_H
#define BT_QUEENS_JOIN_ROWS_H

#include "queens/join/plan.h"

enum {
    BT_ROW_SETS_MAX = 12870,           /* 16 choose 8 */
    BT_ROWS_LESSER = 1 << BT_SIDE_MAX, /* of a placement and its transpose, only the lesser */
};

/* Writes the sets for all of a half's placements, or for those that tie. Returns their number. */
uint32_t bt_rows_list(const bt_plan *plan, const bt_set *set, int half, bool ties_only,
                      uint32_t *rows);

#endif
