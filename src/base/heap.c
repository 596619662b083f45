/* A binary heap in an array. No item precedes its parent. */
#include "base/heap.h"

#include "base/array.h"

#include <assert.h>
#include <stdbool.h>

static bool precedes(bt_heap_item a, bt_heap_item b)
{
    return a.key < b.key || (a.key == b.key && a.number < b.number);
}

bt_status bt_heap_add(bt_heap *heap, bt_heap_item added, bt_error *error)
{
    BT_TRY(BT_RESERVE(heap->items, heap->capacity, heap->length + 1, error));
    size_t at = heap->length++;
    for (; at && precedes(added, heap->items[(at - 1) / 2]); at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = added;
    return BT_OK;
}

bt_heap_item bt_heap_take(bt_heap *heap)
{
    assert(heap->length > 0);
    bt_heap_item *items = heap->items, first = items[0], last = items[--heap->length];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < heap->length; at = child) {
        child += child + 1 < heap->length && precedes(items[child + 1], items[child]);
        if (!precedes(items[child], last))
            break;
        items[at] = items[child];
    }
    items[at] = last;
    return first;
}
