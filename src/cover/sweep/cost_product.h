/* Restricts a decision diagram to a window of costs, which are whole. */
#ifndef BT_COVER_SWEEP_COST_PRODUCT_H
#define BT_COVER_SWEEP_COST_PRODUCT_H

#include "cover/sweep/diagram.h"
#include "search/cost.h"

/* The paths that are left keep their order. On failure, the diagram is unchanged. */
bt_status bt_diagram_restrict(bt_diagram *diagram, const bt_cover *cover, bt_cost_window window,
                              bt_progress_tracker *progress, bt_error *error);

#endif
