/* A random solution by local search, in time and memory that grow as the size does. It proves
 * nothing when it fails. */
#ifndef BT_QUEENS_LOCAL_SEARCH_H
#define BT_QUEENS_LOCAL_SEARCH_H

#include "queens/board.h"
#include "run/progress.h"

typedef enum bt_local_result {
    BT_LOCAL_SOLVED,
    BT_LOCAL_STUCK,
    BT_LOCAL_INFEASIBLE_ROW, /* stuck, at a row that the given queens and blocked squares leave no
                                square */
} bt_local_result;

/* For a board that is not infeasible. */
bt_status bt_queens_search_locally(const bt_queens *board, uint64_t seed,
                                   bt_progress_tracker *progress, bt_choice *columns,
                                   bt_local_result *outcome, bt_error *error);

#endif
