/* Counts the paths of a decision diagram by their costs, which are whole. */
#ifndef BT_COVER_SWEEP_POLYNOMIALS_H
#define BT_COVER_SWEEP_POLYNOMIALS_H

#include "cover/sweep/diagram.h"
#include "search/cost.h"
#include "search/histogram.h"

/* Adds those in the window to a histogram. BT_OUT_OF_MEMORY if the costs are too far apart. */
bt_status bt_diagram_count_by_cost(bt_diagram *diagram, const bt_cover *cover,
                                   bt_cost_window window, bt_progress_tracker *progress,
                                   bt_histogram *histogram, bt_error *error);

#endif
