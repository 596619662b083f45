/*
 * Finds the solutions of given ranks where there is no diagram. They are those
 * that a diagram would give: of two solutions, the first is the one that has
 * the first option in which they differ, in the order of the sweep.
 */
#ifndef BT_COVER_UNRANK_H
#define BT_COVER_UNRANK_H

#include "cover/part_query.h"
#include "run/sampling.h"

/* The draws are sorted by rank, among `total` solutions. It adds to each the part's options,
 * numbered from 1. */
bt_status bt_cover_unrank(bt_part_query *query, const bt_count *total, bt_draw *draws, size_t count,
                          bt_error *error);

#endif
