/*
 * Estimates the work of a colour split by random probes, which depend on the
 * board alone.
 */
#ifndef BT_QUEENS_COLOURS_COST_H
#define BT_QUEENS_COLOURS_COST_H

#include "base/random.h"
#include "queens/colours/plan.h"

/* In nanoseconds, roughly. */
double bt_colour_cost(const bt_colour_plan *plan);

/* One probe for the nodes of a plain search for a table, short of its last row. The rows are the
 * colour's own, by parity. */
double bt_colour_probe_nodes(const bt_colour_plan *plan, int colour, const bt_line_set rows[2],
                             bt_line_set odd_columns, bt_random *random);

#endif
