/* Forecasts the time of a join that is too long to try. */
#ifndef BT_QUEENS_SCHEMES_JOIN_TIMING_H
#define BT_QUEENS_SCHEMES_JOIN_TIMING_H

#include "queens/join/job.h"
#include "queens/schemes/scheme.h"

/* Leaves the join cut for timing, so it must be cut again before it counts. */
bt_status bt_join_time(bt_join *join, const bt_estimate_budget *budget, bt_count_time *time,
                       bt_error *error);

#endif
