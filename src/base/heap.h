/*
 * A binary heap of numbered items, least key first. Equal keys go by number.
 * All zeros is the empty heap.
 */
#ifndef BT_BASE_HEAP_H
#define BT_BASE_HEAP_H

#include <backtrack/status.h>

#include <stddef.h>
#include <stdint.h>

typedef struct bt_heap_item {
    double key;
    uint32_t number;
} bt_heap_item;

typedef struct bt_heap {
    bt_heap_item *items; /* for the owner to free() */
    size_t length, capacity;
} bt_heap;

bt_status bt_heap_add(bt_heap *heap, bt_heap_item added, bt_error *error);
bt_heap_item bt_heap_take(bt_heap *heap);

#endif
