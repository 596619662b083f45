/* Looks for a cycle in a problem that has no subproblems. It needs the tree's sums. */
#ifndef BT_CHECK_CYCLES_H
#define BT_CHECK_CYCLES_H

#include "check/tree.h"

bt_status bt_check_cycles(bt_check_tree *tree, bt_error *error);

#endif
