/* The order of the entries in a device's tables, for one class of a plan. */
#ifndef BT_QUEENS_GPU_COLOURS_ENTRIES_H
#define BT_QUEENS_GPU_COLOURS_ENTRIES_H

#include "queens/colours/plan.h"
#include "queens/gpu/colours/layout.h"

/* All zeros is for no class. */
typedef struct bt_entry_order {
    const bt_colour_class *of;
    uint32_t entries[2]; /* in a table, by colour */
    bt_table_part *parts;
    bt_term *terms;
    size_t part_count, part_capacity, term_count, term_capacity;
} bt_entry_order;

/* No part gets more than `most` entries. */
bt_status bt_entry_order_make(bt_entry_order *order, const bt_colour_plan *plan,
                              const bt_colour_class *of, size_t most, bt_error *error);
void bt_entry_order_close(bt_entry_order *order);

#endif
