/* The representation of an exact cover instance. Within src/cover, options count from 0 unless they
 * are choices or cross the public interface. */
#ifndef BT_COVER_INSTANCE_H
#define BT_COVER_INSTANCE_H

#include "base/intern.h"

#include <backtrack/cover.h>

typedef struct bt_item {
    uint32_t least, most; /* 0 and 1 for a secondary item */
    uint32_t options;     /* that have it, and have a primary item */
    bool primary;
    uint64_t stamp; /* the last attempt at an option that named it */
} bt_item;

/* An item colour is one colour of one item. */
typedef struct bt_use {
    uint32_t item, item_colour; /* one more than the item colour's number, or 0 */
} bt_use;

struct bt_cover {
    bt_intern_table item_names, item_colours; /* these also keep the number of each */
    bt_item *items;
    bt_use *uses;   /* of every option, end to end */
    size_t *starts; /* by option, and one more */
    size_t option_count, items_capacity, uses_capacity, starts_capacity;
    uint64_t attempts;
};

/* A primary item whose bounds are other than exactly once. */
static inline bool bt_item_is_ranged(const bt_item *item)
{
    return item->primary && (item->least != 1 || item->most != 1);
}

bool bt_cover_is_usable(const bt_cover *cover, size_t option);

#endif
