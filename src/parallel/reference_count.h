/* Counts the units of any problem by a second, independent search, to check the first. */
#ifndef BT_PARALLEL_REFERENCE_COUNT_H
#define BT_PARALLEL_REFERENCE_COUNT_H

#include "parallel/frontier.h"
#include "search/memo.h"

/* As bt_units_count. `memo` may be NULL. */
bt_status bt_reference_count(const bt_frontier *frontier, bt_memo *memo,
                             const bt_dispatch *dispatch, const bt_settings *settings,
                             bt_count *sum, bt_error *error);

#endif
