/* The exact cover search by bitsets, for a subproblem that fits a bit matrix. */
#ifndef BT_COVER_BITSET_SEARCH_H
#define BT_COVER_BITSET_SEARCH_H

#include "cover/worker.h"

/* Searches all that lies under the state, whose matrix has been built. A failure is kept in
 * `status`. */
void bt_cover_worker_search_matrix(bt_cover_worker *worker);

#endif
