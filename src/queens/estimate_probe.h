/* Probes of a board. Solutions come from a path that always branches on the row or column with the
 * fewest open squares, which meets far more of them than a path by rows does. */
#ifndef BT_QUEENS_ESTIMATE_PROBE_H
#define BT_QUEENS_ESTIMATE_PROBE_H

#include "estimate/parallel_probes.h"
#include "queens/board.h"

/* For a board that can be searched. `board` must outlive the method. */
bt_probe_method bt_queens_probe_method(const bt_queens *board);

#endif
