/* What can be said of an instance's costs before any search. */
#ifndef BT_COVER_COSTS_H
#define BT_COVER_COSTS_H

#include "cover/instance.h"
#include "run/settings.h"
#include "search/cost.h"

/* The sum, in the order given, for options numbered from 1. */
double bt_cover_cost(const bt_cover *cover, const bt_choice *options, size_t count);

/* No solution, whole or partial, has a cost outside it. */
bt_cost_window bt_cover_cost_range(const bt_cover *cover);

/* Fails unless there are costs, and every sum of them is exact. */
bt_status bt_cover_check_whole_costs(const bt_cover *cover, bt_error *error);

/* The limits of a run, once the costs have been found fit for its settings. */
bt_status bt_cover_read_window(const bt_cover *cover, const bt_settings *settings,
                               bt_cost_window *window, bt_error *error);

/* Two solutions' costs differ by a multiple of this, but for rounding. 0 if there is no such
 * number. */
double bt_cover_cost_step(const bt_cover *cover);

#endif
