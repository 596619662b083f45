/* Holds what `key`, `subproblem` and the bounds claim against the solutions that have been met.
 * Each needs the tree's sums, and reports the shortest example that it finds. */
#ifndef BT_CHECK_CLAIMS_H
#define BT_CHECK_CLAIMS_H

#include "check/tree.h"

bt_status bt_check_keys(bt_check_tree *tree, bt_error *error);
/* It may expand more nodes. */
bt_status bt_check_subproblems(bt_check_tree *tree, bt_error *error);
bt_status bt_check_bounds(bt_check_tree *tree, bt_error *error);

#endif
