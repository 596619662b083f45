/*
 * Estimates the work of a colour split by random probes, which depend on the
 * board alone.
 */
#ifndef BT_QUEENS_COLOURS_COST_H
#define BT_QUEENS_COLOURS_COST_H

#include "queens/colours/plan.h"

/* In nanoseconds, roughly. */
double bt_colour_cost(const bt_colour_plan *plan);

#endif
