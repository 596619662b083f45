/*
 * Counts the paths of a decision diagram: in all, through each option, and so
 * as to find the path of a given rank.
 */
#ifndef BT_COVER_SWEEP_PATHS_H
#define BT_COVER_SWEEP_PATHS_H

#include "cover/sweep/diagram.h"
#include "run/sampling.h"

/* Gives every node its number of paths to the end, and sets the total. The other two need that. */
bt_status bt_diagram_count_paths(bt_diagram *diagram, bt_progress_tracker *progress,
                                 bt_count *total, bt_error *error);

/* Adds to `counts`, which are by option, the paths that take each. */
bt_status bt_diagram_count_each_option(bt_diagram *diagram, bt_progress_tracker *progress,
                                       bt_count *const *counts, size_t options, bt_error *error);

/* Adds to each draw the options of the path that has its rank, in the order of the arcs. They are
 * numbered from 1. */
bt_status bt_diagram_unrank(const bt_diagram *diagram, bt_progress_tracker *progress,
                            bt_draw *draws, size_t count, bt_error *error);

#endif
