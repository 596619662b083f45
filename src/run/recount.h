/* A second opinion on the units of any problem. */
#ifndef BT_RUN_RECOUNT_H
#define BT_RUN_RECOUNT_H

#include "run/frontier.h"
#include "search/memo.h"

/* As bt_units_count. `memo` may be NULL. */
bt_status bt_recount(const bt_frontier *frontier, bt_memo *memo, const bt_dispatch *dispatch,
                     const bt_settings *settings, bt_count *sum, bt_error *error);

#endif
