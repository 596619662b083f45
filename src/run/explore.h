/* Any problem on all threads. */
#ifndef BT_RUN_EXPLORE_H
#define BT_RUN_EXPLORE_H

#include "run/settings.h"

/* bt_problem_count, which also says how many choices it tried, even if it did not finish. */
bt_status bt_explore_count(const bt_problem *problem, const bt_settings *settings, bt_count *total,
                           uint64_t *tries, bt_error *error);

#endif
