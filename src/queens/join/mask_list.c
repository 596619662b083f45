/* Grows a list of diagonal masks on demand, so that a small board takes little of a large
 * budget. */
#include "queens/join/mask_list.h"

#include "base/array.h"
#include "queens/kernels/kernel.h"

#include <assert.h>
#include <stdlib.h>

bt_status bt_mask_list_reserve(bt_mask_list *list, size_t wanted, bt_error *error)
{
    assert(list->length <= list->capacity && list->capacity <= list->limit);
    if (list->items && (wanted <= list->capacity || list->capacity == list->limit))
        return BT_OK;
    size_t capacity = bt_min(bt_max(wanted, 2 * list->capacity), list->limit);
    uint64_t *items = realloc(list->items, (capacity + BT_SLACK) * sizeof *items);
    if (!items)
        return bt_fail_memory(error);
    list->items = items;
    list->capacity = capacity;
    return BT_OK;
}
