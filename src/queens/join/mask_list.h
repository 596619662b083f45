/* A list of wide words that grows up to a limit, with the slack that kernels need. */
#ifndef BT_QUEENS_JOIN_MASK_LIST_H
#define BT_QUEENS_JOIN_MASK_LIST_H

#include "base/fail.h"

#include <stddef.h>
#include <stdint.h>

typedef struct bt_mask_list {
    uint64_t *items;
    size_t length, capacity, limit;
} bt_mask_list;

/* Makes room for `wanted` words in all, or for as many as the limit allows. */
bt_status bt_mask_list_reserve(bt_mask_list *list, size_t wanted, bt_error *error);

/* A part of a list. */
typedef struct bt_span {
    uint64_t *items;
    size_t length;
} bt_span;

#endif
