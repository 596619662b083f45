/* Small arrays come from malloc. Large ones are pages of their own, which are faster to fill and to
 * read at random, and go back to the system when they are freed. */
#include "base/metered_array.h"

#include "base/array.h"
#include "base/pages.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_PAGED = 1 << 20, HUGE_PAGE = 2 << 20 };

void bt_metered_close(bt_metered_array *array, bt_memory_budget *memory)
{
    if (!array->items)
        return;
    if (array->bytes >= LEAST_PAGED)
        bt_pages_free(array->items, array->bytes);
    else
        free(array->items);
    bt_memory_budget_return(memory, array->bytes);
    *array = (bt_metered_array){0};
}

bt_status bt_metered_allocate(bt_metered_array *array, size_t bytes, bt_memory_budget *memory,
                              bt_error *error)
{
    if (array->items && bytes <= array->bytes)
        return BT_OK;
    bt_metered_close(array, memory);
    bytes =
        bytes < LEAST_PAGED ? bt_max(bytes, 1) : (bytes + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    if (!bt_memory_budget_take(memory, bytes))
        return bt_fail(error, BT_OUT_OF_MEMORY, "the memory budget ran out");
    array->items = bytes >= LEAST_PAGED ? bt_pages_new(bytes) : malloc(bytes);
    array->bytes = array->items ? bytes : 0;
    bt_memory_budget_return(memory, bytes - array->bytes);
    return array->items ? BT_OK : bt_fail_memory(error);
}

bt_status bt_metered_grow(bt_metered_array *array, size_t bytes, bt_memory_budget *memory,
                          bt_error *error)
{
    bt_metered_array larger = {0};
    if (bt_metered_allocate(&larger, bt_max(bytes, 2 * array->bytes), memory, NULL) != BT_OK)
        BT_TRY(bt_metered_allocate(&larger, bytes + bytes / 8, memory, error));
    assert(larger.items);
    if (array->items)
        memcpy(larger.items, array->items, array->bytes);
    bt_metered_close(array, memory);
    *array = larger;
    return BT_OK;
}
