/* Domain splitting on the colours of a secondary item.
 *
 * Where an item has thousands of options, and each gives another colour to one secondary item,
 * every child would strike out nearly all the rest. So the node first splits those colours into two
 * ranges. The item has room for just one more option, whose colour lies in exactly one of them, and
 * then no option with a colour outside that range can be in the solution. */
#ifndef BT_COVER_BISECTION_H
#define BT_COVER_BISECTION_H

#include "cover/state.h"

/* The lower half is the item colours up to `pivot`. Item colour 0 stands for no colour, or no use.
 */
typedef struct bt_bisection {
    uint32_t item, secondary;
    uint32_t lowest, pivot, highest;
} bt_bisection;

/* False if all of the item's live options give the same colours. */
bool bt_bisection_find(const bt_cover_state *state, uint32_t item, bt_bisection *found);

/* Excludes the options that do not belong to a half. False if that leads to a dead end. */
bool bt_bisection_narrow(const bt_bisection *bisection, bt_cover_state *state, bool upper);

/* For an option of the item. */
bool bt_bisection_is_lower(const bt_bisection *bisection, const bt_cover *cover, uint32_t option);

#endif
