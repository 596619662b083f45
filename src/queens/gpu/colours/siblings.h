/* Divides a family of row sets into siblings, which share a search on a device. */
#ifndef BT_QUEENS_GPU_COLOURS_SIBLINGS_H
#define BT_QUEENS_GPU_COLOURS_SIBLINGS_H

#include "queens/colours/plan.h"
#include "queens/gpu/colours/layout.h"

/* A set of rows as a list, in the order of `outwards`. */
uint64_t bt_rows_listed(const bt_line_order *outwards, bt_line_set rows);

/* The sets differ, and have the same size. Returns the number of `siblings`, which have up to
 * `most` sets each. The choice affects only the speed. */
uint32_t bt_siblings_find(const bt_line_order *outwards, const bt_line_set *family, size_t count,
                          uint32_t most, bt_siblings *siblings);

#endif
