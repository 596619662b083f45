/* A random solution by local search, in time and memory that grow as the size does. It proves
 * nothing when it fails. */
#ifndef BT_QUEENS_SCATTER_H
#define BT_QUEENS_SCATTER_H

#include "queens/board.h"
#include "run/progress.h"

typedef enum bt_scattering {
    BT_SCATTERED,
    BT_STUCK,
    BT_HEMMED_IN, /* stuck, at a row that the given queens and blocked squares leave no square */
} bt_scattering;

/* For a board that is not doomed. */
bt_status bt_queens_scatter(const bt_queens *board, uint64_t seed, bt_progress_tracker *progress,
                            bt_choice *columns, bt_scattering *outcome, bt_error *error);

#endif
