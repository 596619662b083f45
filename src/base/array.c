/* Arrays grow by doubling, so that adding an item takes constant time on average. */
#include "base/array.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

bt_status bt_array_grow(void *address, size_t *capacity, size_t wanted, size_t item_size,
                        bt_error *error)
{
    if (wanted <= *capacity)
        return BT_OK;
    size_t room = bt_max(bt_max(wanted, 16), 2 * *capacity);
    if (room > SIZE_MAX / 2 / item_size)
        return bt_fail_memory(error);
    void *items;
    memcpy(&items, address, sizeof items);
    items = realloc(items, room * item_size);
    if (!items)
        return bt_fail_memory(error);
    memcpy(address, &items, sizeof items);
    *capacity = room;
    return BT_OK;
}

static int compare_words(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

void bt_sort_words(uint64_t *words, size_t count)
{
    qsort(words, count, sizeof *words, compare_words);
}
