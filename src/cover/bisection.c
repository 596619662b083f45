/* Finds and applies a split of an item's options by colour (see bisection.h). Each function scans
 * all the live options, since the items' own lists never shrink. */
#include "cover/bisection.h"

#include "base/array.h"

#include <assert.h>

/* NULL if the option does not have the item. */
static const bt_use *use_of(const bt_cover *cover, uint32_t option, uint32_t item)
{
    for (size_t at = cover->starts[option]; at < cover->starts[option + 1]; at++)
        if (cover->uses[at].item == item)
            return &cover->uses[at];
    return NULL;
}

static uint32_t item_colour_of(const bt_cover *cover, uint32_t option, uint32_t item)
{
    const bt_use *use = use_of(cover, option, item);
    return use ? use->item_colour : 0;
}

static uint32_t next_live(const bt_cover_state *state, uint32_t item, size_t *place)
{
    uint32_t option;
    while ((option = bt_cover_next_option(state, BT_NO_ITEM, place)) != BT_NO_OPTION &&
           !use_of(state->index->cover, option, item))
        continue;
    return option;
}

/* A secondary item to which `option` gives a colour, and `other` does not give the same. */
static uint32_t find_difference(const bt_cover *cover, uint32_t option, uint32_t other)
{
    for (size_t at = cover->starts[option]; at < cover->starts[option + 1]; at++) {
        bt_use use = cover->uses[at];
        if (use.item_colour && item_colour_of(cover, other, use.item) != use.item_colour)
            return use.item;
    }
    return BT_NO_ITEM;
}

bool bt_bisection_find(const bt_cover_state *state, uint32_t item, bt_bisection *found)
{
    const bt_cover *cover = state->index->cover;
    size_t place = 0;
    uint32_t first = next_live(state, item, &place), option;
    assert(first != BT_NO_OPTION);
    *found = (bt_bisection){.item = item, .secondary = BT_NO_ITEM, .lowest = UINT32_MAX};
    while (found->secondary == BT_NO_ITEM &&
           (option = next_live(state, item, &place)) != BT_NO_OPTION)
        found->secondary = find_difference(cover, option, first);
    if (found->secondary == BT_NO_ITEM)
        return false;
    for (place = 0; (option = next_live(state, item, &place)) != BT_NO_OPTION;) {
        uint32_t item_colour = item_colour_of(cover, option, found->secondary);
        found->lowest = (uint32_t)bt_min(found->lowest, item_colour);
        found->highest = (uint32_t)bt_max(found->highest, item_colour);
    }
    assert(found->lowest < found->highest && "neither half is empty");
    found->pivot = found->lowest ? found->lowest + (found->highest - found->lowest) / 2 : 0;
    return true;
}

bool bt_bisection_narrow(const bt_bisection *bisection, bt_cover_state *state, bool upper)
{
    const bt_cover *cover = state->index->cover;
    uint32_t low = upper ? bisection->pivot + 1 : bisection->lowest;
    uint32_t high = upper ? bisection->highest : bisection->pivot, option;
    bool alive = true;
    for (size_t place = 0;
         alive && (option = bt_cover_next_option(state, BT_NO_ITEM, &place)) != BT_NO_OPTION;) {
        const bt_use *use = use_of(cover, option, bisection->secondary);
        uint32_t item_colour = use ? use->item_colour : 0;
        if ((item_colour < low || item_colour > high) &&
            ((use && low) || use_of(cover, option, bisection->item)))
            alive = bt_cover_exclude(state, option);
    }
    return alive;
}

bool bt_bisection_is_lower(const bt_bisection *bisection, const bt_cover *cover, uint32_t option)
{
    return item_colour_of(cover, option, bisection->secondary) <= bisection->pivot;
}
